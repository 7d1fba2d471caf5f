"""Finds the hunks that only move whole definitions. Any other change of order is logic."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from jitguard.source.file_diff import Edit
from jitguard.source.file_version import FileVersion
from jitguard.source.heads import SymbolKind
from jitguard.source.lines import indent_of
from jitguard.source.sides import new_span, old_span
from jitguard.source.syntax import WHOLE_LINES

Code = tuple[bytes, ...]  # lines, of which none is blank

_OPENS_NO_BLOCK = (b"}", b")", b"]", b"{", b"where", b"throws ", b"\0", b"#")
# A class needs its base above it, and routes are tried in the order of their decorators.
_NEEDS_ITS_PLACE = rb"(?m)^(?:class \w++\(|(?:export )?class \w++ extends |@\w++\.[\w.]++\()"
_MOST_LINES_ABOVE = 3000
_MOST_HUNKS = 1000  # with more, doubt remains


class _Definition(NamedTuple):
    place: Code  # the heads of the blocks around it
    code: Code


def find_moved(edits: list[Edit], suspects: list[Edit]) -> set[Edit]:
    """Those of `suspects` whose definitions are, unchanged, on the other side of `edits`."""
    whole = {edit: found for edit in suspects if (found := _only_definitions(edit))}
    if len(whole) > _MOST_HUNKS:
        return set()
    first_lines = {each.code[0] for found in whole.values() for each in found}
    surplus = Counter[_Definition]()
    for edit in edits if whole else []:
        if first_lines.intersection(_code(edit.old.split())):
            surplus.subtract(_definitions(edit.diff.old, old_span(edit.hunk)))
        if first_lines.intersection(_code(edit.new.split())):
            surplus.update(_definitions(edit.diff.new, new_span(edit.hunk)))
    return {edit for edit, found in whole.items() if not any(surplus[each] for each in found)}


def _only_definitions(edit: Edit) -> list[_Definition]:
    """Those of both sides. There are none if the hunk holds any other code."""
    if edit.diff.syntax.tokens in WHOLE_LINES:
        return []
    found = []
    for version, span, lines in (
        (edit.diff.old, old_span(edit.hunk), edit.old),
        (edit.diff.new, new_span(edit.hunk), edit.new),
    ):
        if code := _code(lines.split()):
            definitions = list(_definitions(version, span))
            if code != tuple(line for each in definitions for line in each.code):
                return []
            found += definitions
    return found


def _definitions(version: FileVersion, span: "slice[int, int, None]") -> Iterator[_Definition]:
    """The outermost ones that lie wholly in these lines, and could stand elsewhere."""
    symbols, done = version.outline.symbols, span.start
    first, last = (bisect_right(symbols, n, key=lambda s: s.top) for n in (span.start, span.stop))
    for symbol in symbols[first:last]:
        if done < symbol.top and symbol.end <= span.stop and symbol.kind is not SymbolKind.VARIABLE:
            code, done = _code(version.marked[symbol.top - 1 : symbol.end]), symbol.end
            if code and not re.search(_NEEDS_ITS_PLACE, b"\n".join(code)):
                yield _Definition(_place(version.marked, symbol.top - 1), code)


def _code(lines: list[bytes]) -> Code:
    return tuple(line.rstrip() for line in lines if line.strip())


def _place(file: list[bytes], start: int) -> Code:
    """An outline lacks blocks such as `if DEBUG:` and `#ifdef`, so indentation finds them all."""
    enclosing, conditions, indent = [], 0, indent_of(file[start])
    for line in reversed(_code(file[max(0, start - _MOST_LINES_ABOVE) : start])):
        if line.startswith((b"#if", b"#el", b"#endif")):
            if not conditions and not line.startswith(b"#endif"):
                enclosing.append(line)
            conditions = max(0, conditions + line.startswith(b"#endif") - line.startswith(b"#if"))
        elif indent_of(line) < indent and not line.lstrip().startswith(_OPENS_NO_BLOCK):
            enclosing.append(line)
            indent = indent_of(line)
    return tuple(enclosing)
