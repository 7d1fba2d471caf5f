"""What the TCN adds to the default model, which a user has without `--classes`."""

from collections import defaultdict

import numpy as np
from scipy.special import logit

from jitguard.assess.pipeline import Pipeline
from jitguard.git.change import Change
from jitguard.report.retraining import Comparison

from .dataset import Place, Revisions
from .fitting import log_odds
from .forward import ranking
from .network import Classifier

_LEAST = 1e-4  # the chance of a class in which the default model scored no hunk


def compare(pipeline: Pipeline, network: Classifier, revisions: Revisions) -> Comparison:
    """Both together is the sum of their log odds, so that nothing is fitted to the test."""
    default, ours = default_log_odds(pipeline, revisions), log_odds(network, revisions)
    methods = {
        "lines added": revisions.lines_added,
        "default model": default,
        "TCN": ours,
        "both": default + ours,
    }
    return {name: ranking(revisions, scores) for name, scores in methods.items()}


def default_log_odds(pipeline: Pipeline, revisions: Revisions) -> np.ndarray:
    """For each revision, its change's probability times the share of the hunks in its class."""
    predictor, chances = pipeline.predictor(pipeline.repository.tips), np.zeros(len(revisions))
    places: defaultdict[str | None, dict[int, Place]] = defaultdict(dict)
    for row, place in enumerate(revisions.place):
        places[place.commit][row] = place
    for change in pipeline.reader.commits([commit for commit in places if commit]):
        assert isinstance(change, Change)
        prediction = predictor.predict(change)
        assert prediction.features
        shares = prediction.risks / prediction.risks.sum()
        for logic, share in zip(prediction.features.logic, shares, strict=True):
            path, hunk = change.files[logic.file_number].path, logic.hunk
            lines = range(hunk.start, hunk.start + max(1, len(hunk.added)))
            for row, count in _lines_in(places[change.commit], path, lines).items():
                chances[row] += prediction.probability * share * count / len(lines)
    return np.asarray(logit(chances.clip(_LEAST, 1 - _LEAST)))


def _lines_in(places: dict[int, Place], path: str, lines: range) -> dict[int, int]:
    """How many of the lines each row's class holds. An inner class takes them from its outer."""
    here = [(row, place) for row, place in places.items() if place.path == path]
    left, counts = set(lines), {}
    for row, place in sorted(here, key=lambda one: one[1].last_line - one[1].first_line):
        inside = {line for line in left if place.first_line <= line <= place.last_line}
        left -= inside
        counts[row] = len(inside)
    return counts
