"""Findings in a terminal: each with its rule and place, and then what happened."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.console import Console
from rich.text import Text

from jitguard.assess.result import Assessment
from jitguard.report import phrases, terminal
from jitguard.report.plain import visible
from jitguard.report.terminal import text


def write_findings(changes: Iterable[Assessment], stream: TextIO) -> None:
    print_findings(changes, terminal.console(stream))


def print_findings(changes: Iterable[Assessment], console: Console) -> None:
    """A blank line follows them, if there are any."""
    lines = [line for change in changes for line in _lines(change, console.width)]
    if lines:
        console.print(*lines, "", sep="\n", soft_wrap=True)


def _lines(change: Assessment, width: int) -> Iterator[Text]:
    for finding in change.findings:
        heading = text("").append(finding.rule, "bold magenta").append("  ")
        heading.append(text(f"{finding.path}:{finding.line}", "cyan"))
        yield heading.append(f"  in {phrases.name_of(change.commit)}" if change.commit else "")
        for line in textwrap.wrap(visible(finding.message), width - 2, break_on_hyphens=False):
            yield Text(f"  {line}")
