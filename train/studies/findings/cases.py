"""The pinned repositories, and the cases that are mined from them."""

import csv
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_MANIFEST = Path(__file__).with_name("repositories.csv")


class Project(NamedTuple):
    repository: str
    commit: str
    language: str
    role: str  # tuning or test


class Undone(NamedTuple):
    """A small fix whose patch to `paths` can still be reversed at `base`."""

    repo: str
    base: str
    fix: str
    paths: list[str]


class Lost(NamedTuple):
    """`commit` removed a line of one of `fixes`. `restored_by` put it back, and blames `commit`."""

    repo: str
    commit: str
    fixes: list[str]
    restored_by: str


def projects(role: str | None = None) -> list[Project]:
    with _MANIFEST.open(newline="") as file:
        return [Project(**row) for row in csv.DictReader(file) if role in (None, row["role"])]


def pinned_commit(repository: str) -> str | None:
    return next((each.commit for each in projects() if each.repository == repository), None)


def read_undone(folder: Path) -> list[Undone]:
    return [Undone(**json.loads(line)) for line in _lines(folder / "undone.jsonl")]


def read_lost(folder: Path) -> list[Lost]:
    return [Lost(**json.loads(line)) for line in _lines(folder / "lost.jsonl")]


def write(path: Path, cases: Iterable[Undone | Lost]) -> None:
    path.write_text("".join(json.dumps(case._asdict()) + "\n" for case in cases))


def _lines(path: Path) -> list[str]:
    return path.read_text().splitlines()
