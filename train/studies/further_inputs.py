"""Whether the default model would gain from knowing a change's tests, callers and fixes at stake.

python -m jitguard_train.studies.further_inputs --clones CLONES --data DATA

These inputs cost too much to read for the whole corpus. So each validation repository gives its
newest defective commits and a weighted sample of the clean ones among them. A logistic regression
adds the inputs to the model's score, and is judged on each repository after learning from the rest.
"""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import click
import numpy as np
from scipy.special import expit

from jitguard.assess.pipeline import Pipeline
from jitguard.backtest import measures
from jitguard.backtest.intervals import Estimate, estimate
from jitguard.budget import UNLIMITED, silent
from jitguard.findings.checker import Checker
from jitguard.findings.finding import Inquiry
from jitguard.git.change import Change
from jitguard.history.fix_code import is_product
from jitguard.model.folder import load_model
from jitguard.settings import Settings
from jitguard.stakes.losses import greatest_of_each_fix, losses_in
from jitguard.testing.companions import Companions
from jitguard.testing.families import Families
from jitguard.testing.neighbourhood import Neighbourhood, nearest_files, summaries_of
from jitguard.testing.places import places_in
from jitguard.testing.reach import ways_from

from ..arguments import FOLDER
from ..clones import folder_name, open_clone
from ..default.accuracy import mean_lead
from ..default.corpus import CorpusEntry, mine_all, projects
from ..default.examples import Example
from ..default.fitting import score
from ..default.saving import network_of
from ..markdown import side_by_side, table, with_interval

_DEFECTIVE, _CLEAN = 100, 150  # commits with logic that are read, of each repository
_LARGE = 400  # lines added, from which on all commits are as likely to be drawn
_MOST_FILES, _MOST_FUNCTIONS = 100, 20  # of a change, those with the most edited lines
_MEASURES = {"AUC": measures.auc, "Bugs in the top 10%": measures.recall_in_top}


class Inputs(NamedTuple):
    """Counts are logarithms. A mean weighs each edited function by its edited lines."""

    edits_functions: float  # for the control, as the next four are 0 without any
    unreached: float  # the share that no test reaches
    reach: float  # the mean chance of the likeliest way from a test
    callers: float  # the mean number in the product
    most_callers: float
    fixes: float  # that are at stake
    share_of_fix: float  # the largest that is rewritten
    rewritten: float  # phrases, of all those fixes


GROUPS = {
    "tests that reach it": ("unreached", "reach"),
    "callers": ("callers", "most_callers"),
    "fixes rewritten": ("fixes", "share_of_fix", "rewritten"),
    "all three": Inputs._fields[1:],
}


class Sample(NamedTuple):
    """One repository's drawn commits, newest first."""

    labels: np.ndarray
    lines_added: np.ndarray
    logits: np.ndarray  # the model's; -inf without logic
    inputs: np.ndarray  # a row of Inputs for each
    strides: np.ndarray  # of the clean commits like it, one in so many was drawn

    def judged(self, scores: np.ndarray) -> dict[str, Estimate]:
        """Each clean commit counts for all those that it stands for."""
        weights = np.where(self.labels, 1, self.strides)
        columns = self.labels.repeat(weights), scores.repeat(weights)
        return {name: estimate(measure, *columns) for name, measure in _MEASURES.items()}


def draw(history: Sequence[Example]) -> list[tuple[Example, int]]:
    """Each with its stride. Large commits are drawn more often, as most defective ones are large.

    All those without logic are in, since there is nothing to read of them.
    """
    defective = [n for n, each in enumerate(history) if each.defective and len(each.rows)]
    recent = history[: defective[:_DEFECTIVE][-1] + 1]
    sizes = [math.sqrt(min(each.code_added, _LARGE) + 1) for each in recent]
    pairs = list(zip(recent, sizes, strict=True))
    step = sum(size for each, size in pairs if len(each.rows) and not each.defective) / _CLEAN
    strides = [max(1, round(step / size)) if len(each.rows) else 1 for each, size in pairs]
    return [
        (each, stride)
        for each, stride in zip(recent, strides, strict=True)
        if each.defective or Random(each.commit).random() < 1 / stride
    ]


def read_inputs(pipeline: Pipeline, commits: Sequence[str]) -> Iterator[tuple[str, Inputs]]:
    checker = Checker(pipeline.reader, pipeline.history(commits), UNLIMITED)
    for commit, change in zip(commits, pipeline.reader.commits(commits), strict=True):
        assert isinstance(change, Change)
        inquiry = checker.inquiry(change)
        losses = greatest_of_each_fix(losses_in(inquiry))
        yield (
            commit,
            Inputs(
                *_of_functions(inquiry),
                fixes=math.log1p(len(losses)),
                share_of_fix=max((loss.share for loss in losses), default=0),
                rewritten=math.log1p(sum(len(loss.lost) for loss in losses)),
            ),
        )


