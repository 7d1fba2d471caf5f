"""Progress bars. Rich is slow to load, so that waits until a job has earned one."""

import sys
from collections.abc import Iterable, Iterator, Sized
from time import monotonic

from jitguard.budget import T

_PATIENCE = 0.3  # seconds before a job earns a progress bar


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
    from rich import console, progress

    counts = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    on_stderr = console.Console(stderr=True)
    with progress.Progress(
        "{task.description}", *counts, console=on_stderr, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(job, total=total, completed=done)
        for item in items:
            yield item
            bar.advance(task)
