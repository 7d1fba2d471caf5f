"""A row for each class: its risk, the course of its complexity, and what happened to it."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TextIO

from jitguard.classes.facts import MODULE
from jitguard.classes.result import ClassRisk, riskiest_first
from jitguard.report.plain import visible
from jitguard.report.terminal import Screen, width_of
from jitguard.wording import counted, percent

MOST_ROWS = 10
_BARS, _PLAIN_BARS = "▁▂▃▄▅▆▇█", "_.-=*#"
_FUNCTIONS = " (functions)"
_BESIDE_THE_NAME = 26  # the indent, the risk, the gaps and 16 bars


def write_classes(rows: Sequence[ClassRisk], stream: TextIO) -> None:
    """Rows of several commits become one table, with each class at its riskiest."""
    rising = sorted(rows, key=riskiest_first, reverse=True)
    distinct = sorted({(row.path, row.name): row for row in rising}.values(), key=riskiest_first)
    screen = Screen(stream)
    screen.show(class_lines(screen, distinct))


def class_lines(
    screen: Screen, rows: Sequence[ClassRisk], most: int | None = MOST_ROWS
) -> Iterator[str]:
    names = [
        _fitted(name, screen.width - _BESIDE_THE_NAME) for name in _distinct_titles(rows[:most])
    ]
    column = max(map(width_of, ["Class", *names]))
    has_risks = any(row.probability is not None for row in rows)

    def line(name: str, risk: str, complexity: str) -> str:
        padding = " " * (column - width_of(name))
        return f"  {name}{padding}  {f'{risk:>4}  ' if has_risks else ''}{complexity}"

    yield line("Class", "Risk", "Complexity")
    for name, row in zip(names, rows, strict=False):
        risk = "-" if row.probability is None else percent(row.probability)
        yield line(name, risk, sparkline(screen, row.complexity))
        yield from screen.wrapped(row.summary, indent=4)
    if hidden := len(rows) - len(names):
        yield f"  and {counted(hidden, 'more class', 'more classes')}"


def title(name: str, path: str) -> str:
    """Without its package, but a nested class keeps its outer one."""
    if name.endswith(MODULE):
        folder, file = posixpath.split(path)
        if file.startswith("__"):
            file = posixpath.join(posixpath.basename(folder), file)
        return visible(file + _FUNCTIONS)
    parts = name.split(".")
    capitals = (number for number, part in enumerate(parts) if part.lstrip("_")[:1].isupper())
    return visible(".".join(parts[next(capitals, -1) :]))


def sparkline(screen: Screen, values: Sequence[float]) -> str:
    """From zero up, so that a small move looks small."""
    bars = _PLAIN_BARS if screen.is_ascii else _BARS
    return "".join(bars[round(value / max(*values, 1) * (len(bars) - 1))] for value in values)


def _distinct_titles(rows: Sequence[ClassRisk]) -> list[str]:
    """Namesakes are preceded by the last part of their paths in which they differ."""
    titles = [title(row.name, row.path) for row in rows]
    paths = defaultdict(set)
    for name, row in zip(titles, rows, strict=True):
        paths[name].add(row.path)
    return [
        f"{visible(_telling_part(row.path, paths[name]))}: {name}" if len(paths[name]) > 1 else name
        for name, row in zip(titles, rows, strict=True)
    ]


def _telling_part(path: str, among: set[str]) -> str:
    others = {part for other in among - {path} for part in other.split("/")}
    return next((part for part in reversed(path.split("/")) if part not in others), path)


def _fitted(name: str, width: int) -> str:
    if width_of(name) > width:
        name = name.removesuffix(_FUNCTIONS)
    if width_of(name) <= width:
        return name
    ends = (f"...{name[-letters:]}" for letters in range(width, 0, -1))
    return next(end for end in ends if width_of(end) <= width)
