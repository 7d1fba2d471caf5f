"""Consoles and progress bars."""

import errno
import sys
from collections.abc import Iterable, Iterator, Sized
from time import monotonic
from typing import TYPE_CHECKING, TextIO

from jitguard.budget import T
from jitguard.report.plain import visible

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

_NARROWEST = 40
_PATIENCE = 0.3  # seconds before a job earns a progress bar


def console(stream: TextIO) -> "Console":
    from rich.console import Console

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:  # rich would exit with 1, which here means "risky"
            raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    terminal = PipeAwareConsole(file=stream, markup=False, emoji=False, highlight=False)
    if terminal.width < _NARROWEST:
        terminal.width = _NARROWEST if terminal.width else 80
    return terminal


def text(words: str, style: str = "") -> "Text":
    """Repository text, safe to show."""
    from rich.text import Text

    return Text(visible(words), style=style)


def ellipsis(console: "Console") -> str:
    return "..." if console.options.ascii_only else "…"


def cut_to_width(line: "Text", console: "Console") -> "Text":
    if line.cell_len > console.width:
        line.truncate(console.width - len(ellipsis(console)))
        line.append(ellipsis(console))
    return line


def figures_table(first: str, *headings: str) -> "Table":
    """A column of names, and then columns of numbers."""
    from rich import box
    from rich.table import Column, Table

    columns = [Column(heading, justify="right", overflow="fold") for heading in headings]
    names = Column(first, overflow="fold")
    return Table(names, *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def track(items: Iterable[T], job: str, total: int | None = None) -> Iterator[T]:
    """Pass items through, with a bar on stderr if that is a terminal and the job takes a while."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    remaining = iter(items)
    done, patient_until = 0, monotonic() + _PATIENCE
    if sys.stderr.isatty():
        for item in remaining:
            yield item
            done += 1
            if monotonic() > patient_until:
                yield from _with_bar(remaining, job, done, total)
    yield from remaining


def _with_bar(items: Iterator[T], job: str, done: int, total: int | None) -> Iterator[T]:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console(sys.stderr), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(job, total=total, completed=done)
        for item in items:
            yield item
            bar.advance(task)
