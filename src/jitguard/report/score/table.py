"""The risk table. Its columns are fixed, so that rows can be printed as they are scored."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from jitguard.assess.result import Assessment, Report
from jitguard.report import phrases, terminal
from jitguard.report.plain import visible
from jitguard.report.score import chances
from jitguard.report.score.findings import print_findings
from jitguard.wording import percent

LEVEL_STYLES = {
    "low": Style(color="green"),
    "elevated": Style(color="yellow", bold=True),
    "high": Style(color="red", bold=True),
}
STAKE_STYLE = Style(color="blue", bold=True)
_BOLD, _DIM, _PATH = Style(bold=True), Style(dim=True), Style(color="cyan")
_INDENT = "  "
_LONGEST_SUBJECT = 500
_PAGE = 200  # rows; a longer table comes in parts, each after its own findings


def write_table(report: Report, stream: TextIO, with_metrics: bool = False) -> None:
    """The findings, and then a row for each change. `with_metrics` adds all 14 to each."""
    _RiskTable(terminal.console(stream)).write(report, with_metrics)


def shortened(path: str, console: Console) -> str:
    """Without as many leading folders as it takes to fit."""
    prefix = ""
    while cell_len(_INDENT + prefix + path) > console.width and "/" in path:
        prefix, path = f"{terminal.ellipsis(console)}/", path.partition("/")[2]
    return prefix + path


class _RiskTable:
    def __init__(self, console: Console) -> None:
        self._console, self._width = console, console.width
        self._ellipsis = terminal.ellipsis(console)
        dash = "-" if console.options.ascii_only else "─"
        self._rule = Segment(dash * min(self._width, 80) + "\n", _DIM)

    def write(self, report: Report, with_metrics: bool) -> None:
        changes, has_begun = iter(report.changes), False
        while page := list(islice(changes, _PAGE)):
            has_findings = any(change.findings for change in page)
            if has_begun and has_findings:
                self._console.print()
            print_findings(page, self._console)
            lines = list(self._header(report)) if has_findings or not has_begun else []
            for change in page:
                lines += self._row(report, change)
                lines += self._details(change, with_metrics)
            self._print(lines)
            has_begun = True

    def _print(self, lines: Iterable[Segment]) -> None:
        self._console.print(Segments(lines), crop=False)

    def _header(self, report: Report) -> Iterator[Segment]:
        chance = chances.heading(report)
        yield from self._cells("Change", "Level", "Rank", chance, "Lines", "Subject", _BOLD, _BOLD)
        yield self._rule

    def _row(self, report: Report, change: Assessment) -> Iterator[Segment]:
        return self._cells(
            phrases.title_of(change),
            phrases.level_of(change),
            phrases.rank_of(change),
            chances.chance_of(report, change),
            phrases.size_of(change),
            visible(change.subject[:_LONGEST_SUBJECT]),
            LEVEL_STYLES.get(phrases.level_of(change), _DIM),
        )

    def _cells(
        self,
        name: str,
        level: str,
        rank: str,
        chance: str,
        size: str,
        subject: str,
        level_style: Style,
        style: Style | None = None,
    ) -> Iterator[Segment]:
        name, level, numbers = f"{name:<9}", f"{level:<8}", f" {rank:>4} {chance:>6} {size:>11}  "
        room = self._width - len(name + level + numbers)
        if cell_len(subject) > room:
            kept = room - len(self._ellipsis)
            subject = set_cell_size(subject, kept).rstrip() + self._ellipsis if kept > 0 else ""
        yield Segment(name, style)
        yield Segment(level, level_style)
        yield Segment((numbers + subject).rstrip() + "\n", style)

    def _details(self, change: Assessment, with_metrics: bool) -> Iterator[Segment]:
        for stake in change.at_stake:
            yield Segment(_INDENT + "at stake  ", STAKE_STYLE)
            yield Segment(f"{visible(stake.path)}:{stake.line}\n", _PATH)
            yield from self._wrapped(stake.message, 2 * _INDENT)
            for step in phrases.next_steps(stake):  # whole, to be pasted
                yield Segment(f"{2 * _INDENT}{visible(step)}\n")
        for place in change.places:
            where = shortened(f"{visible(place.path)}:{place.line}", self._console)
            why = visible("; ".join(place.reasons)) or f"{percent(place.share)} of the risk"
            yield Segment(_INDENT + where, _PATH)
            if cell_len(f"{_INDENT}{where}  {why}") <= self._width:
                yield Segment(f"  {why}\n")
            else:
                yield Segment.line()
                for reason in place.reasons:
                    yield from self._wrapped(reason, 2 * _INDENT, hanging=_INDENT)
        for remark in phrases.remarks(change):
            yield from self._wrapped(remark, _INDENT)
        yield from self._unbroken(phrases.unusual_phrases(change))
        if with_metrics:
            metrics = phrases.metric_phrases(change.metrics)
            yield from self._unbroken(metrics[:7])
            yield from self._unbroken(metrics[7:])
        if change.classes:
            from jitguard.report.classes import class_lines

            for line in class_lines(change.classes, self._width, self._console.encoding):
                yield Segment(line + "\n")

    def _unbroken(self, parts: Iterable[str]) -> Iterator[Segment]:
        """Joined by a space that does not break, so that a name stays with its value."""
        joined = "  ".join(part.replace(" ", "\0") for part in parts)
        for line in textwrap.wrap(joined, self._width - len(_INDENT)):
            yield Segment(_INDENT + line.replace("\0", " ") + "\n", _DIM)

    def _wrapped(
        self, text: str, indent: str, style: Style | None = None, hanging: str = ""
    ) -> Iterator[Segment]:
        wrapper = textwrap.TextWrapper(
            self._width, indent, indent + hanging, break_on_hyphens=False
        )
        return (Segment(f"{line}\n", style) for line in wrapper.wrap(visible(text)))
