"""What an open repository carries from one call to the next."""

from typing import TypeVar

T = TypeVar("T")


class LastValues:
    """The last value of each type, under a key that holds all that the value depends on.

    Threads share the values, so nothing may change one once it is here.
    """

    def __init__(self) -> None:
        self._entries: dict[type, tuple[object, object]] = {}

    def get(self, kind: type[T], key: object) -> T | None:
        its_key, value = self._entries.get(kind, (None, None))
        return value if its_key == key and isinstance(value, kind) else None

    def put(self, value: object, key: object) -> None:
        self._entries[type(value)] = key, value
