"""How long work may take, and who is told of its progress."""

import math
import threading
from collections.abc import Callable, Iterable
from time import monotonic
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")


class OutOfTimeError(Exception):
    pass


class Track(Protocol):
    """Passes items through, counting them."""

    def __call__(self, items: Iterable[T], job: str, total: int | None = None) -> Iterable[T]: ...


def silent(items: Iterable[T], job: str, total: int | None = None) -> Iterable[T]:
    return items


class Budget:
    """A hook has a time limit. A command has none, and shows its progress instead."""

    def __init__(self, seconds: float = math.inf, track: Track = silent) -> None:
        self.is_hook = seconds < math.inf
        self.track = track
        self._end = monotonic() + seconds

    @property
    def is_spent(self) -> bool:
        return monotonic() >= self._end

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._end - monotonic())

    def less(self, seconds: float) -> "Budget":
        """One that ends this much sooner."""
        return Budget(self.seconds_left - seconds, self.track)

    def check(self) -> None:
        if self.is_spent:
            raise OutOfTimeError

    def wait_for(self, job: Callable[[], T]) -> T:
        """The result of a job that cannot be interrupted. Once time is up, it is abandoned."""
        return BackgroundJob(job).result(self.seconds_left if self.is_hook else None)


UNLIMITED = Budget()


class BackgroundJob(Generic[T]):
    """It starts at once, in a thread. `concurrent.futures` takes a hook too long to import."""

    def __init__(self, job: Callable[[], T]) -> None:
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, args=[job], daemon=True)
        self._thread.start()

    def result(self, seconds: float | None = None) -> T:
        """What the job returned or raised."""
        self._thread.join(seconds)
        if self._thread.is_alive():
            raise OutOfTimeError
        if self._error:
            raise self._error
        return self._result

    def _run(self, job: Callable[[], T]) -> None:
        try:
            self._result = job()
        except BaseException as error:
            self._error = error
