"""A line of an excerpt, as every format for people shows it."""

from jitguard.assess.excerpts import CodeLine
from jitguard.report.plain import visible


def readable(line: CodeLine) -> str:
    return visible(line.text.expandtabs(4)) + (" ..." if line.cut else "")
