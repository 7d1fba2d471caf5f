"""Output that needs no rich, and the rule that repository text stays text."""

import contextlib
import errno
import json
import math
import sys
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TextIO, cast

from jitguard.errors import JitguardError

_LONGEST_CAUSE = 300


def visible(text: str) -> str:
    """`text` with control characters, direction marks and stray bytes spelled as escapes."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else _escape(letter) for letter in text)


def abridged(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}..."


def say(text: str, stream: TextIO) -> None:
    print(f"jitguard: {visible(text)}", file=stream, flush=True)


def note(text: str) -> None:
    """One line on stderr. If that is full or closed, there is nowhere left to say so."""
    with contextlib.suppress(OSError):
        say(text, sys.stderr)


def note_after_results(lines: Iterable[str]) -> None:
    """So that they come last where stdout and stderr go to one place."""
    sys.stdout.flush()
    for line in lines:
        note(line)


def write_diagnostic(path: str, line: int, level: str, message: str, stream: TextIO) -> None:
    """A line as compilers print them. Editors are set up for the levels "warning" and "note"."""
    print(visible(f"{path}:{line}: {level}: {message}"), file=stream)


def write_json(document: Mapping[str, object], stream: TextIO) -> None:
    print(json.dumps(document, indent=2, allow_nan=False), file=stream)


def as_json(record: "Mapping[str, object] | NamedTuple") -> dict[str, object]:
    """Named tuples become objects, a field `from_` is "from", and an undefined figure is null."""
    if not isinstance(record, Mapping):
        record = {name.removesuffix("_"): value for name, value in record._asdict().items()}
    return {name: _plain(value) for name, value in record.items()}


def describe_error(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        cause = "the output is closed" if error.errno == errno.EBADF else error.strerror
        return f"{error.filename}: {cause}" if error.filename else cause
    if isinstance(error, JitguardError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"unexpected {type(error).__name__}: {' '.join(str(error).split())[:_LONGEST_CAUSE]}"


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return as_json(value)
    if hasattr(value, "_fields"):
        return as_json(cast(NamedTuple, value))
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return None if isinstance(value, float) and math.isnan(value) else value


def _escape(letter: str) -> str:
    if "\udc80" <= letter <= "\udcff":  # a byte that was not UTF-8
        return f"\\x{ord(letter) & 0xFF:02x}"
    return letter.encode("unicode_escape").decode()
