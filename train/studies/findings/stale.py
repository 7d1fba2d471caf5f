"""`python -m jitguard_train.studies.findings.stale CLONES WORK OWNER/NAME...`

Measures `overwrites-work` on stale copies of real files, on ordinary commits and on merges.
"""

import random
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click

from jitguard.findings import overwrites_work
from jitguard.findings.finding import Finding, Inquiry
from jitguard.git.change import Change
from jitguard.source.headers import has_generated_header
from jitguard.source.kinds import Kind, kind_of, why_left_out

from ... import arguments
from ...clones import open_clone
from ..counting import print_shares
from . import cases
from .examiner import Examiner, newest, without_message
from .workshop import Workshop

_AGES = range(3, 9)  # commits of the file since the copy was made
_NEW_LINES = [b"added_one = compute(first, second)", b"added_two = compute(third, fourth)"]


class StaleCopy(NamedTuple):
    commit: str
    path: str
    lost: list[str]


@click.command()
@arguments.clones
@click.argument("work", type=arguments.FOLDER)
@click.argument("repositories", nargs=-1, required=True)
@click.option("--copies", default=30, help="How many files of each repository to overwrite.")
@click.option("--ordinary", default=1000, help="How many of each repository's newest commits.")
@click.option("--merges", default=200, help="How many of each repository's newest merges.")
def main(
    clones: Path, work: Path, repositories: tuple[str, ...], copies: int, ordinary: int, merges: int
) -> None:
    """Print each miss and each finding on real history, to be read, and then the figures."""
    outcomes: list[tuple[str, bool]] = []
    for name in repositories:
        head = open_clone(clones, name, cases.pinned_commit(name)).head
        workshop = Workshop(cases.Project(name, str(head), "", ""), clones, work)
        with closing(workshop.repository):
            outcomes += _outcomes(workshop, copies, ordinary, merges)
    print_shares(outcomes)


def _outcomes(
    workshop: Workshop, copies: int, ordinary: int, merges: int
) -> Iterator[tuple[str, bool]]:
    name, repository = workshop.project.repository, workshop.repository
    stale = list(islice(_stale_copies(workshop), copies))
    commits = [copy.commit for copy in stale]
    examiner = Examiner(repository, [*repository.tips, *commits])

    def shown(inquiry: Inquiry) -> bool:
        for finding in (findings := _findings(inquiry)):
            click.echo(f"found {name} {inquiry.change.commit} {finding.message}")
        return bool(findings)

    found = {commit: _findings(inquiry) for commit, inquiry in examiner.inquiries(commits)}
    for copy in stale:
        named = {commit for finding in found.get(copy.commit, []) for commit in finding.commits}
        is_told = 2 * len(named.intersection(copy.lost)) > len(copy.lost)
        if not is_told:
            click.echo(f"missed {name} {copy.commit} {copy.path}: {len(named)} of {len(copy.lost)}")
        yield "Stale copies, with most of the lost commits named", is_told
    for _, inquiry in examiner.inquiries(newest(repository, ordinary)):
        unexplained = bool(_findings(without_message(inquiry)))
        yield "Ordinary commits", unexplained and shown(inquiry)
        yield "Ordinary commits, without a message", unexplained
    commits = newest(repository, merges, merges=True)
    clean = examiner.reader.merger.clean_among(commits)
    for merge in commits:
        change = None if merge in clean else examiner.reader.resolution_of(merge)
        yield "Merges", isinstance(change, Change) and shown(examiner.checker.inquiry(change))


def _findings(inquiry: Inquiry) -> list[Finding]:
    return list(overwrites_work.RULE.check(inquiry))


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
