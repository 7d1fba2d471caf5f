"""Results that are kept for a while, because neighbouring commits ask for the same again.

No answer may depend on what is remembered.
"""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

_MOST_BYTES = 2 << 20  # of the words or lines that one function remembers


class BoundedCache(dict[K, V]):
    """Once the sizes of its entries pass the limit, it forgets them all."""

    def __init__(self, limit: int) -> None:
        self._limit, self._size = limit, 0

    def keep(self, key: K, value: V, size: int = 1) -> V:
        self._size += size
        if self._size > self._limit:
            self.clear()
            self._size = size
        self[key] = value
        return value


def remembered(function: Callable[[bytes], V]) -> Callable[[bytes], V]:
    """As `lru_cache`, at half the cost of a call: this is for every word or line of the code."""

    class Results(BoundedCache[bytes, V]):
        def __missing__(self, word: bytes) -> V:
            return self.keep(word, function(word), len(word))

    return Results(_MOST_BYTES).__getitem__
