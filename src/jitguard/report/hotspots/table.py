"""Hotspots for a terminal. Subjects are cut to its width, but never a path: it is to be copied."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import TextIO

from rich.console import Console
from rich.text import Text

from jitguard.git.dates import day
from jitguard.hotspots.result import Fix, Hotspot, Hotspots, StandingFix
from jitguard.report import terminal
from jitguard.report.hotspots import phrases as words
from jitguard.report.phrases import name_of, next_steps
from jitguard.report.plain import visible

_LATEST = 2  # fixes shown under a file
_INDENT, _UNDER_THE_DATE = " " * 7, " " * 10
_NARROWEST = 20
_TREND_STYLES = {"rising": "red", "falling": "green"}


def write_table(found: Hotspots, top: int | None, stream: TextIO) -> None:
    console = terminal.console(stream)
    is_folder = found.standing is None
    blocks = []
    if found.standing:
        blocks.append([terminal.text(words.standing_summary(found))])
        blocks.append(list(_standing(found.standing, console.width)))
    elif is_folder and found.files:
        blocks.append([Text(words.summary(found))])
    for title, spots in ("File", found.files), ("Function", found.functions):
        if spots:
            blocks.append(list(_ranked(console, title, spots, top, is_folder)))
    for number, lines in enumerate(blocks):
        if number:
            console.print()
        console.print(*lines, sep="\n", soft_wrap=True)
    if found.files:
        console.print(f"\n{words.LEGEND}", style="dim")


def _ranked(
    console: Console, title: str, spots: Sequence[Hotspot], top: int | None, is_folder: bool
) -> Iterator[Text]:
    yield Text(f"Fixes  Last year  Trend    {title}", "bold")
    for spot in spots[:top]:
        row = Text(f"{len(spot.fixes):>5,}  {spot.last_year:>9,}  ")
        row.append(f"{spot.trend:<9}", _TREND_STYLES.get(spot.trend, ""))
        row.append(terminal.text(spot.function or spot.path, "cyan"))
        if spot.function and not is_folder:
            row.append(f"  line {spot.line}", "dim")
        yield row
        if is_folder and spot.function:
            yield terminal.text(f"{_INDENT}{spot.path}:{spot.line}", "dim")
        elif is_folder:
            for fix in spot.fixes[:_LATEST]:
                yield terminal.cut_to_width(Text(_INDENT) + _fix(fix), console)
    for line in words.beyond_top(len(spots), top):
        yield Text(_INDENT + line, "dim")


def _standing(fixes: list[StandingFix], width: int) -> Iterator[Text]:
    for fix in fixes:
        yield _fix(fix).append("  a security fix" if fix.is_security else "", "red")
        noun = "lines" if fix.lines[1:] else "line"
        yield Text(f"{_UNDER_THE_DATE}{noun} {words.lines_in_brief(fix.lines)}", "cyan")
        why = textwrap.wrap(visible(fix.why or ""), max(_NARROWEST, width - len(_UNDER_THE_DATE)))
        for line in (*why, *next_steps(fix)):
            yield terminal.text(_UNDER_THE_DATE + line)


def _fix(fix: Fix | StandingFix) -> Text:
    name, date = (name_of(fix.commit), "yellow"), (f"  {day(fix.time)}  ", "dim")
    return Text.assemble(name, date, terminal.text(fix.subject))
