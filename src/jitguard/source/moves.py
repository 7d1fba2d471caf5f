"""Finds the hunks that only move whole definitions. Any other change of order is logic."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple

from jitguard.git.process import encode
from jitguard.source.file_diff import Edit
from jitguard.source.file_version import FileVersion
from jitguard.source.heads import SymbolKind
from jitguard.source.imports import imports_of
from jitguard.source.lines import MARK, indent_of
from jitguard.source.outline import Symbol
from jitguard.source.sides import new_span, old_span
from jitguard.source.syntax import WHOLE_LINES, compiled

Code = tuple[bytes, ...]  # lines, of which none is blank

_OPENS_NO_BLOCK = (b"}", b")", b"]", b"{", b"where", b"throws ", b"\0", b"#")
# A class needs its base above it, and routes are tried in the order of their decorators.
_NEEDS_ITS_PLACE = rb"(?m)^(?:class \w++\(|(?:export )?class \w++ extends |@\w++\.[\w.]++\()"
_TOP = attrgetter("top")
_MOST_LINES_ABOVE = 3000
_MOST_HUNKS = 1000  # with more, doubt remains


class _Definition(NamedTuple):
    """It means the same wherever all of this is the same."""

    place: Code  # the heads of the blocks around it
    code: Code
    uses: frozenset[bytes]  # the names that its file defines or imports
    uses_too_soon: frozenset[bytes]  # as it is defined, though they are defined further down
    is_used_too_soon: bool


class _Definitions:
    """Those of one version of a file."""

    def __init__(self, version: FileVersion) -> None:
        self._version, self._symbols = version, version.outline.symbols

    def within(self, span: "slice[int, int, None]") -> Iterator[_Definition]:
        """The outermost ones that lie wholly in these lines, and could stand elsewhere."""
        symbols, marked, done = self._symbols, self._version.marked, span.start
        first, last = (bisect_right(symbols, n, key=_TOP) for n in (span.start, span.stop))
        for symbol in symbols[first:last]:
            is_whole = done < symbol.top and symbol.end <= span.stop
            if is_whole and symbol.kind is not SymbolKind.VARIABLE:
                code, done = _code(marked[symbol.top - 1 : symbol.end]), symbol.end
                if code and not re.search(_NEEDS_ITS_PLACE, b"\n".join(code)):
                    yield self._definition(symbol, code)

    def _definition(self, symbol: Symbol, code: Code) -> _Definition:
        defined, top, end = self._defined, symbol.top, symbol.end
        at_once = _names_in(self._outside_functions[top - 1 : end])
        return _Definition(
            _place(self._version.marked, top - 1),
            code,
            frozenset(defined.keys() & _names_in(code)),
            frozenset(name for name in at_once if defined.get(name, 0) > end),
            self._first_uses.get(encode(symbol.name), top) < top,
        )

    @cached_property
    def _defined(self) -> dict[bytes, int]:
        """The first line that gives each of the file's own names a meaning."""
        names = [(line, each.alias) for each, line in imports_of(self._version.reading.lines)]
        names += [(symbol.top, symbol.name) for symbol in self._symbols if not symbol.parent]
        return {encode(name): line for line, name in sorted(names, reverse=True)}

    @cached_property
    def _outside_functions(self) -> list[bytes]:
        """The lines that run as the file is loaded, without strings. The others are blank."""
        lines = [b" ".join(line.split(MARK)[::2]) for line in self._version.marked]
        for function in self._version.outline.functions:
            lines[function.start : function.end] = [b""] * (function.end - function.start)
        return lines

    @cached_property
    def _first_uses(self) -> dict[bytes, int]:
        lines = reversed([*enumerate(self._outside_functions, 1)])
        return {name: number for number, line in lines if line for name in _names_in([line])}


def find_moved(edits: list[Edit], suspects: list[Edit]) -> set[Edit]:
    """Those of `suspects` whose definitions are, unchanged, on the other side of `edits`."""
    read = cache(_Definitions)
    whole = {edit: found for edit in suspects if (found := _only_definitions(edit, read))}
    if len(whole) > _MOST_HUNKS:
        return set()
    first_lines = {each.code[0] for found in whole.values() for each in found}
    surplus = Counter[_Definition]()
    for edit in edits if whole else []:
        if first_lines.intersection(_code(edit.old.split())):
            surplus.subtract(read(edit.diff.old).within(old_span(edit.hunk)))
        if first_lines.intersection(_code(edit.new.split())):
            surplus.update(read(edit.diff.new).within(new_span(edit.hunk)))
    return {edit for edit, found in whole.items() if not any(surplus[each] for each in found)}


def _only_definitions(edit: Edit, read: Callable[[FileVersion], _Definitions]) -> list[_Definition]:
    """Those of both sides. There are none if the hunk holds any other code."""
    if edit.diff.syntax.tokens in WHOLE_LINES:
        return []
    found = []
    for version, span, lines in (
        (edit.diff.old, old_span(edit.hunk), edit.old),
        (edit.diff.new, new_span(edit.hunk), edit.new),
    ):
        if code := _code(lines.split()):
            definitions = list(read(version).within(span))
            if code != tuple(line for each in definitions for line in each.code):
                return []
            found += definitions
    return found


def _names_in(lines: Sequence[bytes]) -> list[bytes]:
    """Not those of members."""
    return compiled(rb"(?<![\w.])\w++").findall(b"\n".join(lines))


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
