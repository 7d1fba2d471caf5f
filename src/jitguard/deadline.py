"""A moment by which work must stop."""

import math
import threading
from collections.abc import Callable
from time import monotonic
from typing import TypeVar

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

    def run(self, job: Callable[[], T]) -> T:
        """The job's result. It runs in a thread, so that being stuck cannot hold the caller."""
        results: list[T] = []
        errors: list[Exception] = []

        def work() -> None:
            try:
                results.append(job())
            except Exception as error:
                errors.append(error)

        worker = threading.Thread(target=work, daemon=True)
        worker.start()
        worker.join(self.timeout)
        if not results:
            raise errors[0] if errors else OutOfTimeError
        return results[0]

    def earlier(self, seconds: float) -> "Deadline":
        return Deadline(self.remaining - seconds)


NEVER = Deadline()
