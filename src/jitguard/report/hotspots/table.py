"""Hotspots for a terminal. Subjects are cut to its width, but never a path: it is to be copied."""

from collections.abc import Iterator, Sequence
from typing import TextIO

from jitguard.git.dates import day
from jitguard.hotspots.result import Fix, Hotspot, Hotspots, StandingFix
from jitguard.report.hotspots import phrases as words
from jitguard.report.phrases import next_steps, place_of
from jitguard.report.terminal import Screen, apart
from jitguard.wording import short_id

_LATEST = 2  # fixes shown under a file
_INDENT, _UNDER_THE_DATE = " " * 7, " " * 9
_TREND_STYLES = {"rising": "red", "falling": "green"}


def write_table(found: Hotspots, top: int | None, stream: TextIO) -> None:
    screen, is_folder = Screen(stream), found.standing is None
    lines = apart(
        screen.wrapped(words.summary(found)),
        _standing(screen, found.standing or []),
        _ranked(screen, "File", found.files, top, is_folder),
        _ranked(screen, "Function", found.functions, top, is_folder),
        screen.wrapped(words.LEGEND, "dim") if found.files else [],
    )
    screen.show(lines)


def _ranked(
    screen: Screen, title: str, spots: Sequence[Hotspot], top: int | None, is_folder: bool
) -> Iterator[str]:
    if spots:
        yield screen.paint(f"Fixes  Last year  Trend    {title}", "bold")
    for spot in spots[:top]:
        trend = screen.paint(f"{spot.trend:<9}", _TREND_STYLES.get(spot.trend, ""))
        name = screen.paint(spot.function or spot.path, "cyan")
        if spot.function and not is_folder:
            name += screen.paint(f"  line {spot.line}", "dim")
        yield f"{len(spot.fixes):>5,}  {spot.last_year:>9,}  {trend}{name}"
        if is_folder and spot.function:
            yield _INDENT + screen.paint(place_of(spot), "dim")
        elif is_folder:
            for fix in spot.fixes[:_LATEST]:
                yield screen.cut(_INDENT + _id_and_date(screen, fix), fix.subject)
    for line in words.beyond_top(len(spots), top):
        yield _INDENT + screen.paint(line, "dim")


def _standing(screen: Screen, fixes: list[StandingFix]) -> Iterator[str]:
    for fix in fixes:
        kind = screen.paint("  a security fix" if fix.is_security else "", "red")
        yield _id_and_date(screen, fix) + screen.paint(fix.subject) + kind
        noun = "lines" if fix.lines[1:] else "line"
        yield _UNDER_THE_DATE + screen.paint(f"{noun} {words.lines_in_brief(fix.lines)}", "cyan")
        yield from screen.wrapped(fix.why or "", indent=len(_UNDER_THE_DATE))
        yield from (_UNDER_THE_DATE + screen.paint(step) for step in next_steps(fix))


def _id_and_date(screen: Screen, fix: Fix | StandingFix) -> str:
    return f"{screen.paint(short_id(fix.commit), 'yellow')}  {screen.paint(day(fix.time), 'dim')}  "
