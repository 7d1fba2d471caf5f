"""The backtest's figures: the model beside counting lines, on the same commits."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from jitguard.backtest import measures
from jitguard.backtest.intervals import (
    CONFIDENCE,
    Measured,
    estimate,
    measured_share,
    share,
    side_of,
)
from jitguard.backtest.replay import Replayed, largest_first
from jitguard.settings import LEVELS

_BINS = 10


class Catch(NamedTuple):
    caught: int
    recall: Measured
    precision: Measured


class AtLevel(NamedTuple):
    alarms: int
    model: Catch
    lines_added: Catch  # with as many alarms
    difference: Measured  # in recall


class Contest(NamedTuple):
    model: Measured
    lines_added: Measured
    difference: Measured


class Tenth(NamedTuple):
    commits: int
    predicted: float
    observed: Measured


class Outcome(NamedTuple):
    verdict: str  # on the alarms from elevated up: better, worse or unclear
    other_verdicts: dict[str, str]  # on the alarms at high, and on each measure
    levels: dict[str, AtLevel]
    measures: dict[str, Contest]
    effort: dict[str, dict[str, Measured]]  # by measure and method
    calibration: list[Tenth]


class Figures:
    """`commits` are in time order, and `fixed` says which of them a later fix changed."""

    def __init__(self, commits: Sequence[Replayed], fixed: Sequence[bool]) -> None:
        self.fixed = np.array(fixed)
        self.probability = np.array([commit.probability for commit in commits])
        self.sizes = np.array([commit.lines_added for commit in commits])
        self.effort = np.array([max(1, commit.churn) for commit in commits])
        self._levels = np.array([LEVELS.index(commit.level) for commit in commits])
        self._touches_product = np.array([commit.touches_product for commit in commits])
        self._by_size = largest_first(commits)

    @property
    def rankings(self) -> dict[str, np.ndarray]:
        return {"model": self.probability, "lines_added": self.sizes}

    @property
    def queues(self) -> dict[str, np.ndarray]:
        """The order in which each method would spend a budget of lines."""
        density = self.probability / self.effort
        return {"model": density, "lines_added": self.sizes, "smallest_first": -self.effort}

    def alarms(self, level: str) -> dict[str, np.ndarray]:
        """The commits from this level up, and as many by lines added."""
        ours, theirs = self._levels >= LEVELS.index(level), np.zeros(len(self.fixed), bool)
        theirs[self._by_size[: ours.sum()]] = True
        return {"model": ours, "lines_added": theirs}

    def outcome(self) -> Outcome:
        levels = {"high": self._level("high"), "elevated": self._level("elevated")}
        verdicts = {name: self._verdict(name, level.difference) for name, level in levels.items()}
        contests = self._measures()
        verdicts |= {name: side_of(contest.difference) for name, contest in contests.items()}
        verdict = verdicts.pop("elevated")
        return Outcome(verdict, verdicts, levels, contests, self._effort(), self._calibration())

    def _verdict(self, level: str, difference: Measured) -> str:
        ours, theirs = self.alarms(level).values()
        wins = int((self.fixed & ours & ~theirs).sum())
        losses = int((self.fixed & theirs & ~ours).sum())
        # McNemar's exact test too, for where the two differ on a handful of commits alone.
        if not wins + losses or stats.binomtest(wins, wins + losses).pvalue > 1 - CONFIDENCE:
            return "unclear"
        return side_of(difference)

    def _level(self, level: str) -> AtLevel:
        def catch(raised: np.ndarray) -> Catch:
            return Catch(
                caught=int((raised & self.fixed).sum()),
                recall=measured_share(raised, among=self.fixed),
                precision=measured_share(self.fixed, among=raised),
            )

        ours, theirs = self.alarms(level).values()
        lead = share(ours, self.fixed).minus(share(theirs, self.fixed))
        return AtLevel(int(ours.sum()), catch(ours), catch(theirs), lead.with_interval(lowest=-1))

    def _measures(self) -> dict[str, Contest]:
        def contest(measure: Callable[..., float], sizes: np.ndarray, *more: np.ndarray) -> Contest:
            ours = estimate(measure, self.fixed, self.probability, *more)
            theirs = estimate(measure, self.fixed, sizes, *more)
            lead = ours.minus(theirs).with_interval(lowest=-1)
            return Contest(ours.with_interval(), theirs.with_interval(), lead)

        return {
            "auc": contest(measures.auc, self.sizes),
            "auc_without_tests": contest(_auc_among, self.sizes, self._touches_product),
            "auc_within_size": contest(measures.auc_within_size_deciles, self.sizes, self.sizes),
            "top_tenth": contest(measures.recall_in_top, self.sizes),
        }

    def _effort(self) -> dict[str, dict[str, Measured]]:
        found: dict[str, dict[str, Measured]] = defaultdict(dict)
        for method, queue in self.queues.items():
            columns = self.fixed, queue, self.effort
            found["recall"][method] = estimate(measures.recall_at_effort, *columns).with_interval()
            found["popt"][method] = estimate(measures.popt, *columns).with_interval()
            found["opened"][method] = estimate(measures.share_opened, *columns[1:]).with_interval()
            # One commit decides this count, so no interval would mean anything.
            found["false_alarms"][method] = Measured(measures.false_alarms(self.fixed, queue), None)
        return dict(found)

    def _calibration(self) -> list[Tenth]:
        """Tenths of the commits by probability; equal probabilities stay together."""
        places = np.searchsorted(np.sort(self.probability), self.probability)
        bins = places * _BINS // len(places)
        return [
            Tenth(
                int(inside.sum()),
                float(self.probability[inside].mean()),
                measured_share(self.fixed, inside),
            )
            for inside in (bins == number for number in np.unique(bins))
        ]


def _auc_among(labels: np.ndarray, scores: np.ndarray, among: np.ndarray) -> float:
    return measures.auc(labels[among], scores[among])
