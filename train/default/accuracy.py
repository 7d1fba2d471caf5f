"""The model's four figures on some repositories, each beside that of counting lines."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypedDict

import numpy as np

from jitguard.backtest import measures
from jitguard.backtest.intervals import Estimate, estimate, share

from .examples import Example
from .fitting import Scores

_FEWEST_HUNKS = 5
_FIRST = 3
_BANDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6)
_RANKING: dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray], float]] = {
    "auc": lambda labels, scores, _: measures.auc(labels, scores),
    "top_tenth": lambda labels, scores, _: measures.recall_in_top(labels, scores),
    "auc_within_size": measures.auc_within_size_deciles,
}


class Scope(NamedTuple):
    """Which commits count, what their size is, and which of their hunks compete."""

    counts: Callable[[Example], bool]
    size: Callable[[Example], int]
    hunks: Callable[[Example], np.ndarray]


def _is_code(example: Example) -> np.ndarray:
    is_code: np.ndarray = example.hunks["is_source"] & ~example.hunks["is_test"]
    return is_code


SCOPES = {
    "all": Scope(lambda _: True, lambda e: e.lines_added, lambda e: e.hunks),
    "all_without_docs": Scope(
        lambda _: True, lambda e: e.product_and_tests_added, lambda e: e.hunks
    ),
    "source": Scope(
        lambda e: e.touches_source,
        lambda e: e.source_added,
        lambda e: e.hunks[e.hunks["is_source"]],
    ),
    "source_without_tests": Scope(
        lambda e: bool(_is_code(e).any()), lambda e: e.code_added, lambda e: e.hunks[_is_code(e)]
    ),
}


class Accuracy(TypedDict):
    commits: int
    defective: int
    model: dict[str, float]  # by measure; NaN where the labels leave one undefined
    lines_added: dict[str, float]


class Comparison(TypedDict):
    repositories: dict[str, Accuracy]
    lead: dict[str, list[float]]  # of the model on the mean, and the ends of its 95% interval


def compare(scored: Mapping[str, tuple[Sequence[Example], Scores]], scope: Scope) -> Comparison:
    """Each repository's examples are in time order."""
    repositories: dict[str, Accuracy] = {}
    leads = []
    for name, (examples, scores) in scored.items():
        counted = [number for number, example in enumerate(examples) if scope.counts(example)]
        labels = np.array([examples[number].defective for number in counted])
        sizes = np.array([scope.size(examples[number]) for number in counted])
        hits = np.array([_hits(scope.hunks(examples[n]), scores.hunks[n]) for n in counted])
        model = _figures(labels, np.maximum(scores.logits[counted], -100), sizes, hits[:, 0])
        baseline = _figures(labels, sizes, sizes, hits[:, 1])
        leads.append({measure: model[measure].minus(baseline[measure]) for measure in model})
        repositories[name] = {
            "commits": len(labels),
            "defective": int(labels.sum()),
            "model": {measure: found.value for measure, found in model.items()},
            "lines_added": {measure: found.value for measure, found in baseline.items()},
        }
    lead = {measure: mean_lead([each[measure] for each in leads]) for measure in leads[0]}
    return {"repositories": repositories, "lead": lead}


def _hits(hunks: np.ndarray, risks: np.ndarray) -> tuple[float, float]:
    """Of the model and of the largest first. NaN if there is no fixed hunk to find among many."""
    fixed = hunks["is_fixed"]
    if len(hunks) < _FEWEST_HUNKS or not fixed.any():
        return np.nan, np.nan
    own_risks = np.append(risks, -np.inf)[hunks["row"]]  # row -1 is for a hunk without logic
    return hit_among_first(fixed, own_risks), hit_among_first(fixed, hunks["lines_added"])


def _figures(
    labels: np.ndarray, scores: np.ndarray, sizes: np.ndarray, hits: np.ndarray
) -> dict[str, Estimate]:
    ranking = {name: estimate(measure, labels, scores, sizes) for name, measure in _RANKING.items()}
    return ranking | {"hunk_in_first_three": share(hits, ~np.isnan(hits))}


def mean_lead(leads: Sequence[Estimate]) -> list[float]:
    """The jackknife leaves a stretch out of every repository at once."""
    partial = np.mean([lead.partial for lead in leads], axis=0)
    value, interval = Estimate(fmean(lead.value for lead in leads), partial).with_interval(-1)
    return [value, *(interval or (np.nan, np.nan))]


def ranking_figures(labels: np.ndarray, scores: np.ndarray, sizes: np.ndarray) -> dict[str, float]:
    return {name: measure(labels, scores, sizes) for name, measure in _RANKING.items()}


def calibration(labels: np.ndarray, probabilities: np.ndarray) -> list[dict[str, float]]:
    """For each band of probabilities: what was said, and what happened."""
    bands = np.searchsorted(_BANDS, probabilities, "right")
    return [
        {
            "commits": int(inside.sum()),
            "predicted": float(probabilities[inside].mean()),
            "observed": float(labels[inside].mean()),
        }
        for inside in (bands == band for band in np.unique(bands))
    ]


def hit_among_first(fixed: np.ndarray, scores: np.ndarray, first: int = _FIRST) -> float:
    """The chance that the best-scored hunks hold a fixed one, when lots are drawn among ties."""
    cut = np.sort(scores)[-first]
    above, tied = scores > cut, scores == cut
    if fixed[above].any():
        return 1.0
    drawn = np.arange(first - above.sum())
    clean = tied.sum() - fixed[tied].sum()
    return float(1 - np.prod(np.maximum(0, clean - drawn) / (tied.sum() - drawn)))
