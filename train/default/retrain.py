"""Fits the bundled network to one repository, and compares it with the model in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jitguard.assess.pipeline import Pipeline
from jitguard.backtest.intervals import estimate, side_of
from jitguard.backtest.measures import auc
from jitguard.errors import JitguardError
from jitguard.git.change import Change
from jitguard.git.dates import day
from jitguard.git.repository import Repository
from jitguard.git.revisions import list_commits
from jitguard.history.past import History
from jitguard.labels.fixes import FoundFixes
from jitguard.labels.maturity import mature_until
from jitguard.labels.szz import label
from jitguard.model.folder import Provenance, load_model
from jitguard.report.retraining import HeldOutCommits, Retraining, TrainingCommits

from .accuracy import ranking_figures
from .examples import Example, blame_from, read_examples
from .fitting import Recipe, calibrate, fit
from .network import HunkNetwork
from .saving import network_of, probabilities, provenance, save

MOST_COMMITS = 20_000  # the newest mature ones
HELD_OUT = 0.25
FEWEST = 20  # later-fixed commits, on each side of the split
RECIPE = Recipe(batch_size=64, learning_rate=2e-4, word_rate=5e-3, weight_decay=0, word_decay=2)

_CARD = """# A jitguard model for this repository

`jitguard retrain` fitted the bundled model to {commits:,} commits up to {until}, with automatic
labels from {fixes:,} fixes. On the {held_out:,} later commits that it did not see, its AUC is
{new:.3f}; sorting by lines added gives {lines_added:.3f}, and the model used before {old:.3f}.

It is active only while `.jitguard.toml` names this folder as `model`. Commit both, and the whole
team gets the same scores.
"""


@dataclass
class Retrained:
    network: HunkNetwork
    held_out: list[Example]
    seed: int
    fixes: int
    trained_on: list[Provenance]
    result: Retraining
    trouble: str | None  # why the default model stood in for the one in use

    def save(self, folder: Path, root: Path) -> None:
        aucs = {name: figures["auc"] for name, figures in self.result.comparison.items()}
        counts = {"fixes": self.fixes, "held_out": self.result.compared.commits}
        card = _CARD.format(**self.result.trained._asdict(), **aucs, **counts)
        facts = {"seed": self.seed, "counts": counts, "trained_on": self.trained_on}
        save(self.network, self.held_out, folder, facts, card, root)


class _OldScores(NamedTuple):
    name: str  # of the model
    scores: np.ndarray
    trouble: str | None = None


def retrain(pipeline: Pipeline, fixes: FoundFixes, seed: int) -> Retrained:
    repository, settings, track = pipeline.repository, pipeline.settings, pipeline.budget.track
    history = pipeline.history(repository.tips)
    earlier, later = _split(repository, history, mature_until(history, fixes.commits))
    _require(len(fixes), "fixes")
    traced = label(repository, settings, fixes, track=track)
    start = _time(history, later[-1]) if later else 0
    # A fix from the held-out period would tell training what went wrong in it.
    known_then = blame_from(fix for fix in traced if fix.time < start)
    training = read_examples(pipeline, earlier, known_then)
    held_out = read_examples(pipeline, later, blame_from(traced))
    judged = [example for example in held_out if example.touches_source]
    labels = np.array([example.blamed for example in judged])
    _require(sum(e.blamed for e in training if len(e.rows)), "later-fixed commits to train on")
    _require(sum(e.blamed for e in judged if len(e.rows)), "later-fixed commits to compare on")
    _require(sum(not e.blamed for e in judged if len(e.rows)), "other commits to compare on")

    bundled = load_model("default")
    network = network_of(bundled)
    fit(network, [training], RECIPE, seed, track)
    calibrate(network, held_out)  # it never changes the order, so the comparison stays fair
    sizes = np.array([example.source_added for example in judged])
    old = _old_scores(pipeline, judged)
    scores = {"old": old.scores, "new": probabilities(network, judged), "lines_added": sizes}
    comparison = {name: ranking_figures(labels, each, sizes) for name, each in scores.items()}
    new_auc, old_auc = (estimate(auc, labels, scores[name]) for name in ("new", "old"))
    lead = new_auc.minus(old_auc).with_interval(lowest=-1)
    result = Retraining(
        old.name,
        TrainingCommits(len(training), until=day(training[0].time)),
        HeldOutCommits(len(judged), later_fixed=int(labels.sum()), from_=day(start)),
        comparison,
        lead,
        better=side_of(lead) == "better",
    )
    trained_on = [provenance("this repository", repository, training), *bundled.trained_on]
    return Retrained(network, held_out, seed, len(fixes), trained_on, result, old.trouble)


def _split(repository: Repository, history: History, end: int) -> tuple[list[str], list[str]]:
    """Commits to train on, and newer ones to compare on; each newest first."""
    commits = list_commits(repository, repository.tips, "--no-merges")
    times = {commit: _time(history, commit) for commit in commits}
    mature = sorted((c for c in commits if times[c] <= end), key=lambda c: -times[c])[:MOST_COMMITS]
    cut = int(len(mature) * HELD_OUT)
    return mature[cut:], mature[:cut]


def _old_scores(pipeline: Pipeline, examples: Sequence[Example]) -> _OldScores:
    """By the model in use, or else the default: retraining is the way out of a broken model."""
    try:
        return _OldScores(pipeline.model.name, scores_of(pipeline, examples))
    except (JitguardError, OSError) as error:
        settings = pipeline.settings._replace(model="default")
        default = Pipeline(pipeline.repository, settings, budget=pipeline.budget)
        return _OldScores(default.model.name, scores_of(default, examples), str(error))


def scores_of(pipeline: Pipeline, examples: Sequence[Example]) -> np.ndarray:
    predictor = pipeline.predictor(pipeline.repository.tips)
    _ = pipeline.model.reference, pipeline.model.usual_rate  # they raise if `score` would
    commits = [example.commit for example in examples]
    changes = pipeline.budget.track(pipeline.reader.commits(commits), "Comparing", len(commits))
    return np.array([predictor.predict(c).probability for c in changes if isinstance(c, Change)])


def _require(count: int, what: str) -> None:
    if count < FEWEST:
        raise JitguardError(f"too few {what} ({count}; it takes {FEWEST}), so the model stays")


def _time(history: History, commit: str) -> int:
    return int(history.index.time[history.index.position(commit)])
