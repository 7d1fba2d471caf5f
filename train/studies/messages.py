"""`python -m jitguard_train.studies.messages DATA CLONES`: how well messages tell the fixes."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from jitguard.history.fix_messages import is_fix
from jitguard.labels.log import Commit, Log

from .. import arguments
from ..clones import open_clone
from .counting import changed_files, precision_recall_f1


class Project(NamedTuple):
    name: str
    commit: str
    split: str
    truth: str  # "tracker" for ApacheJIT's links to Jira, "type" for Conventional Commits


class Sample(NamedTuple):
    message: str
    is_fix: bool
    lines_added: int


PROJECTS = [
    Project("apache/flink", "195298aea327b3f98d9852121f0f146368696300", "tuning", "tracker"),
    Project("apache/hbase", "47b4ab7b9732b790b2b471c489f670093e64ad2c", "tuning", "tracker"),
    Project("apache/hadoop-hdfs", "b2d2a3262c587638db04c2991d48656b3d06275c", "tuning", "tracker"),
    Project("vuejs/core", "e2bede96134f757aad5c5b33ac9be055022dbfc8", "tuning", "type"),
    Project("vitejs/vite", "a98c8d95d552c6fa98ab66fb810f5b39ad5abf49", "tuning", "type"),
    Project("starship/starship", "6f33dcec91b758ccbae4ed850eaa6feabff798f9", "tuning", "type"),
    Project("apache/zookeeper", "53a78e36f99602162643303ab330377fc383b41f", "test", "tracker"),
    Project("apache/kafka", "1eb7644349cb07139d6a3c1ad1986979647cac99", "test", "tracker"),
    Project("apache/zeppelin", "904e9136d95377d3a04deba531250719ccf1483c", "test", "tracker"),
    Project("nuxt/nuxt", "4e0099839c3ea0483e6dc639e4be6d9bdffc3e56", "test", "type"),
    Project("argoproj/argo-workflows", "f016ad89eb269d282aec06dc491c29f396a38df4", "test", "type"),
    Project(
        "electron-userland/electron-builder",
        "8e95ad0e00c866c8389ae295ac802ebd9954d2ca",
        "test",
        "type",
    ),
]
_NEWEST = 3000  # commits of each project
_KEYWORD = re.compile(r"\b(fix|bug|defect)", re.IGNORECASE)
# A squashed pull request repeats the types of its commits in the body.
_TYPE = re.compile(
    r"^[* -]*(fix|feat|chore|docs|test|refactor|perf|style|build|ci)(?:\(([^)\n]*)\))?!?: *",
    re.IGNORECASE | re.MULTILINE,
)


def samples(project: Project, data: Path, clones: Path) -> list[Sample]:
    repository = open_clone(clones, project.name, project.commit)
    commits = [commit for commit in Log(repository) if not commit.is_merge]
    if project.truth == "tracker":
        judged = list(_by_tracker(commits, data))[:_NEWEST]
    else:
        judged = list(_by_type(commits))[:_NEWEST]
    sizes = {
        commit: sum(file.lines_added for file in files)
        for commit, files in changed_files(repository, [commit.id for commit, _ in judged])
    }
    return [Sample(commit.message, truth, sizes[commit.id]) for commit, truth in judged]


def _by_tracker(commits: list[Commit], data: Path) -> Iterator[tuple[Commit, bool]]:
    """The commits of the period with the middle 90% of the listed fixes: the list has strays."""
    with (data / "apachejit" / "fixes.csv").open(newline="") as file:
        listed = {row["commit_id"] for row in csv.DictReader(file)}
    times = sorted(commit.time for commit in commits if commit.id in listed)
    start, end = times[len(times) // 20], times[-len(times) // 20]
    return ((each, each.id in listed) for each in commits if start <= each.time <= end)


def _by_type(commits: list[Commit]) -> Iterator[tuple[Commit, bool]]:
    """The commits that state a type, with "fix(cart): round once" cut to "cart: round once"."""
    for commit in commits:
        if stated := _TYPE.match(commit.message):
            hidden = _TYPE.sub(lambda match: f"{match[2]}: " if match[2] else "", commit.message)
            yield commit._replace(message=hidden), stated[1].lower() == "fix"


def row(name: str, commits: Sequence[Sample]) -> str:
    fixes = sum(each.is_fix for each in commits)
    found = [each for each in commits if is_fix(each.message)]
    by_keyword = [each for each in commits if _KEYWORD.search(each.message)]
    largest = sorted(commits, key=lambda each: -each.lines_added)[: len(found)]
    cells = [name, f"{fixes:,} / {len(commits):,}"]
    for guessed in found, by_keyword, largest:
        figures = precision_recall_f1(sum(each.is_fix for each in guessed), len(guessed), fixes)
        cells.append(" / ".join(f"{figure:.2f}".removeprefix("0") for figure in figures))
    return f"| {' | '.join(cells)} |"


@click.command()
@arguments.data
@arguments.clones
@click.option("--split", type=arguments.SPLIT, default="test")
def main(data: Path, clones: Path, split: str) -> None:
    """DATA holds apachejit/fixes.csv. Repositories absent from CLONES are cloned."""
    print("| Precision / recall / F1 | Fixes / commits | jitguard | Keywords | Lines added |")
    print("|---|---|---|---|---|")
    for project in PROJECTS:
        if project.split == split:
            print(row(f"{project.name}, by {project.truth}", samples(project, data, clones)))


if __name__ == "__main__":
    main()
