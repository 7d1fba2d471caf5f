"""The measures of every evaluation.

Changes are opened by descending score. Those with equal scores are opened together, each counting
for its share, so neither the order of the rows nor a tie favours a method. A measure that the
labels leave undefined, such as recall without a defect, is NaN.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

EFFORT_BUDGET = 0.2


@dataclass(frozen=True)
class _Totals:
    """Running totals from zero, after each group of equal scores."""

    changes: np.ndarray
    defects: np.ndarray
    effort: np.ndarray

    def opened_within(self, budget: float) -> float:
        """How many whole changes fit into this share of the effort."""
        allowed = budget * self.effort[-1] * (1 + 1e-12)  # an exact fit survives rounding
        return math.floor(float(np.interp(allowed, self.effort, self.changes)))

    def recall_after(self, changes: float) -> float:
        return _ratio(np.interp(changes, self.changes, self.defects), self.defects[-1])


def auc(labels: ArrayLike, scores: ArrayLike) -> float:
    totals = _totals(labels, scores)
    clean = totals.changes - totals.defects
    return _ratio(np.trapezoid(totals.defects, clean), totals.defects[-1] * clean[-1])


def auc_within_size_deciles(labels: ArrayLike, scores: ArrayLike, sizes: ArrayLike) -> float:
    """The chance that a defective change outranks a clean one from the same tenth by size.

    Changes of equal size share a decile. Each decile weighs as much as it has such pairs.
    """
    labels, scores, sizes = np.asarray(labels, bool), np.asarray(scores), np.asarray(sizes)
    deciles = np.searchsorted(np.sort(sizes), sizes) * 10 // max(1, len(sizes))
    won = pairs = 0.0
    for decile in np.unique(deciles):
        inside = deciles == decile
        if weight := int(labels[inside].sum()) * int((~labels[inside]).sum()):
            won += weight * auc(labels[inside], scores[inside])
            pairs += weight
    return _ratio(won, pairs)


def recall_in_top(labels: ArrayLike, scores: ArrayLike, share: float = 0.1) -> float:
    """The share of the defective changes that lie in the top `share` of all changes."""
    totals = _totals(labels, scores)
    return totals.recall_after(share * totals.changes[-1])


def recall_at_effort(
    labels: ArrayLike, scores: ArrayLike, effort: ArrayLike, budget: float = EFFORT_BUDGET
) -> float:
    """The share of the defective changes found in `budget` of the effort."""
    totals = _totals(labels, scores, effort)
    return totals.recall_after(totals.opened_within(budget))


def share_opened(scores: ArrayLike, effort: ArrayLike, budget: float = EFFORT_BUDGET) -> float:
    """The share of all changes that `budget` of the effort opens."""
    totals = _totals(np.zeros_like(scores), scores, effort)
    return _ratio(totals.opened_within(budget), totals.changes[-1])


def false_alarms(labels: ArrayLike, scores: ArrayLike) -> float:
    """Clean changes opened before the first defective one; within a tie, the expected number."""
    totals = _totals(labels, scores)
    if not totals.defects[-1]:
        return math.nan
    hit = int(np.argmax(totals.defects > 0))
    before, defective = totals.changes[hit - 1], totals.defects[hit]
    return float(before + (totals.changes[hit] - before - defective) / (defective + 1))


def lift_curve(
    labels: ArrayLike, scores: ArrayLike, effort: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """The corners of the curve: shares of the effort spent, and of the defects found."""
    totals = _totals(labels, scores, effort)
    return totals.effort / (totals.effort[-1] or 1), totals.defects / (totals.defects[-1] or 1)


def popt(labels: ArrayLike, scores: ArrayLike, effort: ArrayLike) -> float:
    """The area under the lift curve, from 0 for the worst ranking to 1 for the best."""
    if not np.any(labels) or not np.any(effort):
        return math.nan

    def area(order: ArrayLike) -> float:
        spent, found = lift_curve(labels, order, effort)
        return float(np.trapezoid(found, spent))

    optimal = np.where(labels, 1 / (1 + np.asarray(effort, float)), 0)  # defects, smallest first
    worst = area(-optimal)
    return _ratio(area(scores) - worst, area(optimal) - worst)


def _totals(labels: ArrayLike, scores: ArrayLike, effort: ArrayLike | None = None) -> _Totals:
    _, group = np.unique(-np.asarray(scores, float), return_inverse=True)

    def running(weights: ArrayLike | None) -> np.ndarray:
        return np.concatenate([[0.0], np.cumsum(np.bincount(group, weights))])

    return _Totals(running(None), running(np.asarray(labels, bool)), running(effort))


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
