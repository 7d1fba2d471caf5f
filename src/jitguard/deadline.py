"""A moment by which work must stop."""

import math
import threading
from collections.abc import Callable
from time import monotonic
from typing import Generic, TypeVar

T = TypeVar("T")


class OutOfTimeError(Exception):
    pass


class Deadline:
    def __init__(self, seconds: float = math.inf) -> None:
        self._at = monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._at - monotonic())

    @property
    def passed(self) -> bool:
        return monotonic() >= self._at

    @property
    def timeout(self) -> float | None:
        """What remains, as the waits of `threading` take it."""
        return None if self._at == math.inf else self.remaining

    def earlier(self, seconds: float) -> "Deadline":
        return Deadline(self.remaining - seconds)


NEVER = Deadline()


class Background(Generic[T]):
    """A job in a thread of its own, so that it can overlap others, and cannot hold its caller."""

    def __init__(self, job: Callable[[], T]) -> None:
        self._results: list[T] = []
        self._errors: list[Exception] = []
        self._worker = threading.Thread(target=self._work, args=(job,), daemon=True)
        self._worker.start()

    def result(self, deadline: Deadline = NEVER) -> T:
        self._worker.join(deadline.timeout)
        if not self._results:
            raise self._errors[0] if self._errors else OutOfTimeError
        return self._results[0]

    def _work(self, job: Callable[[], T]) -> None:
        try:
            self._results.append(job())
        except Exception as error:
            self._errors.append(error)
