"""`python -m jitguard_train.studies.agreement DATA CLONES`: our labels beside ApacheJIT's."""

import csv
from collections.abc import Iterator, Set
from pathlib import Path

import click

from jitguard.git.repository import Repository
from jitguard.labels.fixes import find_fixes
from jitguard.labels.log import Log
from jitguard.labels.szz import label
from jitguard.report.progress import track
from jitguard.settings import Settings
from jitguard.source.kinds import Kind, kind_of

from .. import arguments
from ..clones import open_clone
from .counting import changed_files, precision_recall_f1

PROJECTS = {
    "apache/zookeeper": "53a78e36f99602162643303ab330377fc383b41f",
    "apache/kafka": "1eb7644349cb07139d6a3c1ad1986979647cac99",
}


def compare(name: str, repository: Repository, data: Path) -> Iterator[str]:
    """Rows of a Markdown table."""
    history, settings = Log(repository), Settings()
    listed = set(find_fixes(repository, settings, [data / "fixes.csv"]))
    with (data / "labels.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["project"] == name]
    labelled = {row["commit_id"] for row in rows} & history.position.keys()
    buggy = {row["commit_id"] for row in rows if row["buggy"] == "1"} & labelled
    times = [history[fix].time for fix in listed]
    start, end = min(times), max(times)
    period = {each.id for each in history if not each.is_merge and start <= each.time <= end}
    sizes = {
        commit: sum(file.lines_added for file in files if kind_of(file.path) is Kind.CODE)
        for commit, files in changed_files(repository, [c.id for c in history if c.id in labelled])
    }
    found = set(find_fixes(repository, settings)) & period

    def largest(commits: Set[str], count: int) -> set[str]:
        return set(sorted(commits, key=lambda each: (-sizes[each], each))[:count])

    answers = label(repository, settings, listed | found, track=track)
    yield _heading(f"{name}: defective, {len(buggy):,} of {len(labelled):,} commits")
    for source, fixes in {"listed fixes": listed, "fixes by message": found}.items():
        own = [fix for fix in answers if fix.commit in fixes]
        for method, guessed in {
            "inducing": {commit for fix in own for commit in fix.inducing} & labelled,
            "candidates": {each.commit for fix in own for each in fix.candidates} & labelled,
        }.items():
            yield _row(f"{source}, {method}", guessed, buggy)
            yield _row("as many, by lines added", largest(labelled, len(guessed)), buggy)


def _heading(title: str) -> str:
    return f"\n| {title} | Precision | Recall | F1 |\n|---|---|---|---|"


def _row(method: str, guessed: Set[str], truth: Set[str]) -> str:
    figures = precision_recall_f1(len(guessed & truth), len(guessed), len(truth))
    return f"| {method} | {' | '.join(f'{figure:.2f}' for figure in figures)} |"


@click.command()
@arguments.data
@arguments.clones
def main(data: Path, clones: Path) -> None:
    """DATA holds apachejit/fixes.csv and labels.csv. Absent repositories are cloned."""
    for name, commit in PROJECTS.items():
        print(*compare(name, open_clone(clones, name, commit), data / "apachejit"), sep="\n")


if __name__ == "__main__":
    main()
