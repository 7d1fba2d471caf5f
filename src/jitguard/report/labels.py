"""Fixes and the commits that they blame, as a table, JSON or CSV."""

from collections.abc import Iterator, Sequence
from typing import TextIO

from jitguard.git.dates import moment
from jitguard.labels.result import Candidate, TracedFix
from jitguard.report.plain import write_json
from jitguard.report.spreadsheet import write_csv
from jitguard.report.terminal import Screen
from jitguard.wording import counted, percent, short_id

_IN_FULL = 5  # with no more fixes than this, the table shows the other candidates too
_MOST_CANDIDATES = 5


def write_table(fixes: Sequence[TracedFix], stream: TextIO) -> None:
    screen = Screen(stream)
    screen.show(line for fix in fixes for line in _lines(screen, fix, len(fixes) <= _IN_FULL))
    traced = sum(bool(fix.inducing) for fix in fixes)
    culprits = counted(len({commit for fix in fixes for commit in fix.inducing}), "commit")
    summary = f"Traced {traced:,} of {counted(len(fixes), 'fix', 'fixes')} to {culprits}."
    screen.show(
        ["", *screen.wrapped(f"{summary} A percentage is the weight of the evidence.", "dim")]
    )


def _lines(screen: Screen, fix: TracedFix, in_full: bool) -> Iterator[str]:
    yield screen.cut(f"{screen.paint(short_id(fix.commit), 'bold')}  ", fix.subject)
    for candidate in fix.candidates[:_MOST_CANDIDATES]:
        name, where = short_id(candidate.commit), _where(candidate)
        weight = f"{'named' if candidate.named else percent(candidate.weight):>5}"
        if candidate.commit in fix.inducing:
            start = (
                f"  from  {screen.paint(name, 'yellow')} {weight}  {screen.paint(where, 'cyan')}"
            )
            yield screen.cut(start, candidate.subject)
        elif in_full:
            yield screen.cut("", f"  maybe {name} {weight}  {where}{candidate.subject}", "dim")
    if not fix.candidates:
        yield screen.paint("  no earlier source code to blame", "dim")
    elif not fix.inducing and not in_full:
        yield screen.paint("  no candidate is convincing", "dim")


def _where(candidate: Candidate) -> str:
    if not candidate.lines:
        return ""
    path, number = candidate.lines[0]
    return f"{path.rpartition('/')[2]}:{number}  "


def write_document(fixes: Sequence[TracedFix], stream: TextIO) -> None:
    write_json({"schema": 1, "fixes": [_fix_fields(fix) for fix in fixes]}, stream)


def _fix_fields(fix: TracedFix) -> dict[str, object]:
    return {
        "commit": fix.commit,
        "date": moment(fix.time),
        "subject": fix.subject,
        "complete": fix.complete,
        "inducing": fix.inducing,
        "candidates": [
            {
                "commit": candidate.commit,
                "weight": round(candidate.weight, 4),
                "rewritten": candidate.rewritten,
                "named": candidate.named,
                "files": [
                    {"path": path, "lines": lines} for path, lines in _files(candidate).items()
                ],
            }
            for candidate in fix.candidates
        ],
    }


def write_links(fixes: Sequence[TracedFix], stream: TextIO) -> None:
    """A row for each believed link, so that any commit under `inducing` counts as defective."""
    header = ("fix", "fix_date", "fix_subject", "inducing", "weight", "named", "lines")
    write_csv(header, (row for fix in fixes for row in _rows(fix)), stream)


def _rows(fix: TracedFix) -> Iterator[tuple[object, ...]]:
    about_fix = fix.commit, moment(fix.time), fix.subject
    for candidate in fix.candidates:
        if candidate.commit in fix.inducing:
            files = _files(candidate).items()
            lines = " ".join(f"{path}:{','.join(map(str, numbers))}" for path, numbers in files)
            yield *about_fix, candidate.commit, round(candidate.weight, 4), candidate.named, lines
    if not fix.inducing:
        yield *about_fix, "", "", "", ""


def _files(candidate: Candidate) -> dict[str, list[int]]:
    files: dict[str, list[int]] = {}
    for path, number in candidate.lines:
        files.setdefault(path, []).append(number)
    return files


WRITERS = {"table": write_table, "json": write_document, "csv": write_links}
