"""The job of the backtest's second process. It stands alone, so that it imports no statistics."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from jitguard.budget import T
from jitguard.git.repository import Repository
from jitguard.labels.result import TracedFix
from jitguard.labels.szz import label
from jitguard.settings import Settings

STEPS = 100  # so few fit into the pipe while nobody reads it


def label_here(settings: Settings, fixes: list[str]) -> Iterator[list[TracedFix]]:
    """In the current folder's repository: an empty list for each step, and then the answers."""
    goes_on = SimpleQueue[bool]()

    def count_steps(items: Iterable[T], job: str, total: int | None = None) -> Iterator[T]:
        for done, item in enumerate(items):
            if total and (done + 1) * STEPS // total > done * STEPS // total:
                goes_on.put(True)
            yield item

    answers = ThreadPoolExecutor(1).submit(label, Repository(), settings, fixes, track=count_steps)
    answers.add_done_callback(lambda _: goes_on.put(False))
    while goes_on.get():
        yield []
    yield answers.result()
