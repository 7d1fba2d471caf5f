"""Findings, stakes and the risk table, whose fixed columns let rows come as they are scored."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from jitguard.assess.result import Assessment, Report
from jitguard.findings.finding import Finding
from jitguard.report import phrases
from jitguard.report.score import chances
from jitguard.report.terminal import Screen, width_of
from jitguard.stakes.stake import Stake
from jitguard.wording import percent

_LEVEL_STYLES = {"low": "green", "elevated": "bold yellow", "high": "bold red"}
_NUMBERS = " {:>4} {:>6} {:>11}  "
_MOST_OF_A_RULE = 10
_PAGE = 200  # rows; a longer table comes in parts, each after its own findings


def write_findings(commits: Iterable[tuple[str | None, list[Finding]]], stream: TextIO) -> None:
    """A blank line follows them, if there are any."""
    screen = Screen(stream)
    if lines := [line for each in commits for line in finding_lines(screen, *each)]:
        screen.show([*lines, ""])


def finding_lines(screen: Screen, commit: str | None, findings: list[Finding]) -> Iterator[str]:
    counts, origin = Counter[str](), f"  in {phrases.name_of(commit)}" if commit else ""
    for finding in phrases.said_once(findings):
        counts[finding.rule] += 1
        if counts[finding.rule] <= _MOST_OF_A_RULE:
            place = screen.paint(phrases.place_of(finding), "cyan")
            yield f"{screen.paint(finding.rule, 'bold magenta')}  {place}{origin}"
            yield from screen.wrapped(finding.message, indent=2)
    for rule, count in counts.items():
        if count > _MOST_OF_A_RULE:
            yield f"{rule}: and {count - _MOST_OF_A_RULE} more, which --format line lists"


def stake_lines(screen: Screen, stakes: list[Stake], indent: int) -> Iterator[str]:
    for stake in stakes:
        place = screen.paint(phrases.place_of(stake), "cyan")
        yield f"{' ' * indent}{screen.paint('at stake', 'bold blue')}  {place}"
        yield from screen.wrapped(stake.message, indent=indent + 2)
        for step in phrases.next_steps(stake):  # whole, to be pasted
            yield " " * (indent + 2) + screen.paint(step)


def style_of(change: Assessment) -> str:
    if phrases.is_low_but_flagged(change):
        return ""
    return _LEVEL_STYLES.get(phrases.level_of(change), "dim")


def write_table(report: Report, stream: TextIO, with_metrics: bool = False) -> None:
    """The findings, and then a row for each change. `with_metrics` adds all 14 to each."""
    screen, changes, has_begun = Screen(stream), iter(report.changes), False
    numbers = _NUMBERS.format("Rank", chances.heading(report), "Lines")
    header = screen.cut("", f"{'Change':<9}{'Level':<8}{numbers}Subject", "bold")
    while page := list(islice(changes, _PAGE)):
        has_findings = any(change.findings for change in page)
        if has_begun and has_findings:
            screen.show([""])
        write_findings(((change.commit, change.findings) for change in page), stream)
        if has_findings or not has_begun:
            screen.show([header, screen.paint("─" * min(screen.width, 80), "dim")])
        screen.show(line for each in page for line in _row(screen, report, each, with_metrics))
        has_begun = True


def _row(screen: Screen, report: Report, change: Assessment, with_metrics: bool) -> Iterator[str]:
    level = screen.paint(f"{phrases.level_of(change):<8}", style_of(change))
    numbers = _NUMBERS.format(*chances.figures_of(report, change))
    yield screen.cut(f"{phrases.title_of(change):<9}{level}{numbers}", change.subject)
    yield from stake_lines(screen, change.at_stake, indent=2)
    for place in change.places:
        where = f"  {screen.shortened(phrases.place_of(place))}"
        why = screen.paint("; ".join(place.reasons)) or f"{percent(place.share)} of the risk"
        if width_of(f"{where}  {why}") <= screen.width:
            yield f"{where}  {why}"
        else:
            yield where
            for reason in place.reasons:
                yield from screen.wrapped(reason, indent=4, hanging=2)
    for remark in phrases.remarks(change):
        yield from screen.wrapped(remark, indent=2)
    metrics = phrases.metric_phrases(change.metrics) if with_metrics else []
    for parts in phrases.unusual_phrases(change), metrics[:7], metrics[7:]:
        yield from screen.listed(parts, "dim")
    if change.classes:
        from jitguard.report.classes import class_lines

        yield from class_lines(screen, change.classes)
