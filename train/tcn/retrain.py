"""`jitguard retrain --classes`: fit the network to one repository, and test it there."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from jitguard.assess.pipeline import Pipeline
from jitguard.budget import Track, silent
from jitguard.errors import JitguardError
from jitguard.model.folder import load_model
from jitguard.report.plain import as_json
from jitguard.report.retraining import ClassRetraining, RevisionCounts

from ..model_folder import check_destination
from .cards import card, comparison_table
from .dataset import Revisions, read_revisions
from .fitting import ClassRecipe, calibrate, fit, log_odds
from .forward import PAST, Scorer, baselines, compare, quality, ranking, split_by_time
from .network import Classifier
from .saving import load_bundled, save
from .search import search

TRIALS = 8
_BEFORE_VALIDATION = 0.7  # of the past
_FEWEST_DEFECTS = 5  # on each side of a split
_FEWEST_TO_SEARCH = 25  # with fewer, a search picks noise


def gently(recipe: ClassRecipe) -> ClassRecipe:
    """For going on from trained weights with few examples."""
    return replace(recipe, optimizer="nadam", rate=2e-4, batch=128, epochs=2, sparsity=0)


def tuned(
    recipe: ClassRecipe,
    past: Revisions,
    start: Classifier | None = None,
    trials: int = TRIALS,
    seed: int = 0,
    track: Track = silent,
) -> tuple[Classifier, ClassRecipe]:
    """Learn from `past` alone, with the recipe that best foresaw its own end."""
    early, late = split_by_time(past, _BEFORE_VALIDATION)

    def foresight(variant: ClassRecipe) -> float:
        return quality(partial(log_odds, fit(variant, early, early.inducing, seed, start)), late)

    if min(map(_rarer_label, (early, late))) >= _FEWEST_TO_SEARCH:
        recipe = search(recipe, foresight, trials, seed, start is not None, track)
    return fit(recipe, past, past.inducing, seed, start), recipe


def retrain(pipeline: Pipeline, fixes: list[str], folder: Path, seed: int) -> ClassRetraining:
    repository, track = pipeline.repository, pipeline.budget.track
    check_destination(folder, repository.root)
    mature = read_revisions(repository, pipeline.settings, fixes, track)
    past, later = split_by_time(mature, PAST) if len(mature) else (mature, mature)
    if min(map(_rarer_label, (past, later))) < _FEWEST_DEFECTS:
        raise JitguardError(
            f"too few fixes to train on: {past.inducing.sum()} of the first {len(past):,} mature "
            f"class revisions and {later.inducing.sum()} of the last {len(later):,} were fixed "
            f"later, and each part needs {_FEWEST_DEFECTS} fixed and {_FEWEST_DEFECTS} clean ones"
        )
    bundled, recipe = load_bundled()
    model, recipe = tuned(gently(recipe), past, bundled, seed=seed, track=track)
    scorers = {"retrained": partial(log_odds, model), "bundled": partial(log_odds, bundled)}
    results = compare(scorers | baselines(past), past, later)
    languages = proven_languages(scorers["retrained"], mature, later)
    new, old = (quality(scorers[name], later) for name in ("retrained", "bundled"))
    model = fit(recipe, mature, mature.inducing, seed, bundled)
    calibrate(model, mature)
    trained, tested = (RevisionCounts(len(p), int(p.inducing.sum())) for p in (past, later))
    result = ClassRetraining(repository.head, seed, trained, tested, results, new > old, languages)
    body = f"""\
## Test

AUC / F1 / average precision on the newest {len(later):,} mature revisions, after learning from the
{len(past):,} before them. The saved network learned from both parts, starting from the
bundled one.

{comparison_table({"This repository": results})}"""
    described = card(recipe, "jitguard retrain --classes", body)
    facts = {"schema": 1, **as_json(result)}
    save(folder, model, recipe, mature, languages, facts, described, repository.root)
    return result


def proven_languages(network: Scorer, mature: Revisions, later: Revisions) -> list[str]:
    """Those with enough fixes. One that the bundled model lacks must also beat the lines added."""
    bundled, languages = load_model("tcn").fact("languages", list), []
    for name in map(str, np.unique(mature.language)):
        if _rarer_label(mature[mature.language == name]) < _FEWEST_DEFECTS:
            continue
        tested = later[later.language == name]
        if name in bundled or (_rarer_label(tested) and _beats_lines_added(network, tested)):
            languages.append(name)
    return languages


def _beats_lines_added(network: Scorer, tested: Revisions) -> bool:
    ours, theirs = ranking(tested, network(tested)), ranking(tested, tested.lines_added)
    return all(ours[measure] > theirs[measure] for measure in ours)


def _rarer_label(revisions: Revisions) -> int:
    return int(min(revisions.inducing.sum(), (~revisions.inducing).sum()))
