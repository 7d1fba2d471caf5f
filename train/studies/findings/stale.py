"""`python -m jitguard_train.studies.findings.stale CLONES WORK OWNER/NAME...`

Measures `overwrites-work` on stale copies of real files, on ordinary commits and on merges.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click

from jitguard.budget import UNLIMITED
from jitguard.findings import overwrites_work
from jitguard.findings.checker import Checker
from jitguard.findings.finding import Finding
from jitguard.git.change import Change, Skipped
from jitguard.history.past import History
from jitguard.settings import Settings
from jitguard.source.headers import has_generated_header
from jitguard.source.kinds import Kind, kind_of, why_left_out
from jitguard.source.reader import ChangeReader

from ...clones import open_clone
from . import cases
from .workshop import Workshop

_FOLDER = click.Path(file_okay=False, path_type=Path)
_AGES = range(3, 9)  # commits of the file since the copy was made
_NEW_LINES = [b"added_one = compute(first, second)", b"added_two = compute(third, fourth)"]


class StaleCopy(NamedTuple):
    commit: str
    path: str
    lost: list[str]


@click.command()
@click.argument("clones", type=_FOLDER)
@click.argument("work", type=_FOLDER)
@click.argument("repositories", nargs=-1, required=True)
@click.option("--copies", default=30, help="How many files of each repository to overwrite.")
@click.option("--ordinary", default=1000, help="How many of each repository's newest commits.")
@click.option("--merges", default=200, help="How many of each repository's newest merges.")
def main(
    clones: Path, work: Path, repositories: tuple[str, ...], copies: int, ordinary: int, merges: int
) -> None:
    """Print each miss and each finding on real history, to be read, and then the figures."""
    pinned = {each.repository: each for role in ("tuning", "test") for each in cases.projects(role)}
    found, total = Counter[str](), Counter[str]()
    for name in repositories:
        project = pinned.get(name) or _at_head(name, clones)
        for kind, counts in _outcomes(Workshop(project, clones, work), copies, ordinary, merges):
            found[kind] += counts
            total[kind] += 1
    click.echo("| Changes | Found | Of | Share |\n|---|--:|--:|--:|")
    for kind, count in total.items():
        click.echo(f"| {kind} | {found[kind]:,} | {count:,} | {found[kind] / count:.1%} |")


def _at_head(name: str, clones: Path) -> cases.Project:
    head = str(open_clone(clones, name).head)
    return cases.Project(name, head, "", "")


def _outcomes(
    workshop: Workshop, copies: int, ordinary: int, merges: int
) -> Iterator[tuple[str, bool]]:
    name, repository, settings = workshop.project.repository, workshop.repository, Settings()
    stale = list(islice(_stale_copies(workshop), copies))
    reader = ChangeReader(repository, settings)
    history = History(repository, settings, [*repository.tips, *(each.commit for each in stale)])
    checker = Checker(reader, history, UNLIMITED)

    def findings_in(change: Change | Skipped) -> list[Finding]:
        if isinstance(change, Skipped):
            return []
        return list(overwrites_work.RULE.check(checker.inquiry(change)))

    def shown(change: Change | Skipped) -> bool:
        for finding in (findings := findings_in(change)):
            click.echo(f"found {name} {change.commit} {finding.message}")
        return bool(findings)

    for copy, change in zip(stale, reader.commits([each.commit for each in stale]), strict=True):
        named = {commit for finding in findings_in(change) for commit in finding.commits}
        is_told = 2 * len(named.intersection(copy.lost)) > len(copy.lost)
        if not is_told:
            click.echo(f"missed {name} {copy.commit} {copy.path}: {len(named)} of {len(copy.lost)}")
        yield "Stale copies, with most of the lost commits named", is_told
    commits = repository.text("rev-list", "--no-merges", f"-{ordinary}", "HEAD").split()
    for change in reader.commits(commits):
        unexplained = isinstance(change, Change) and findings_in(replace(change, message=None))
        yield "Ordinary commits", bool(unexplained) and shown(change)
        yield "Ordinary commits, without a message", bool(unexplained)
    commits = repository.text("rev-list", "--merges", f"-{merges}", "HEAD").split()
    clean = reader.merger.clean_among(commits)
    for merge in commits:
        yield "Merges", merge not in clean and shown(reader.resolution_of(merge))
    repository.close()


def _stale_copies(workshop: Workshop) -> Iterator[StaleCopy]:
    """Random files of code, each as the main line had it some of its commits ago, and edited."""
    repository, head = workshop.repository, workshop.project.commit
    paths = repository.text("ls-tree", "-rz", "--name-only", head).split("\0")[:-1]
    paths = [path for path in paths if kind_of(path) is Kind.CODE and not why_left_out(path)]
    chance = random.Random(0)
    for path in chance.sample(paths, len(paths)):
        age = chance.choice(_AGES)
        steps = repository.text("rev-list", "--first-parent", f"-{age + 1}", head, "--", path)
        then = steps.split()[age:]
        content = repository.blob(f"{then[0]}:{path}") if then else None
        if content and not has_generated_header(content):
            since = repository.text("rev-list", "--no-merges", f"{then[0]}..{head}", "--", path)
            if len(since.split()) in _AGES:
                workshop.start_from(head)
                workshop.stage(path, _edited(content, chance))
                yield StaleCopy(workshop.commit(head), path, since.split())


def _edited(content: bytes, chance: random.Random) -> bytes:
    """One line gets another word, and two new ones go in elsewhere."""
    lines = content.split(b"\n")
    number = chance.randrange(len(lines))
    lines[number] = re.sub(rb"\w+", b"edited", lines[number], count=1)
    number = chance.randrange(len(lines))
    return b"\n".join([*lines[:number], *_NEW_LINES, *lines[number:]])


if __name__ == "__main__":
    main()
