"""Short answers for a coding agent. Whatever may hold repository text is a JSON string."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from jitguard.assess.gate import Gate
from jitguard.assess.result import Assessment, FullReport
from jitguard.git.dates import day
from jitguard.hotspots.result import Fix, Hotspot, Hotspots, StandingFix
from jitguard.report import phrases, tests
from jitguard.report.hotspots import phrases as words
from jitguard.report.plain import describe_error
from jitguard.report.quoting import WARNING, data
from jitguard.settings import Settings
from jitguard.testing.result import TestsToRun

_MOST_ROWS, _MOST_HOTSPOTS = 10, 5
_LONGEST_SUBJECT, _LONGEST_COMMAND = 100, 1000


def error_line(error: Exception) -> str:
    return f"Error: {data(describe_error(error))}"


def under_heading(root: Path, lines: list[str]) -> str:
    return "\n".join([f"In {data(str(root))}. {WARNING}", *lines])


def on_check(report: FullReport, settings: Settings) -> list[str]:
    lines = [line for change in report.changes for line in _change(change, report, settings)]
    notes = [remark for change in report.changes for remark in phrases.remarks(change)]
    if report.tests and report.tests.is_worth_showing:
        lines += _listed(f"{tests.HEADING}, though others may fail too:", _to_run(report.tests))
        notes += tests.remarks(report.tests)
    lines += _listed("Notes:", map(data, [*notes, *phrases.caveats(report), *report.notes]))
    return lines if report.changes else ["Nothing was checked.", *lines]


def _to_run(found: TestsToRun) -> list[str]:
    """A command is whole or absent. A test that may be in none is named."""
    commands = [command for command in found.commands if len(command) <= _LONGEST_COMMAND]
    ids = [test.id for test in found.tests if not test.runner or commands != found.commands]
    return [data(each, _LONGEST_COMMAND) for each in commands + ids]


def on_hotspots(found: Hotspots) -> list[str]:
    def record(spot: Hotspot) -> str:
        name = data(spot.path)
        if spot.function:
            name = f"{data(spot.function)} at {data(phrases.place_of(spot))}"
        return f"{name}: {words.record_of(spot)}; latest {_fix(spot.fixes[0])}"

    files = _listed("Files:", map(record, found.files), _MOST_HOTSPOTS)
    functions = _listed("Functions:", map(record, found.functions), _MOST_HOTSPOTS)
    return [*_standing(found), *files, *functions, *_notes(found)]


def on_what_to_keep(found: Hotspots) -> list[str]:
    return _standing(found) + _notes(found)


def _notes(found: Hotspots) -> list[str]:
    return _listed("Notes:", map(data, [*words.why_empty(found), *found.notes]))


def _standing(found: Hotspots) -> list[str]:
    """Every one, as any of them may be the one that an edit would lose."""
    fixes = [
        f"{_fix(fix)}: lines {words.lines_in_brief(fix.lines)}"
        + ("; a security fix" if fix.is_security else "")
        + (f"; why: {data(fix.why)}" if fix.why else "")
        + _steps(phrases.next_steps(fix))
        for fix in found.standing or ()
    ]
    return _listed("Fixes whose lines still stand, newest first:", fixes, most=len(fixes))


def _change(change: Assessment, report: FullReport, settings: Settings) -> Iterator[str]:
    findings = [
        f"{each.rule} at {data(phrases.place_of(each))}: {data(each.message)}"
        for each in phrases.said_once(change.findings)
    ]
    nothing = "No findings." if change.is_clear else "No findings so far: not all was checked."
    yield from _listed("Findings:", findings) or [nothing]
    stakes = [
        f"{data(phrases.place_of(each))}: {data(each.message)}{_steps(phrases.next_steps(each))}"
        for each in change.at_stake
    ]
    yield from _listed("At stake, so check that each of these fixes survives:", stakes)
    name = "the uncommitted change"
    if change.commit:
        name = f"{phrases.name_of(change.commit)} {data(change.subject, _LONGEST_SUBJECT)}"
    yield f"Risk of {name} ({phrases.size_of(change)} lines): {_risk(change, report)}."
    places = [
        data(phrases.place_of(place))
        + (f": {data('; '.join(place.reasons))}" if place.reasons else "")
        for place in change.places
    ]
    yield from _listed("Look first at:", places)
    gate = Gate(settings, [change])
    if gate.is_reached:
        yield "It reaches this repository's gate, so a hook or a check may stop it."
    elif gate.why_unanswered([]):
        yield "It does not pass this repository's gate, as a part of it was not checked."


def _risk(change: Assessment, report: FullReport) -> str:
    if not change.is_scored:
        return phrases.why_unscored([change])
    scope = " in what was read" if change.unread else ""
    rank = f"riskier than {change.percentile}% of {phrases.peers(report)}"
    return rank + scope if phrases.is_low_but_flagged(change) else f"{change.level}{scope}, {rank}"


def _listed(title: str, items: Iterable[str], most: int = _MOST_ROWS) -> list[str]:
    rows = [f"- {item}" for item in items]
    if len(rows) > most:
        rows[most:] = [f"- and {len(rows) - most:,} more"]
    return [title, *rows] if rows else []


def _steps(steps: list[str]) -> str:
    parts = (step.partition(" ") for step in steps)
    return "".join(f"; {label} {data(rest, _LONGEST_COMMAND)}" for label, _, rest in parts)


def _fix(fix: Fix | StandingFix) -> str:
    return f"{phrases.name_of(fix.commit)} {data(fix.subject, _LONGEST_SUBJECT)} ({day(fix.time)})"
