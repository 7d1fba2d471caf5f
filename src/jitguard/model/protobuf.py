"""A strict reader of protobuf's wire format, for files that another parser reads next.

Whatever two parsers could read differently is refused: a field of the wrong type, or a single
field that is given twice.
"""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")
Fields = Mapping[str, int]  # by name, the number of each field that a message may have

_VARINT, _SIZED, _FIXED_32 = 0, 2, 5
_MOST_NUMBERS = 100_000  # tags, lengths and values in one file; a real model has 10,000


class WireError(ValueError):
    def __init__(self) -> None:
        super().__init__("it is not an ONNX file")


class Reader:
    """Reads the messages of one file, and gives up on a file of countless small fields."""

    def __init__(self) -> None:
        self._left = _MOST_NUMBERS

    def varint(self, data: bytes, start: int) -> tuple[int, int]:
        """A signed 64-bit number, and where it ends."""
        self._left -= 1
        if self._left < 0:
            raise ValueError("it has too many parts")
        number = 0
        for place, byte in enumerate(data[start : start + 10]):
            number |= (byte & 0x7F) << (7 * place)
            if byte < 0x80:
                return (number + 2**63) % 2**64 - 2**63, start + place + 1
        raise WireError


class Message:
    def __init__(self, data: bytes, known: Fields, reader: Reader) -> None:
        self._reader = reader
        names = {number: name for name, number in known.items()}
        self._fields: dict[str, list[int | bytes | None]] = {name: [] for name in known}
        at = 0
        while at < len(data):
            tag, at = reader.varint(data, at)
            number, wire_type = divmod(tag, 8)
            value: int | bytes | None
            if wire_type == _VARINT:
                value, at = reader.varint(data, at)
            elif wire_type == _SIZED:
                size, at = reader.varint(data, at)
                if size < 0:
                    raise WireError
                value, at = data[at : at + size], at + size
            elif wire_type == _FIXED_32:
                value, at = None, at + 4  # a float, which no caller needs
            else:
                raise WireError
            if at > len(data):
                raise WireError
            if number not in names:
                raise ValueError("it holds more than weights and plain operators")
            self._fields[names[number]].append(value)

    def has(self, field: str) -> bool:
        return bool(self._fields[field])

    def number(self, field: str) -> int:
        return _single(self._all(field, int), 0)

    def string(self, field: str) -> bytes:
        return _single(self._all(field, bytes), b"")

    def strings(self, field: str) -> list[bytes]:
        return self._all(field, bytes)

    def message(self, field: str, known: Fields) -> "Message":
        return Message(self.string(field), known, self._reader)

    def messages(self, field: str, known: Fields) -> list["Message"]:
        return [Message(data, known, self._reader) for data in self.strings(field)]

    def numbers(self, field: str) -> tuple[int, ...]:
        """A repeated number, packed or not."""
        numbers = []
        for value in self._fields[field]:
            if value is None:
                raise WireError
            if isinstance(value, int):
                numbers.append(value)
                continue
            at = 0
            while at < len(value):
                number, at = self._reader.varint(value, at)
                numbers.append(number)
        return tuple(numbers)

    def _all(self, field: str, kind: type[T]) -> list[T]:
        values = self._fields[field]
        typed = [value for value in values if isinstance(value, kind)]
        if len(typed) != len(values):
            raise WireError
        return typed


def _single(values: list[T], default: T) -> T:
    if len(values) > 1:
        raise WireError
    return values[0] if values else default
