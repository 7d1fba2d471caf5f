"""Output that needs no rich, and the rule that repository text stays text."""

import json
import sys
from typing import Any


def visible(text: str) -> str:
    """`text` with control characters, direction marks and stray bytes spelled as escapes."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else _escape(letter) for letter in text)


def say(text: str) -> None:
    """One line on stdout."""
    print(f"jitguard: {visible(text)}", flush=True)


def note(text: str) -> None:
    """One line on stderr."""
    print(f"jitguard: {visible(text)}", file=sys.stderr, flush=True)


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def describe_error(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) or type(error).__name__


def _escape(letter: str) -> str:
    if "\udc80" <= letter <= "\udcff":  # a byte that was not UTF-8
        return f"\\x{ord(letter) & 0xFF:02x}"
    return letter.encode("unicode_escape").decode()