def _of_functions(inquiry: Inquiry) -> tuple[float, float, float, float, float]:
    """The first five Inputs, from the files that `jitguard tests` would read."""
    change = inquiry.change
    repository, settings = inquiry.reader.repository, inquiry.reader.settings
    files = sorted(change.files, key=lambda file: -file.lines_added - file.lines_deleted)
    files, tree = files[:_MOST_FILES], inquiry.trees.of(change.commit)
    partners = Companions(repository, settings, inquiry.past.history, change.parent, files).partners
    paths, _ = nearest_files(tree, settings, [file.path for file in files], partners)
    blobs = {path: tree.blobs[path] for path in paths}
    code = Neighbourhood(summaries_of(repository, settings, blobs, silent), tree)
    product = [file for file in files if is_product(file.path, file.is_test)]
    places = [p for file in product for p in places_in(file, code) if p.unit.kind == "function"]
    places = sorted(places, key=lambda place: -len(place.lines))[:_MOST_FUNCTIONS]
    if not places:
        return 0, 0, 0, 0, 0
    families, chances, callers = Families(code), [], []
    for place in places:
        ways, users = ways_from(place.unit, code, families), code.users(place.unit)
        chances.append(max((ways[unit].chance for unit in ways if code.is_test(unit)), default=0))
        own = (
            users[unit] for unit in users if is_product(unit.path, settings.calls_test(unit.path))
        )
        callers.append(math.log1p(sum(own)))
    lines = [len(place.lines) for place in places]
    unreached = fmean([chance == 0 for chance in chances], lines)
    return 1, unreached, fmean(chances, lines), fmean(callers, lines), max(callers)


def _sample(
    project: CorpusEntry, history: list[Example], clones: Path, work: Path, model: str
) -> Sample:
    examples, strides = zip(*draw(history), strict=True)
    kept = work / f"{folder_name(project.name)}-further-inputs.json"
    if not kept.exists():
        pipeline = Pipeline(open_clone(clones, project.name, project.commit), Settings())
        commits = [each.commit for each in examples if len(each.rows)]
        kept.write_text(json.dumps(dict(read_inputs(pipeline, commits))))
    inputs, nothing = json.loads(kept.read_text()), [0] * len(Inputs._fields)
    return Sample(
        labels=np.array([each.defective for each in examples]),
        lines_added=np.array([each.lines_added for each in examples]),
        logits=score(network_of(load_model(model)), examples).logits,
        inputs=np.array([inputs[each.commit] if len(each.rows) else nothing for each in examples]),
        strides=np.array(strides),
    )


def _columns(sample: Sample, names: Sequence[str]) -> np.ndarray:
    """The control's, and then the named Inputs."""
    chosen = [Inputs._fields.index(name) for name in ("edits_functions", *names)]
    return np.column_stack([np.maximum(sample.logits, -100), sample.inputs[:, chosen]])


def regression(samples: Sequence[Sample], names: Sequence[str]) -> np.ndarray:
    """A weight for each of `_columns`, by Newton's method, beside an intercept for each sample.

    Drawing one clean commit in n multiplies the odds by n, which the offsets make up for.
    """
    owners = np.arange(len(samples)).repeat([len(each.labels) for each in samples])
    columns = np.vstack([_columns(each, names) for each in samples])
    has_logic = np.concatenate([np.isfinite(each.logits) for each in samples])
    rows = np.hstack([columns, np.eye(len(samples))[owners]])[has_logic]
    labels = np.concatenate([each.labels for each in samples])[has_logic]
    offsets = np.log(np.concatenate([each.strides for each in samples]))[has_logic]
    weights: np.ndarray = np.linalg.lstsq(rows, -offsets)[0]
    for _ in range(20):
        chances = expit(rows @ weights + offsets)
        curvature = rows.T * (chances * (1 - chances)) @ rows
        weights += np.linalg.lstsq(curvature, rows.T @ (labels - chances))[0]
    return weights[: columns.shape[1]]


def stacked(samples: list[Sample], names: Sequence[str]) -> list[dict[str, Estimate]]:
    """Each sample's figures, by weights that the others gave."""
    return [
        each.judged(_columns(each, names) @ regression(samples[:n] + samples[n + 1 :], names))
        for n, each in enumerate(samples)
    ]


def report(samples: list[Sample]) -> str:
    control = stacked(samples, ())
    rankings = {
        "Sort by lines added": [each.judged(each.lines_added) for each in samples],
        "The model": [each.judged(_columns(each, ())[:, 0]) for each in samples],
        "Control": control,
        **{f"With {group}": stacked(samples, names) for group, names in GROUPS.items()},
    }
    rows = []
    for title, figures in rankings.items():
        rows.append([title])
        for name in _MEASURES:
            gains = [a[name].minus(b[name]) for a, b in zip(figures, control, strict=True)]
            mean = side_by_side([fmean(each[name].value for each in figures)])
            rows[-1] += [mean, "" if figures is control else with_interval(*mean_lead(gains))]
    labels = np.concatenate([each.labels[np.isfinite(each.logits)] for each in samples])
    header = [cell for name in _MEASURES for cell in (name, "Gain on the control")]
    return table([f"{labels.sum():,} defective of {len(labels):,} commits read", *header], rows)


@click.command(help=__doc__)
@click.option("--clones", type=FOLDER, required=True, help="Those that it lacks are cloned.")
@click.option("--data", type=FOLDER, required=True, help="Holds apachejit/{labels,fixes}.csv.")
@click.option("--work", type=FOLDER, default="build/mined", help="Keeps what was read.")
@click.option("--model", default="default")
def main(clones: Path, data: Path, work: Path, model: str) -> None:
    corpus = mine_all(projects("validation"), clones, data, work, jobs=2)
    print(report([_sample(*each, clones, work, model) for each in corpus.items()]))


if __name__ == "__main__":
    main()
