"""The protocol that a user lives in: learn from the past, judge each later revision."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from jitguard.backtest.measures import auc
from jitguard.classes.inputs import INPUTS
from jitguard.classes.metrics import NAMES

from ..measures import best_threshold
from .dataset import Revisions

PAST = 0.6  # the share of a project's revisions that is learned from

Scorer = Callable[[Revisions], np.ndarray]
Measures = dict[str, float]
SIZES: dict[str, Scorer] = {
    "class size": lambda revisions: revisions.newest("TLOC"),
    "lines added": lambda revisions: revisions.lines_added,
}


def split_by_time(revisions: Revisions, share: float) -> tuple[Revisions, Revisions]:
    """The first `share`, labelled by the fixes made until then, and the rest."""
    moment = revisions.time[int(share * len(revisions))]
    past, later = revisions[revisions.time < moment], revisions[revisions.time >= moment]
    return replace(past, fixed_at=np.where(past.fixed_at < moment, past.fixed_at, np.inf)), later


def baselines(known: Revisions) -> dict[str, Scorer]:
    return SIZES | {
        "logistic, 34 metrics": logistic(known, len(NAMES)),
        "logistic, all inputs": logistic(known),
    }


def compare(
    scorers: Mapping[str, Scorer], known: Revisions, later: Revisions
) -> dict[str, Measures]:
    """Each method on `later`. Its threshold is the one with the best F1 on `known`."""
    results = {}
    for name, scorer in scorers.items():
        scores, threshold = scorer(later), best_threshold(known.inducing, scorer(known))
        ranked = ranking(later, scores)
        f1 = float(f1_score(later.inducing, scores >= threshold, zero_division=0))
        results[name] = {"auc": ranked.pop("auc"), "f1": f1, **ranked}
    return results


def ranking(revisions: Revisions, scores: np.ndarray) -> Measures:
    """The measures that need no threshold."""
    precision = float(average_precision_score(revisions.inducing, scores))
    return {"auc": auc(revisions.inducing, scores), "average_precision": precision}


def quality(scorer: Scorer, later: Revisions) -> float:
    """What a search maximises."""
    return sum(ranking(later, scorer(later)).values())


def logistic(known: Revisions, inputs: int = len(INPUTS)) -> Scorer:
    def last_revision(revisions: Revisions) -> np.ndarray:
        return np.asarray(np.log1p(revisions.history[:, -1, :inputs]))

    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=1000))
    model.fit(last_revision(known), known.inducing)
    return lambda revisions: model.decision_function(last_revision(revisions))
