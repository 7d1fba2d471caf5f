"""The words that every format of hotspots shares."""

from collections.abc import Iterator
from itertools import groupby

from jitguard.git.dates import day
from jitguard.hotspots.result import Hotspot, Hotspots
from jitguard.wording import counted

LEGEND = "Fixes span two years. The trend compares the last year with the one before."
_MOST_RUNS = 6


def summary(found: Hotspots) -> str:
    """Empty where `why_empty` speaks."""
    if found.standing is None and found.files:
        fixes, files = _fixes(len(found.fixes)), counted(len(found.files), "file")
        return f"{fixes} changed {files} in the two years to {day(found.time)}."
    if not found.standing:
        return ""
    fixes = _fixes(len(found.standing))
    if found.line is not None and found.line == found.end and not found.function:
        return f"Line {found.line} holds the work of {fixes}."
    return f"Lines of {fixes} still stand in {_part(found) if found.line else 'this file'}."


def place_of(found: Hotspots) -> str:
    """As it is asked for."""
    lines = f"{found.line}-{found.end}" if found.line != found.end else found.line
    return f"{found.path}:{found.function or lines}" if found.line else found.path


def _part(found: Hotspots) -> str:
    lines = f"line {found.line}" if found.line == found.end else f"lines {found.line}-{found.end}"
    return f"{found.function}, {lines}" if found.function else lines


def why_empty(found: Hotspots) -> Iterator[str]:
    """One line, if there is no answer to what was asked."""
    if found.standing == [] and found.line is not None:
        verb = "wrote" if found.line == found.end and not found.function else "stands in"
        yield f"no fix {verb} {_part(found)} of '{found.path}'"
    elif found.standing == []:
        yield f"no fix wrote any of the present lines of '{found.path}'"
    elif found.standing is None and not found.files and found.path:
        yield (
            f"found no fix in '{found.path}' in the two years to {day(found.time)}; "
            "tests, docs, data, package manifests and generated or vendored files are not counted"
        )
    elif found.standing is None and not found.files:
        yield (
            f"found no fix to the product's files in the two years to {day(found.time)}; "
            "if messages do not say which commits are fixes, use --fixes or the setting fix-pattern"
        )


def record_of(spot: Hotspot) -> str:
    fixes = _fixes(len(spot.fixes))
    return f"{fixes} in two years, {spot.last_year:,} in the last ({spot.trend})"


def runs_of(lines: list[int]) -> list[list[int]]:
    """Of consecutive numbers."""
    groups = groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
    return [[line for _, line in group] for _, group in groups]


def lines_in_brief(lines: list[int]) -> str:
    """Such as "3-5, 9"."""
    runs = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs_of(lines)]
    others = len(runs[_MOST_RUNS:])
    return ", ".join(runs[:_MOST_RUNS]) + (f" and {others:,} more" if others else "")


def beyond_top(count: int, top: int | None) -> Iterator[str]:
    """One line, if `top` leaves out some of `count` rows."""
    if top and count > top:
        yield f"and {count - top:,} more: see --top"


def _fixes(count: int) -> str:
    return counted(count, "fix", "fixes")
