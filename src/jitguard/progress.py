"""How long jobs tell of their progress without knowing who listens."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Track(Protocol):
    """Passes items through, counting them."""

    def __call__(self, items: Iterable[T], job: str, total: int | None = None) -> Iterable[T]: ...


def silent(items: Iterable[T], job: str, total: int | None = None) -> Iterable[T]:
    return items
