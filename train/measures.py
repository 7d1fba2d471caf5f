"""What comparisons with papers need beyond the backtest's measures."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_curve

from jitguard.backtest.measures import false_alarms, popt, recall_at_effort, share_opened


def best_threshold(labels: ArrayLike, scores: ArrayLike) -> float:
    """The least score to call defective, for the best F1."""
    precision, recall, thresholds = precision_recall_curve(labels, scores)
    f1 = precision * recall / np.maximum(precision + recall, 1e-12)
    return float(thresholds[f1[:-1].argmax()])


def effort_aware(labels: ArrayLike, scores: ArrayLike, effort: ArrayLike) -> dict[str, float]:
    """Every measure of a review queue. For a model, `scores` is its risk per unit of effort."""
    return {
        "recall": recall_at_effort(labels, scores, effort),
        "popt": popt(labels, scores, effort),
        "opened": share_opened(scores, effort),
        "false_alarms": false_alarms(labels, scores),
    }
