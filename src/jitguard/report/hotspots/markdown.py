"""Hotspots as Markdown. Repository text goes into code spans."""

from typing import TextIO

from jitguard.git.dates import day
from jitguard.hotspots.result import Fix, Hotspot, Hotspots, StandingFix
from jitguard.report import markdown
from jitguard.report.hotspots import phrases as words
from jitguard.report.markdown import code, code_in_cell, subject_in_cell
from jitguard.report.phrases import name_of

_FIGURES = "Fixes", "Last year"


def write_markdown(found: Hotspots, top: int | None, stream: TextIO) -> None:
    place = words.place_of(found)
    blocks = [f"### jitguard: hotspots of {code(place)}" if place else "### jitguard: hotspots"]
    if found.standing:
        table = markdown.table(("Lines", "Fix", "Why", "Tests"), (), map(_kept, found.standing))
        blocks += markdown.prose(words.summary(found)), table
    elif found.standing is None and found.files:
        blocks.append(words.summary(found))
    for title, spots in ("File", found.files), ("Function", found.functions):
        if spots:
            headings = title, *_FIGURES, "Trend", "Latest fix"
            blocks.append(markdown.table(headings, _FIGURES, map(_cells, spots[:top])))
    blocks += markdown.notes([*found.notes, *words.why_empty(found)])
    if found.files:
        blocks.append(markdown.small_print(words.LEGEND))
    markdown.write_blocks(blocks, stream)


def _kept(fix: StandingFix) -> tuple[str, ...]:
    tests = ", ".join(map(code_in_cell, fix.tests))
    return words.lines_in_brief(fix.lines), _fix(fix), code_in_cell(fix.why or ""), tests


def _cells(spot: Hotspot) -> tuple[str, ...]:
    name = code_in_cell(spot.path)
    if spot.function:
        name = f"{code_in_cell(spot.function)} in {code_in_cell(f'{spot.path}:{spot.line}')}"
    return name, f"{len(spot.fixes):,}", f"{spot.last_year:,}", spot.trend, _fix(spot.fixes[0])


def _fix(fix: Fix | StandingFix) -> str:
    return f"{name_of(fix.commit)} {subject_in_cell(fix.subject)} ({day(fix.time)})"
