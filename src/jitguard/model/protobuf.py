"""As much of protobuf's wire format as an ONNX file needs, without the slow import of `onnx`."""

from collections import defaultdict
from collections.abc import Iterable

Field = tuple[int, int | str | bytes]  # its number, and its value

_VARINT, _SIZED = 0, 2
_LONGEST_VARINT = 10
_MOST_FIELDS = 1000  # in one message. The largest real graph has half as many.
_UNREADABLE = "it is not an ONNX file"


def write_message(fields: Iterable[Field]) -> bytes:
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number * 8 + _VARINT), _varint(value)]
        else:
            content = value.encode() if isinstance(value, str) else value
            parts += [_varint(number * 8 + _SIZED), _varint(len(content)), content]
    return b"".join(parts)


class Message:
    """The fields of a message, by their numbers. Raises ValueError if it is none."""

    def __init__(self, data: bytes) -> None:
        self.integers: dict[int, list[int]] = defaultdict(list)
        self.contents: dict[int, list[bytes]] = defaultdict(list)
        at = 0
        for _ in range(_MOST_FIELDS):
            if at == len(data):
                return
            tag, at = _read_varint(data, at)
            value, at = _read_varint(data, at)
            number, wire_type = divmod(tag, 8)
            if wire_type == _VARINT:
                self.integers[number].append(value)
            elif wire_type == _SIZED and at + value <= len(data):
                self.contents[number].append(data[at : at + value])
                at += value
            else:
                raise ValueError(_UNREADABLE)
        raise ValueError("it has too many parts")

    def content(self, number: int) -> bytes:
        """Of a field that stands once. It is empty where the field is absent."""
        return b"".join(self.contents[number])


def _varint(number: int) -> bytes:
    number %= 2**64
    septets = bytearray()
    while number >= 0x80:
        septets.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*septets, number])


def _read_varint(data: bytes, start: int) -> tuple[int, int]:
    """The number, and where it ends."""
    number = 0
    for place, byte in enumerate(data[start : start + _LONGEST_VARINT]):
        number |= (byte & 0x7F) << (7 * place)
        if byte < 0x80:
            return number, start + place + 1
    raise ValueError(_UNREADABLE)
