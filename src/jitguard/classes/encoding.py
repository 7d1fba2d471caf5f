"""A source file as UTF-8, whatever it was written in."""

import codecs
import contextlib
import re

_CODING_LINE = re.compile(rb"(?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")  # Python's
_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


def as_utf8(content: bytes) -> bytes:
    if not content.isascii():
        content = _decoded(content).encode(errors="replace")
    # A lone CR ends a line too, but not for the parsers.
    return content if b"\n" in content else content.replace(b"\r", b"\n")


def _decoded(content: bytes) -> str:
    """Bytes that neither UTF-8 nor a declared encoding explains are taken for Latin-1."""
    encodings = ["utf-8-sig"]
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings.append("utf-16")
    if declared := _CODING_LINE.match(content[:1000]):
        encodings.append(declared[1].decode())
    for encoding in encodings:
        with contextlib.suppress(ValueError, LookupError):
            return content.decode(encoding)
    return content.decode("utf-8-sig", "surrogateescape").translate(_AS_LATIN_1)
