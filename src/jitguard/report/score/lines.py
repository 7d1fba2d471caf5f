"""A line for each finding, stake and place, as compilers print them, for editors and reviewdog."""

from typing import TextIO

from jitguard.assess.result import Assessment, Report
from jitguard.report import phrases
from jitguard.report.plain import write_diagnostic


def write_lines(report: Report, stream: TextIO) -> None:
    """What belongs to no line joins the report's notes, as silence must not pass for "low"."""
    for change in report.changes:
        origin = f" (in {phrases.name_of(change.commit)})" if change.commit else ""
        for path, line, level, message in _entries(change):
            write_diagnostic(path, line, level, message + origin, stream)
        report.notes.extend(f"left out {part}{origin}" for part in change.unread)
        if change.reaches("elevated") and not change.places:
            report.notes.append(f"{change.level} risk{origin}, but the model names no lines")


def _entries(change: Assessment) -> list[tuple[str, int, str, str]]:
    level = "warning" if change.level == "high" else "note"
    findings = [(f.path, f.line, "warning", f"{f.message} [{f.rule}]") for f in change.findings]
    stakes = [
        (stake.path, stake.line, "note", f"{phrases.stake_in_full(stake)} [{phrases.AT_STAKE}]")
        for stake in change.at_stake
    ]
    places = [
        (place.path, place.line, level, phrases.with_reasons(f"{change.level} risk", place))
        for place in change.places
    ]
    return findings + stakes + places
