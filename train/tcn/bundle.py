"""Rebuilds models/tcn: its weights, its test and its card."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import click
import numpy as np
from scipy.special import logit

from jitguard.classes.languages.registry import LANGUAGES
from jitguard.report.progress import track
from jitguard.report.retraining import Comparison

from .. import arguments
from ..markdown import table
from ..model_folder import check_destination
from . import options
from .cards import card, comparison_table, mean_of
from .dataset import Revisions
from .fitting import ClassRecipe, calibrate, fit, log_odds
from .forward import PAST, Scorer, baselines, compare, logistic, quality, split_by_time
from .network import Classifier
from .projects import TEST, TRAINING, VALIDATION, read_projects
from .saving import save
from .search import search

RECIPE = ClassRecipe(sparsity=0.0265, epochs=6, layers=7, activation="relu", batch=128, rate=0.0025)
_COMMAND = "python -m jitguard_train.tcn.bundle CLONES fixes.csv"
_ROLES = {"training": TRAINING, "validation": VALIDATION, "test": TEST}
_TO_BEAT = ("class size", "lines added", "logistic, all inputs")
_BODY = """\
## Data

The recipe was chosen on the validation projects. The saved network then learned from the training
and validation projects. The test projects took no part in either. `model.json` pins each commit.
ZooKeeper's fixes are the tracker-confirmed ones of ApacheJIT (Keshavarz and Nagappan, 2022). In the
other Java test projects, a fix is any commit whose message refers to an issue, which lets in some
new features. Everywhere else, fixes are found by the words of their messages.

{projects}

## Test

Cells are AUC / F1 / average precision on the last {later:.0%} of each test project's revisions,
in one run with seed {seed}. The logistic regressions read the last revision alone. The first two
learned from that project's earlier revisions, labelled only by the fixes made until then; the third
learned from the network's projects. Each method's threshold for F1 is its best on those earlier
revisions.

A language gets a probability only if the network beats class size, lines added and the regression
on all inputs there, in both mean AUC and mean average precision.

{tests}"""


def fit_across(recipe: ClassRecipe, projects: list[Revisions], seed: int) -> Classifier:
    """How often a project fixes is its habit, so its rate is given rather than learned."""
    pooled = Revisions.joined(projects)
    rates = np.repeat([one.inducing.mean() for one in projects], [len(one) for one in projects])
    offsets = logit(rates) - logit(pooled.inducing.mean())
    return fit(recipe, pooled, pooled.inducing, seed, offsets=offsets)


def choose(data: Mapping[str, Revisions], trials: int, seed: int) -> ClassRecipe:
    training, validation = ([data[p.name] for p in role] for role in (TRAINING, VALIDATION))

    def on_validation(recipe: ClassRecipe) -> float:
        scorer = partial(log_odds, fit_across(recipe, training, seed))
        return float(np.mean([quality(scorer, project) for project in validation]))

    return search(RECIPE, on_validation, trials, seed, track=track)


def bundle(data: Mapping[str, Revisions], recipe: ClassRecipe, folder: Path, seed: int) -> str:
    learned = [data[project.name] for project in (*TRAINING, *VALIDATION)]
    model, known = fit_across(recipe, learned, seed), Revisions.joined(learned)
    calibrate(model, known)
    network, pooled = partial(log_odds, model), logistic(known)
    results = {p.name: _forward(network, pooled, data[p.name]) for p in TEST}
    sections, languages = [], []
    for language in LANGUAGES:
        own = {p.name: results[p.name] for p in TEST if p.language is language}
        verdict = "The network passes."
        if unbeaten := _unbeaten(mean_of(own)):
            verdict = (
                f"The network does not beat {' or '.join(unbeaten)}, so rows get no probability."
            )
        else:
            languages.append(language.name)
        sections.append(f"### {language.title}\n\n{verdict}\n\n{comparison_table(own)}")
    tests = "\n\n".join(sections)
    body = _BODY.format(projects=_projects_table(data), later=1 - PAST, seed=seed, tests=tests)
    pinned = {role: {p.name: p.commit for p in projects} for role, projects in _ROLES.items()}
    facts = {"seed": seed, "projects": pinned, "test": results}
    save(folder, model, recipe, known, languages, facts, card(recipe, _COMMAND, body))
    return tests


def _forward(network: Scorer, pooled: Scorer, project: Revisions) -> Comparison:
    past, later = split_by_time(project, PAST)
    scorers = {"TCN": network, **baselines(past), "logistic, the TCN's projects": pooled}
    return compare(scorers, past, later)


def _unbeaten(means: Comparison) -> list[str]:
    return [
        f"{method} in mean {title}"
        for method in _TO_BEAT
        for measure, title in (("auc", "AUC"), ("average_precision", "average precision"))
        if means[method][measure] >= means["TCN"][measure]
    ]


def _projects_table(data: Mapping[str, Revisions]) -> str:
    rows = (
        [
            project.name,
            project.language.title,
            role,
            f"{len(data[project.name]):,}",
            f"{data[project.name].inducing.sum():,}",
        ]
        for role, projects in _ROLES.items()
        for project in projects
    )
    return table(["Project", "Language", "Role", "Revisions", "Later fixed"], rows)


@click.command()
@arguments.clones
@options.apachejit
@options.work
@click.option("--out", type=arguments.FOLDER, default="models/tcn", show_default=True)
@click.option("--trials", type=click.IntRange(1), help="Search for a better recipe first.")
@options.seed
def main(
    clones: Path, apachejit: Path, work: Path, out: Path, trials: int | None, seed: int
) -> None:
    """Train the bundled class model on CLONES. FIXES_CSV is ApacheJIT's list of fixes."""
    check_destination(out)
    data = read_projects((*TRAINING, *VALIDATION, *TEST), clones, apachejit, work, track)
    click.echo(bundle(data, choose(data, trials, seed) if trials else RECIPE, out, seed))


if __name__ == "__main__":
    main()
