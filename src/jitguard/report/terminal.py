"""Consoles, and text that is safe to show in them."""

import errno
from typing import TextIO

from rich.console import Console
from rich.text import Text

from jitguard.report.plain import visible

_NARROWEST = 40


class _PipeAwareConsole(Console):
    def on_broken_pipe(self) -> None:  # rich would exit with 1, which here means "risky"
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


def console(stream: TextIO) -> Console:
    terminal = _PipeAwareConsole(file=stream, markup=False, emoji=False, highlight=False)
    if terminal.width < _NARROWEST:
        terminal.width = _NARROWEST if terminal.width else 80
    return terminal


def text(words: str, style: str = "") -> Text:
    """Repository text, safe to show."""
    return Text(visible(words), style=style)


def ellipsis(console: Console) -> str:
    return "..." if console.options.ascii_only else "…"


def cut_to_width(line: Text, console: Console) -> Text:
    if line.cell_len > console.width:
        line.truncate(console.width - len(ellipsis(console)))
        line.append(ellipsis(console))
    return line
