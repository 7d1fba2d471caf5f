"""`python -m jitguard_train.studies.findings.stakes lost|ordinary`."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click

from jitguard.git.repository import Repository
from jitguard.stakes.at_stake import at_stake

from ... import arguments
from ...clones import open_clone
from .cases import pinned_commit
from .examiner import Examiner, newest, without_message


class Told(NamedTuple):
    """The earlier commits that are named of one change."""

    by_findings: set[str]
    by_stakes: set[str]


@click.group()
def main() -> None:
    """CLONES has a folder OWNER+NAME for each repository."""


@main.command()
@arguments.clones
@click.argument("files", nargs=-1, type=arguments.EXISTING_FILE)
def lost(clones: Path, files: tuple[Path, ...]) -> None:
    """How often lost work is named. A line of FILES has `repo`, `commit`, and `fixes` or `lost`."""
    click.echo("| Cases | Repository | Of | By a finding | By a finding or a stake |")
    click.echo("|---|---|--:|--:|--:|")
    for file in files:
        by_repository = defaultdict(list)
        for case in map(json.loads, file.read_text().splitlines()):
            by_repository[case["repo"]].append(case)
        total: Counter[str] = Counter()
        for name, cases in by_repository.items():
            with closing(open_clone(clones, name)) as repository:
                told = dict(_told(repository, [case["commit"] for case in cases]))
            counts = Counter(cases=len(cases))
            for case in cases:
                work = case.get("fixes") or case["lost"]
                findings, stakes = told.get(case["commit"], Told(set(), set()))  # unread is missed
                counts["found"] += not findings.isdisjoint(work)
                counts["told"] += not (findings | stakes).isdisjoint(work)
            total += counts
            _print_row(file.name, name, counts["cases"], counts["found"], counts["told"])
        _print_row(file.name, "All", total["cases"], total["found"], total["told"])


@main.command()
@arguments.clones
@click.argument("repositories", nargs=-1)
@click.option("--count", default=300, help="How many of each repository's newest commits.")
def ordinary(clones: Path, repositories: tuple[str, ...], count: int) -> None:
    """How many commits get a stake in a pre-commit hook, where no message can name the fix."""
    click.echo("| Repository | Commits | With a finding | With a stake |\n|---|--:|--:|--:|")
    everything: list[Told] = []
    for name in repositories:
        with closing(open_clone(clones, name, pinned_commit(name))) as repository:
            commits = newest(repository, count)
            told = [each for _, each in _told(repository, commits, with_messages=False)]
        everything += told
        _print_rates(name, told)
    _print_rates("All", everything)


def _told(
    repository: Repository, commits: Sequence[str], with_messages: bool = True
) -> Iterator[tuple[str, Told]]:
    examiner = Examiner(repository, commits)
    for commit, whole in examiner.inquiries(commits):
        inquiry = whole if with_messages else without_message(whole)
        findings = examiner.findings(inquiry)
        named = {each for finding in findings for each in finding.commits}
        yield commit, Told(named, {stake.commit for stake in at_stake(inquiry, findings)})


def _print_rates(name: str, told: list[Told]) -> None:
    found, staked = (sum(map(bool, column)) for column in zip(*told, strict=True))
    click.echo(f"| {name} | {len(told):,} | {found / len(told):.1%} | {staked / len(told):.1%} |")


def _print_row(file: str, name: str, cases: int, found: int, told: int) -> None:
    shares = (f"{count} ({count / cases:.0%})" for count in (found, told))
    click.echo(f"| {file} | {name} | {cases} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
