"""Edits that leave an `if` standing, but keep it from doing its job."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from jitguard.source.file_diff import EditedPassage
from jitguard.source.lines import MARK, WHITE_SPACE

_LONGEST_LINE = 500
_STRING = b"%b[^%b]*+%b" % (MARK, MARK, MARK)
_BRACKETS = rb"\([^()]*+\)|\[[^][]*+\]"
# These are for a line whose brackets, with all that they hold, have become tildes.
_KEYWORD = rb"\b(if|elif|elsif|elseif|unless)\b\s*+"
_BEFORE_A_STATEMENT = rb"~++(?=\s*+(?!(?:and|or|is|in|not)\b)\w)"  # as in C
# A colon or a brace may end a condition or be a part of it, so there is more than one reading.
_READINGS = [
    _KEYWORD + b"(%b)" % _BEFORE_A_STATEMENT,
    *(
        _KEYWORD + b"(?!%b)%b" % (_BEFORE_A_STATEMENT, condition)
        for condition in (
            # Up to the first such sign, and without the statement that Go allows before it.
            rb"(?:[^;{]*+;(?=.*\{))?([^;]*?)(?=[:{]|;?\s*+\b(?:then|else)\b|\s*+$)",
            rb"(.*?)(?=(?:[:{]|;?\s*+\bthen)\s*+$)",  # up to the last
            rb"((?:(?!:\s|\belse\b|;).)*+)$",  # the rest of the line, as in Ruby
        )
    ),
]
# Conditions are compared without their spaces and round brackets.
_DECIDING = [
    *((b"False", b"and"), (b"false", b"and"), (b"false", b"&&"), (b"0", b"&&")),
    *((b"True", b"or"), (b"true", b"or"), (b"true", b"||"), (b"1", b"||")),
]
_CONSTANTS = {constant for constant, _ in _DECIDING}
_OPPOSITES = [(b"==", b"!="), (b"isNone", b"isnotNone")]


class _Check(NamedTuple):
    condition: bytes
    is_unless: bool
    rest: bytes  # of its line


EditedChecks = list[tuple[_Check, _Check]]  # each before and after


def switches_off(pairs: EditedChecks) -> bool:
    """Whether they now have the same answer every time, as with `if False and`."""
    return bool(pairs) and all(_is_decided(old.condition, new.condition) for old, new in pairs)


def inverts(pairs: EditedChecks) -> bool:
    return bool(pairs) and all(_are_opposite(old, new) for old, new in pairs)


def _is_decided(old: bytes, new: bytes) -> bool:
    decided = (form for a, sign in _DECIDING for form in (a + sign + old, old + sign + a))
    return old not in _CONSTANTS and (new in _CONSTANTS or new in decided)


def _are_opposite(old: _Check, new: _Check) -> bool:
    if old.is_unless != new.is_unless:
        return old.condition == new.condition
    return new.condition in _negations(old.condition) or old.condition in _negations(new.condition)


def _negations(condition: bytes) -> list[bytes]:
    swapped = [condition.replace(a, b) for a, b in _OPPOSITES if condition.count(a) == 1]
    return [b"!" + condition, b"not" + condition, *swapped]


def edited_checks(edit: EditedPassage) -> EditedChecks:
    """There are none if the edit changes any other code."""
    old = _code([line for each in edit.edits for line in each.old.split()])
    new = _code([line for each in edit.edits for line in each.new.split()])
    if len(old) != len(new):
        return []
    pairs = []
    for old_line, new_line in zip(old, new, strict=True):
        if _dense(old_line) != _dense(new_line):
            readings = zip(_readings(old_line), _readings(new_line), strict=True)
            alike = [(a, b) for a, b in readings if a and b and a.rest == b.rest]
            if not alike:
                return []
            pairs.append(alike[0])
    return pairs


def _code(lines: list[bytes]) -> list[bytes]:
    """Those that hold code. A checksum stands for each string."""
    return [
        re.sub(_STRING, lambda string: b'"%d"' % crc32(string[0]), line)[:_LONGEST_LINE]
        for line in lines
        if line.strip()
    ]


def _readings(line: bytes) -> Iterator[_Check | None]:
    flat, count = line, 1
    while count:
        flat, count = re.subn(_BRACKETS, lambda brackets: b"~" * len(brackets[0]), flat)
    for pattern in _READINGS:
        if found := re.search(pattern, flat):
            start, end = found.span(2)
            rest = line[: found.start()] + line[found.end(1) : start] + line[end:]
            yield _Check(_dense(line[start:end]), found[1] == b"unless", _dense(rest))
        else:
            yield None


def _dense(code: bytes) -> bytes:
    return code.translate(None, WHITE_SPACE + b"()")
