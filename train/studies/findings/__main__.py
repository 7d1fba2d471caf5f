"""`python -m jitguard_train.studies.findings mine|measure|sample|peer`."""

import json
import random
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import click

from jitguard.findings.finding import Finding

from ... import arguments
from ...clones import folder_name
from ..counting import print_shares
from . import cases, measuring, mining
from .measuring import ORDINARY, Outcome
from .peer import beside_blot
from .workshop import Workshop

_WORK = click.argument("work", type=arguments.FOLDER)
_ROLE = click.option("--role", type=arguments.SPLIT, default="tuning")


@click.group()
def main() -> None:
    """CLONES holds the repositories, and WORK all that the study writes."""


@main.command()
@arguments.clones
@_WORK
@_ROLE
def mine(clones: Path, work: Path, role: str) -> None:
    """Write undone.jsonl and lost.jsonl into WORK/ROLE."""
    workshops = [Workshop(project, clones, work) for project in cases.projects(role)]
    (work / role).mkdir(exist_ok=True)
    undone = (case for each in workshops for case in mining.undone_fixes(each))
    cases.write(work / role / "undone.jsonl", undone)
    lost = (case for each in workshops for case in mining.lost_fixes(each))
    cases.write(work / role / "lost.jsonl", lost)


@main.command()
@arguments.clones
@_WORK
@_ROLE
@click.option(
    "--cases", "folder", type=arguments.FOLDER, help="Cases from here, not from WORK/ROLE."
)
@click.option("--ordinary", default=1500, help="How many of each repository's newest commits.")
@click.option("--jobs", default=1)
def measure(
    clones: Path, work: Path, role: str, folder: Path | None, ordinary: int, jobs: int
) -> None:
    """Print the figures. WORK keeps each repository's outcomes, so an interrupted run goes on."""
    job = partial(_measure, clones, work, folder or work / role, ordinary)
    with ProcessPoolExecutor(jobs) as pool:
        list(pool.map(job, cases.projects(role)))
    _print_figures(_read(work, role))


@main.command()
@_WORK
@_ROLE
@click.option("--size", default=60)
def sample(work: Path, role: str, size: int) -> None:
    """Print findings on ordinary commits to be judged: each commit's first, drawn at random."""
    found = [each for each in _read(work, role) if each.kind == ORDINARY and each.counts]
    for outcome in random.Random(0).sample(found, min(size, len(found))):
        finding = outcome.findings[0]
        place = f"{finding.path}:{finding.line}"
        click.echo(
            f"{outcome.repository} {outcome.commit} {finding.rule} {place} {finding.message}"
        )


@main.command()
@arguments.clones
@_WORK
@click.argument("blot")
@click.argument("repositories", nargs=-1)
@_ROLE
@click.option(
    "--each", default=15, help="Commits of each kind; of ordinary ones, three times that."
)
def peer(
    clones: Path, work: Path, blot: str, repositories: tuple[str, ...], role: str, each: int
) -> None:
    """Run the command BLOT on a sample of what `measure` wrote, and print both tools' figures."""
    outcomes = _read(work, role)
    workshops = [
        Workshop(p, clones, work) for p in cases.projects(role) if p.repository in repositories
    ]
    _print_figures([o for shop in workshops for o in beside_blot(shop, blot, outcomes, each)])


def _outcomes_file(work: Path, project: cases.Project) -> Path:
    return work / f"{folder_name(project.repository)}.jsonl"


def _read(work: Path, role: str) -> list[Outcome]:
    files = (_outcomes_file(work, project) for project in cases.projects(role))
    rows = (json.loads(line) for file in files for line in file.read_text().splitlines())
    return [Outcome(*row)._replace(findings=[Finding(*each) for each in row[-1]]) for row in rows]


def _measure(clones: Path, work: Path, folder: Path, ordinary: int, project: cases.Project) -> None:
    if _outcomes_file(work, project).exists():
        return
    workshop, name = Workshop(project, clones, work), project.repository
    undone = [case for case in cases.read_undone(folder) if case.repo == name]
    lost = [case for case in cases.read_lost(folder) if case.repo == name]
    outcomes = chain(
        measuring.undone_outcomes(workshop, undone),
        measuring.lost_outcomes(workshop, lost),
        measuring.ordinary_outcomes(workshop, ordinary),
    )
    _outcomes_file(work, project).write_text("".join(json.dumps(each) + "\n" for each in outcomes))


def _print_figures(outcomes: list[Outcome]) -> None:
    rows = [(each.kind, each.counts) for each in outcomes]
    for each in outcomes:
        if each.kind == ORDINARY:
            rules = {finding.rule for finding in each.findings}
            rows += [(f"{ORDINARY}, {rule.name}", rule.name in rules) for rule in measuring.RULES]
            rows.append((f"{ORDINARY} of {each.repository}", each.counts))
    print_shares(rows)


if __name__ == "__main__":
    main()
