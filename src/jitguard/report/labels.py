"""Fixes and the commits that they blame, as a table, JSON or CSV."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TextIO

from jitguard.git.dates import moment
from jitguard.labels.result import Candidate, TracedFix
from jitguard.report import terminal
from jitguard.report.phrases import name_of
from jitguard.report.plain import write_json
from jitguard.report.spreadsheet import write_csv
from jitguard.report.terminal import cut_to_width
from jitguard.wording import counted, percent

if TYPE_CHECKING:
    from rich.text import Text

_IN_FULL = 5  # with no more fixes than this, the table shows the other candidates too
_MOST_CANDIDATES = 5
_LONGEST_SUBJECT = 500


def write_table(fixes: Sequence[TracedFix], stream: TextIO) -> None:
    console = terminal.console(stream)
    for fix in fixes:
        lines = _lines(fix, in_full=len(fixes) <= _IN_FULL)
        console.print(*(cut_to_width(line, console) for line in lines), sep="\n", soft_wrap=True)
    traced = sum(bool(fix.inducing) for fix in fixes)
    culprits = counted(len({commit for fix in fixes for commit in fix.inducing}), "commit")
    summary = f"Traced {traced:,} of {counted(len(fixes), 'fix', 'fixes')} to {culprits}."
    console.print(f"\n{summary} A percentage is the weight of the evidence.", style="dim")


def _lines(fix: TracedFix, in_full: bool) -> Iterator["Text"]:
    subject = terminal.text(f"  {fix.subject[:_LONGEST_SUBJECT]}")
    yield terminal.text("").append(name_of(fix.commit), "bold").append(subject)
    for candidate in fix.candidates[:_MOST_CANDIDATES]:
        believed = candidate.commit in fix.inducing
        if believed or in_full:
            verdict = "from" if believed else "maybe"
            weight = "named" if candidate.named else percent(candidate.weight)
            line = terminal.text(f"  {verdict:<5} ", "" if believed else "dim")
            line.append(name_of(candidate.commit), "yellow" if believed else "")
            line.append(f" {weight:>5}  ").append(terminal.text(_where(candidate), "cyan"))
            yield line.append(terminal.text(candidate.subject[:_LONGEST_SUBJECT]))
    if not fix.candidates:
        yield terminal.text("  no earlier source code to blame", "dim")
    elif not fix.inducing and not in_full:
        yield terminal.text("  no candidate is convincing", "dim")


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
