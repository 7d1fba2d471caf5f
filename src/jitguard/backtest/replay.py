"""Scores past commits, and ranks each among those that the hook would have known."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from jitguard.assess.assessor import Assessor
from jitguard.assess.levels import Ranking
from jitguard.assess.reference import SIZE
from jitguard.git.change import Skipped
from jitguard.source.kinds import is_source, kind_of


class Replayed(NamedTuple):
    commit: str
    time: int
    subject: str
    touches_source: bool
    probability: float
    percentile: int
    level: str
    lines_added: int  # to the product alone, as no fix is traced through a test
    size_rank: float  # 0 to 1: the baseline's counterpart of `percentile`
    churn: int  # lines added and deleted, in all files
    touches_product: bool  # and not just its tests
    rules: tuple[str, ...] = ()  # those that it has a finding of


def replay(
    assessor: Assessor, commits: Sequence[str], start: int = 0
) -> Iterator[Replayed | Skipped]:
    """`commits` are the oldest non-merge commits by date, none before one of its ancestors.

    Those from before the time `start` only serve to rank others among, and get no findings.
    """
    reader, predictor, track = assessor.reader, assessor.predictor, assessor.budget.track
    positions, norms = predictor.history.positions(commits), predictor.model.norms
    scores, sizes = np.full(len(commits), np.nan), np.zeros(len(commits), np.int64)
    for number, change in enumerate(track(reader.commits(commits), "Scoring", len(commits))):
        if isinstance(change, Skipped):
            yield change
            continue
        prediction = predictor.predict(change)
        product = [file for file in change.files if kind_of(file.path, file.is_test).is_product]
        size = sum(file.lines_added for file in product)
        scores[number], sizes[number] = prediction.probability, size
        peers = _newest_ancestors(positions[:number], prediction.past.bounds)
        peers = peers[~np.isnan(scores[peers])]
        ranking = Ranking(np.sort(scores[peers]).tolist(), norms)
        inquiry = assessor.checker.inquiry(change, prediction.past)
        findings = assessor.checker.check(inquiry).findings if change.time >= start else []
        yield Replayed(
            commit=commits[number],
            time=change.time,
            subject=change.subject,
            touches_source=bool(product) or any(is_source(f.path, f.is_test) for f in change.files),
            probability=prediction.probability,
            percentile=ranking.percentile(prediction.probability),
            level=ranking.level(prediction.probability) if prediction.is_scored else "low",
            lines_added=size,
            size_rank=(1 + int(np.count_nonzero(sizes[peers] < size))) / (1 + len(peers)),
            churn=prediction.metrics.la + prediction.metrics.ld,
            touches_product=bool(product),
            rules=tuple(dict.fromkeys(finding.rule for finding in findings)),
        )


def largest_first(commits: Sequence[Replayed]) -> list[int]:
    """Their positions, in the order in which the baseline raises its alarms."""
    # The id settles what size leaves open, so that neither time nor the model does.
    order = [(-commit.size_rank, -commit.lines_added, commit.commit) for commit in commits]
    return sorted(range(len(commits)), key=order.__getitem__)


def _newest_ancestors(earlier: np.ndarray, bounds: list[int]) -> np.ndarray:
    """Where in `earlier` the last SIZE commits within `bounds` stand, among other branches'."""
    span = SIZE
    while True:
        start = max(0, len(earlier) - span)
        found = start + np.flatnonzero(np.searchsorted(bounds, earlier[start:], "right") % 2)
        if len(found) >= SIZE or not start:
            return found[-SIZE:]
        span *= 4
