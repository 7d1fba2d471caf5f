"""The tables of docs/methods/papers.md."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from jitguard.assess.pipeline import Pipeline
from jitguard.classes.languages.registry import LANGUAGES
from jitguard.classes.metrics import NAMES
from jitguard.report.progress import track
from jitguard.report.retraining import Comparison

from .. import arguments
from ..clones import open_clone
from ..markdown import table
from . import beside, options, paper
from .cards import comparison_table
from .dataset import Revisions
from .fitting import log_odds
from .forward import PAST, baselines, compare, split_by_time
from .projects import PAPERS, TEST, read_projects
from .retrain import gently, tuned
from .saving import load_bundled

PUBLISHED = {  # the paper's Table 4: accuracy, F1, seconds of training
    "apache/logging-log4j1": (0.996, 0.81, 10_276),
    "jboss-javassist/javassist": (0.822, 0.72, 2_792),
    "junit-team/junit4": (0.916, 0.65, 4_534),
    "apache/zookeeper": (0.997, 0.87, 6_160),
}
_CHOSEN = ("layers", "activation", "optimizer", "batch", "epochs")


def papers_tables(data: dict[str, Revisions], trials: int, seed: int) -> str:
    runs = {
        name: paper.reproduce(revisions, trials, seed, track) for name, revisions in data.items()
    }
    results = {
        name: {"published": dict(zip(("accuracy", "f1"), PUBLISHED[name], strict=False))}
        | run.results
        for name, run in runs.items()
    }
    rows = (
        [
            name,
            f"{len(data[name]):,}",
            f"{data[name].faulty.mean():.0%}",
            *(str(getattr(run.recipe, choice)) for choice in _CHOSEN),
            f"{run.recipe.rate:.2g}",
            f"{run.recipe.build().weights:,}",
            f"{run.seconds:.1f}",
            f"{PUBLISHED[name][2]:,}",
        ]
        for name, run in runs.items()
    )
    header = ["", "revisions", "faulty", *_CHOSEN, "rate", "weights", "seconds", "published"]
    return f"Accuracy / F1\n\n{comparison_table(results)}\n\n{table(header, rows)}"


def forward_tables(data: dict[str, Revisions], trials: int, seed: int) -> str:
    bundled, recipe = load_bundled()
    afresh = replace(recipe, batch=64, epochs=5)
    starts = {
        "TCN, retrained": (gently(recipe), bundled),
        "TCN, from scratch": (afresh, None),
        "TCN, from scratch, 34 metrics": (replace(afresh, inputs=len(NAMES)), None),
    }
    results: dict[str, Comparison] = {}
    rows = []
    for name, revisions in data.items():
        past, later = parts = split_by_time(revisions, PAST)
        models = {"TCN, bundled": bundled} | {
            method: tuned(variant, past, start, trials, seed, track)[0]
            for method, (variant, start) in starts.items()
        }
        scorers = {method: partial(log_odds, model) for method, model in models.items()}
        results[name] = compare(scorers | baselines(past), past, later)
        rows.append([name, *(f"{part.inducing.sum()} of {len(part):,}" for part in parts)])
    counts = table(["Later fixed", "past", "test"], rows)
    return f"AUC / F1 / average precision\n\n{comparison_table(results)}\n\n{counts}"


def beside_tables(data: dict[str, Revisions], clones: Path) -> str:
    network, _ = load_bundled()
    tables = []
    for language in LANGUAGES:
        results = {
            project.name: beside.compare(
                Pipeline(open_clone(clones, project.name, project.commit), project.settings),
                network,
                split_by_time(data[project.name], PAST)[1],
            )
            for project in TEST
            if project.language is language
        }
        tables.append(comparison_table(results))
    return "\n\n".join(["AUC / average precision", *tables])


@click.command()
@click.argument("protocol", type=click.Choice(["paper", "forward", "beside"]))
@arguments.clones
@options.apachejit
@options.work
@options.trials
@options.seed
def main(protocol: str, clones: Path, apachejit: Path, work: Path, trials: int, seed: int) -> None:
    """Run a protocol on the clones in CLONES. FIXES_CSV is ApacheJIT's list of fixes."""
    data = read_projects(TEST if protocol == "beside" else PAPERS, clones, apachejit, work, track)
    if protocol == "beside":
        click.echo(beside_tables(data, clones))
    elif protocol == "paper":
        click.echo(papers_tables(data, trials, seed))
    else:
        click.echo(forward_tables(data, trials, seed))


if __name__ == "__main__":
    main()
