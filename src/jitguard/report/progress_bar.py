"""The bar itself, which needs rich."""

import sys
from collections.abc import Iterator

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from jitguard.budget import T
from jitguard.report.terminal import console


def with_bar(items: Iterator[T], job: str, done: int, total: int | None) -> Iterator[T]:
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console(sys.stderr), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(job, total=total, completed=done)
        for item in items:
            yield item
            bar.advance(task)
