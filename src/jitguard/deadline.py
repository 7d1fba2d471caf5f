"""A moment by which work must stop."""

import math
from time import monotonic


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

    def earlier(self, seconds: float) -> "Deadline":
        return Deadline(self.remaining - seconds)


NEVER = Deadline()
