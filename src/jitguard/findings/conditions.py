"""Edits that leave an `if` standing, but keep it from doing its job."""

import re

from jitguard.git.change import Hunk

_LONGEST_LINE = 500
_IF = rb"[\s}]*+(?:else )?(?:if|elif|elsif)\b(.*?)(?::|\{|;? then)?\s*+"
# Conditions are compared without their spaces and round brackets.
_NEVER = (b"false", b"False", b"0")
_DECIDING = [
    *((b"False", b"and"), (b"false", b"and"), (b"false", b"&&"), (b"0", b"&&")),
    *((b"True", b"or"), (b"true", b"or"), (b"true", b"||"), (b"1", b"||")),
]
_OPPOSITES = [(b"==", b"!="), (b"isNone", b"isnotNone")]


def switches_off(hunk: Hunk) -> bool:
    """Whether it gives a condition the same answer every time, as `if False and` does."""
    old, new = _conditions(hunk)
    if not old or old in _NEVER:
        return False
    decided = (form for a, sign in _DECIDING for form in (a + sign + old, old + sign + a))
    return new in _NEVER or new in decided


def inverts(hunk: Hunk) -> bool:
    old, new = _conditions(hunk)
    return bool(old) and (new in _negations(old) or old in _negations(new))


def _negations(condition: bytes) -> list[bytes]:
    swapped = [condition.replace(a, b) for a, b in _OPPOSITES if condition.count(a) == 1]
    return [b"!" + condition, b"not" + condition, *swapped]


def _conditions(hunk: Hunk) -> tuple[bytes, bytes]:
    """Before and after. Both are empty unless the hunk edits one line, which is an `if`."""
    if len(hunk.deleted) == len(hunk.added) == 1:
        old, new = (re.fullmatch(_IF, line[:_LONGEST_LINE]) for line in hunk.deleted + hunk.added)
        if old and new:
            return old[1].translate(None, b" \t()"), new[1].translate(None, b" \t()")
    return b"", b""
