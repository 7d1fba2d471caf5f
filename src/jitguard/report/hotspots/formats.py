"""Hotspots for programs: JSON, CSV and `path:line: level: message`. Also the list of formats."""

from typing import TextIO

from jitguard.git.dates import day, moment
from jitguard.hotspots.result import Fix, Hotspot, Hotspots, StandingFix
from jitguard.report.hotspots import phrases as words
from jitguard.report.hotspots.markdown import write_markdown
from jitguard.report.hotspots.table import write_table
from jitguard.report.phrases import name_of
from jitguard.report.plain import write_diagnostic, write_json
from jitguard.report.spreadsheet import write_csv

_OF_A_STANDING_FIX = ("lines", "is_security", "why", "tests")


def write_document(found: Hotspots, top: int | None, stream: TextIO) -> None:
    standing = [
        _fix_fields(fix) | {name: getattr(fix, name) for name in _OF_A_STANDING_FIX}
        for fix in found.standing or []
    ]
    document = {
        "schema": 1,
        "commit": found.commit,
        "date": moment(found.time),
        "path": found.path,
        "line": found.line,
        "end": found.end,
        "function": found.function,
        "files": [_spot_fields(spot) for spot in found.files[:top]],
        "functions": [_spot_fields(spot) for spot in found.functions[:top]],
        "standing": None if found.standing is None else standing,
        "notes": found.notes,
    }
    write_json(document, stream)


def _spot_fields(spot: Hotspot) -> dict[str, object]:
    return {
        "path": spot.path,
        "function": spot.function,
        "line": spot.line,
        "last_year": spot.last_year,
        "trend": spot.trend,
        "changes": spot.changes,
        "fixes": [_fix_fields(fix) for fix in spot.fixes],
    }


def _fix_fields(fix: Fix | StandingFix) -> dict[str, object]:
    return {"commit": fix.commit, "date": moment(fix.time), "subject": fix.subject}


def write_rows(found: Hotspots, top: int | None, stream: TextIO) -> None:
    if found.standing is None:
        header = "path", "function", "line", "fixes", "last_year", "trend", "changes", "commits"
        write_csv(header, map(_spot_row, [*found.files[:top], *found.functions[:top]]), stream)
        return
    rows = (_standing_row(found.path, fix) for fix in found.standing)
    write_csv(("path", "commit", "date", "subject", "lines", "why", "tests"), rows, stream)


def _standing_row(path: str, fix: StandingFix) -> tuple[str, ...]:
    lines, tests = " ".join(map(str, fix.lines)), " | ".join(fix.tests)
    return path, fix.commit, moment(fix.time), fix.subject, lines, fix.why or "", tests


def _spot_row(spot: Hotspot) -> tuple[object, ...]:
    counts = len(spot.fixes), spot.last_year, spot.trend, spot.changes
    commits = " ".join(fix.commit for fix in spot.fixes)
    return spot.path, spot.function or "", spot.line, *counts, commits


def write_lines(found: Hotspots, top: int | None, stream: TextIO) -> None:
    if found.standing is None:
        for spot in (*found.files[:top], *found.functions[:top]):
            message = f"{spot.function or 'this file'} had {words.record_of(spot)}"
            write_diagnostic(spot.path, spot.line, "note", message, stream)
        return
    starts = [(run[0], fix) for fix in found.standing for run in words.runs_of(fix.lines)]
    for line, fix in sorted(starts):
        message = f'written by {name_of(fix.commit)}: "{fix.subject}" ({day(fix.time)})'
        write_diagnostic(found.path, line, "note", message, stream)


WRITERS = {
    "table": write_table,
    "json": write_document,
    "csv": write_rows,
    "markdown": write_markdown,
    "line": write_lines,
}
