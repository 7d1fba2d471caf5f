"""Findings in a terminal: each with its rule and place, and then what happened."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import TextIO

from rich.console import Console
from rich.text import Text

from jitguard.assess.result import Assessment
from jitguard.findings.finding import Finding
from jitguard.report import phrases, terminal
from jitguard.report.plain import visible
from jitguard.report.repeats import said_once
from jitguard.report.terminal import text

_MOST_OF_A_RULE = 10


def write_findings(changes: Iterable[Assessment], stream: TextIO) -> None:
    print_findings(changes, terminal.console(stream))


def write_findings_of(commits: Mapping[str | None, list[Finding]], stream: TextIO) -> None:
    _print(commits.items(), terminal.console(stream))


def print_findings(changes: Iterable[Assessment], console: Console) -> None:
    _print(((change.commit, change.findings) for change in changes), console)


def _print(commits: Iterable[tuple[str | None, list[Finding]]], console: Console) -> None:
    """A blank line follows them, if there are any."""
    lines = [line for commit, found in commits for line in _lines(commit, found, console.width)]
    if lines:
        console.print(*lines, "", sep="\n", soft_wrap=True)


def _lines(commit: str | None, findings: list[Finding], width: int) -> Iterator[Text]:
    counts = Counter[str]()
    for finding in said_once(findings):
        counts[finding.rule] += 1
        if counts[finding.rule] > _MOST_OF_A_RULE:
            continue
        heading = text("").append(finding.rule, "bold magenta").append("  ")
        heading.append(text(f"{finding.path}:{finding.line}", "cyan"))
        yield heading.append(f"  in {phrases.name_of(commit)}" if commit else "")
        for line in textwrap.wrap(visible(finding.message), width - 2, break_on_hyphens=False):
            yield Text(f"  {line}")
    for rule, count in counts.items():
        if count > _MOST_OF_A_RULE:
            yield Text(f"{rule}: and {count - _MOST_OF_A_RULE} more, which --format line lists")
