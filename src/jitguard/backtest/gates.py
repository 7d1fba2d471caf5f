"""What each gate would have stopped, and whether later fixes bore each rule out."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from jitguard.backtest.intervals import Measured, measured_share, side_of
from jitguard.backtest.replay import Replayed, largest_first
from jitguard.findings.rules import RULES
from jitguard.git.dates import MONTH
from jitguard.settings import LEVELS

FEWEST_FIRINGS = 10  # that a verdict on a rule needs


class GateRecord(NamedTuple):
    setting: str  # fail-at or fail-on
    value: str  # a level or a rule
    stopped: int
    later_fixed: int
    later_fixed_by_lines_added: int  # among as many of the commits that add the most lines
    per_month: float
    per_month_lately: float  # among the commits that are too new to judge; NaN without any


class RuleRecord(NamedTuple):
    active: bool  # with the settings here
    fired: int  # on so many commits
    share: float  # of all commits
    later_fixed: Measured
    like_size: float  # the share later fixed among commits of the same sizes
    verdict: str | None  # better, worse or unclear, beside those; None if it fired too seldom


class GatedPeriod(NamedTuple):
    commits: int
    later_fixed: int
    months: int  # in which there were commits


class Gating(NamedTuple):
    period: GatedPeriod
    gates: list[GateRecord]
    rules: dict[str, RuleRecord]


def gating(
    commits: Sequence[Replayed], culprits: Collection[str], end: int, active: Collection[str]
) -> Gating:
    """`commits` are in time order, with or without source code. Those after `end` are too new."""
    mature = [commit for commit in commits if commit.time <= end]
    newer = [commit for commit in commits if commit.time > end]
    fixed = np.array([commit.commit in culprits for commit in mature])
    months, newer_months = _months(mature, end), _months(newer, end)
    choices = [("fail-at", level) for level in reversed(LEVELS[1:])]
    choices += [("fail-on", rule.name) for rule in RULES]
    gates, fixed_by_size = [], fixed[largest_first(mature)]
    for setting, value in choices:
        stopped = _stopped(mature, setting, value)
        count, caught = int(stopped.sum()), int(fixed[stopped].sum())
        lately = int(_stopped(newer, setting, value).sum()) / newer_months if newer else np.nan
        by_lines = int(fixed_by_size[:count].sum())
        gates.append(GateRecord(setting, value, count, caught, by_lines, count / months, lately))
    by_size = _shares_by_size(mature, fixed)
    rules = {}
    for rule in RULES:
        fired = _stopped(mature, "fail-on", rule.name)
        rules[rule.name] = _record(fired, fixed, by_size, rule.name in active)
    return Gating(GatedPeriod(len(mature), int(fixed.sum()), months), gates, rules)


def _stopped(commits: Sequence[Replayed], setting: str, value: str) -> np.ndarray:
    if setting == "fail-on":
        return np.array([value in commit.rules for commit in commits], bool)
    return np.array([commit.level in LEVELS[LEVELS.index(value) :] for commit in commits], bool)


def _months(commits: Sequence[Replayed], end: int) -> int:
    """Only those with a commit, so that neither idle years nor a wrong clock thin out a rate."""
    return len({(end - commit.time) // MONTH for commit in commits})


def _shares_by_size(commits: Sequence[Replayed], fixed: np.ndarray) -> np.ndarray:
    """For each commit, the share later fixed in its group: 0, 1, 2-3, 4-7... added lines.

    Commits that leave the product alone form a group of their own.
    """
    groups = np.array([each.touches_product + each.lines_added.bit_length() for each in commits])
    shares: np.ndarray = np.bincount(groups, fixed)[groups] / np.bincount(groups)[groups]
    return shares


def _record(fired: np.ndarray, fixed: np.ndarray, by_size: np.ndarray, active: bool) -> RuleRecord:
    count, observed = int(fired.sum()), measured_share(fixed, fired)
    expected = float(by_size[fired].mean()) if count else np.nan
    verdict = side_of(observed, expected) if count >= FEWEST_FIRINGS else None
    return RuleRecord(active, count, count / len(fired), observed, expected, verdict)
