"""The protocol of Ardimento et al.: is this class faulty now? And what two leaks would give."""

import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import StratifiedGroupKFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier

from jitguard.budget import Track, silent
from jitguard.classes.metrics import NAMES
from jitguard.report.retraining import Comparison

from ..measures import best_threshold
from .dataset import Revisions
from .fitting import ClassRecipe, descend, examples_of, fit, log_odds, oversampled
from .forward import SIZES, Measures
from .search import search

FOLDS = 10
_TEST_PARTS = 5  # one of them is the test
_EPOCHS_WITH_A_LEAK = 20  # where learning the classes by heart pays, longer is better
_RECIPE = ClassRecipe(
    len(NAMES),
    logarithm=False,
    oversample=True,
    anneal=False,
    discount_sweeps=False,
    sparsity=0,
    batch=64,
)

Split = tuple[np.ndarray, np.ndarray]


class PaperRun(NamedTuple):
    recipe: ClassRecipe
    seconds: float  # to train the tested network
    results: Comparison


def folds(revisions: Revisions, count: int, seed: int) -> list[Split]:
    """No class, under any of its names, is on both sides of a split."""
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    return list(splitter.split(revisions.time, revisions.faulty, revisions.family))


def reproduce(revisions: Revisions, trials: int, seed: int = 0, track: Track = silent) -> PaperRun:
    seen, unseen = (revisions[rows] for rows in folds(revisions, _TEST_PARTS, seed)[0])
    splits = folds(seen, FOLDS, seed)
    # The search has time for one split only, so it holds out three folds at once.
    held_out = np.isin(np.arange(len(seen)), np.concatenate([rows for _, rows in splits[:3]]))

    def quality(recipe: ClassRecipe) -> float:
        verdicts = fit_and_judge(recipe, seen[~held_out], seen[held_out], seed)
        return _measures(seen.faulty[held_out], verdicts)["f1"]

    recipe = search(_RECIPE, quality, trials, seed, track=track)
    validated = np.zeros(len(seen), bool)
    for training, validation in track(splits, "Validating"):
        validated[validation] = fit_and_judge(recipe, seen[training], seen[validation], seed)
    started = time.perf_counter()
    tested = fit_and_judge(recipe, seen, unseen, seed)
    seconds = time.perf_counter() - started
    results = {"10-fold": _measures(seen.faulty, validated)}
    results["unseen classes"] = _measures(unseen.faulty, tested)
    for name, size in SIZES.items():
        threshold = best_threshold(seen.faulty, size(seen))
        results[name] = _measures(unseen.faulty, size(unseen) >= threshold)
    return PaperRun(recipe, seconds, results | _with_leaks(recipe, revisions, seed))


def _with_leaks(recipe: ClassRecipe, revisions: Revisions, seed: int) -> Comparison:
    """Wrong on purpose: a test that holds the neighbours in time, or blends, of training rows."""

    def at_random(count: int) -> Split:
        first, second = train_test_split(range(count), test_size=1 / _TEST_PARTS, random_state=seed)
        return np.array(first), np.array(second)

    recipe = replace(recipe, epochs=_EPOCHS_WITH_A_LEAK, anneal=True)
    training, test = at_random(len(revisions))
    verdicts = fit_and_judge(recipe, revisions[training], revisions[test], seed)
    neighbour = _nearest_label(revisions, training, test)
    results = {
        "leak: revisions split at random": _measures(revisions.faulty[test], verdicts),
        "leak: the same, copying a neighbour": _measures(revisions.faulty[test], neighbour),
    }
    model = recipe.build()
    model.fit_scaling(torch.from_numpy(revisions.history), torch.from_numpy(revisions.present))
    examples = oversampled(examples_of(model, revisions, revisions.faulty), seed)
    blended, held_out = map(examples.pick, at_random(len(examples.labels)))
    descend(model.network, recipe, blended)
    with torch.no_grad():
        verdicts = model.network(held_out.history, held_out.present).numpy() > 0
    return results | {"leak: and SMOTE first": _measures(held_out.labels.numpy() > 0, verdicts)}


def _nearest_label(revisions: Revisions, training: np.ndarray, test: np.ndarray) -> np.ndarray:
    """With no model: the label of the most alike revision in training."""
    metrics = np.log1p(revisions.history[:, -1, : len(NAMES)])
    nearest = KNeighborsClassifier(1).fit(metrics[training], revisions.faulty[training])
    return np.asarray(nearest.predict(metrics[test]))


def fit_and_judge(
    recipe: ClassRecipe, training: Revisions, test: Revisions, seed: int
) -> np.ndarray:
    model = fit(recipe, training, training.faulty, seed)
    return log_odds(model, test) >= best_threshold(training.faulty, log_odds(model, training))


def _measures(labels: np.ndarray, verdicts: np.ndarray) -> Measures:
    return {
        "accuracy": float(accuracy_score(labels, verdicts)),
        "f1": float(f1_score(labels, verdicts, zero_division=0)),
    }
