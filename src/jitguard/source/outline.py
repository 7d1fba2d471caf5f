"""A file's symbols: its functions, types, variables and tests, and how they nest.

    outline = version_of(path, content).outline
    outline.function_at(12).qualified_name  # "Pool.take"
    [test.names for test in outline.tests]  # [("TestPool", "test_retry")]

Each language's patterns stand in for a parser, so broken code and parts of files have outlines too.
"""

import re
from bisect import bisect_right
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import attrgetter
from typing import NamedTuple

from jitguard.git.process import decode
from jitguard.source.heads import Head, Heads, SymbolKind
from jitguard.source.lines import MARK, Lines, as_written
from jitguard.source.skeleton import Skeleton
from jitguard.source.syntax import compiled
from jitguard.store.bounded import remembered

_WITH_CODE = (SymbolKind.FUNCTION, SymbolKind.TEST)
_OWNERS = (SymbolKind.TYPE, SymbolKind.SCOPE)
_IDLE_SPACE = rb"(?<!\w)\s++|\s++(?!\w)|,(?=\s*+[])}])"
_DEEPEST = 100  # symbols in one another; deeper ones are left out, so that look-ups stay quick


class Mark(NamedTuple):
    """A decorator, an annotation, an attribute, a modifier, or the call that declares a test."""

    name: str  # pytest.mark.skip, Test, cfg, private, it.only
    text: str  # whole, and the same however it is wrapped: @pytest.mark.skip(reason="slow")

    @property
    def is_decorator(self) -> bool:
        return self.text.startswith(("@", "#[", "["))


@dataclass(slots=True, eq=False)
class Symbol:
    kind: SymbolKind
    name: str  # a test's that is worked out as it runs reads "${each.name}"
    qualified_name: str  # with its type in front: "Pool.take", or "Pool::take" where C++ writes so
    top: int  # the line where its marks begin, counted from 1
    start: int  # the line of its name, or of the call that declares a test
    end: int  # its last line
    marks: tuple[Mark, ...]
    parent: "Symbol | None" = field(repr=False)

    @property
    def nesting(self) -> list["Symbol"]:
        """The symbols around it, outermost first, and then itself."""
        return [*self.parent.nesting, self] if self.parent else [self]

    @property
    def names(self) -> tuple[str, ...]:
        """Those of `nesting`, from which a test runner makes its id."""
        return tuple(symbol.name for symbol in self.nesting)

    @property
    def is_local(self) -> bool:
        """Whether it stands inside a function or a test."""
        return self.parent is not None and (self.parent.kind in _WITH_CODE or self.parent.is_local)

    @property
    def has_own_name(self) -> bool:
        """A test may have none, or one that is worked out as it runs."""
        return bool(self.name) and not self.name.startswith("${")

    def has_mark(self, name: str) -> bool:
        return any(mark.name == name for mark in self.marks)


class Outline:
    def __init__(self, symbols: list[Symbol]) -> None:
        self.symbols = symbols  # in the order of their starts

    @cached_property
    def functions(self) -> list[Symbol]:
        """With the tests, since only its file tells whether `test_connection` is one."""
        return [symbol for symbol in self.symbols if symbol.kind in _WITH_CODE]

    @cached_property
    def tests(self) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.kind is SymbolKind.TEST]

    def symbol_at(self, line: int) -> Symbol | None:
        """The innermost one that holds the line, be it among its marks."""
        begun = bisect_right(self.symbols, line, key=lambda symbol: symbol.top)
        around = self.symbols[begun - 1].nesting if begun else []
        return next((symbol for symbol in reversed(around) if symbol.end >= line), None)

    def function_at(self, line: int) -> Symbol | None:
        """The innermost function or test that holds the line, from its name on."""
        begun = bisect_right(self.functions, line, key=lambda symbol: symbol.start)
        around = self.functions[begun - 1].nesting if begun else []
        holders = (each for each in reversed(around) if each.kind in _WITH_CODE)
        return next((symbol for symbol in holders if symbol.end >= line), None)

    def named(self, name: str) -> list[Symbol]:
        """By its plain or its qualified name. Overloads share one."""
        return [symbol for symbol in self.symbols if name in (symbol.name, symbol.qualified_name)]


class _Found(NamedTuple):
    """A head, at the offset of its name or of the call that declares a test."""

    start: int
    kind: SymbolKind
    match: re.Match[bytes]
    groups: dict[str, bytes]


def names_of_tests(lines: Lines) -> set[str]:
    """Of the tests that a part of a file declares. It is quicker than a whole outline."""
    heads = lines.syntax.heads
    kinds = _WITH_CODE if heads.test_name or heads.test_mark else (SymbolKind.TEST,)
    tests = outline_of_lines(lines, kinds).tests if lines.has_code() else []
    return {test.name for test in tests if test.has_own_name}


def outline_of_lines(lines: Lines, kinds: Container[SymbolKind] = tuple(SymbolKind)) -> Outline:
    """For code that is read already, be it a file or a hunk. Only those kinds are looked for."""
    heads, skeleton = lines.syntax.heads, Skeleton(lines)
    breaks = partial(skeleton.text.count, b"\n")
    symbols: list[Symbol] = []
    around: list[tuple[int, Symbol]] = []  # each with the offset of its end
    line = previous = 0
    for found in _heads_in(skeleton, [head for head in heads.heads if head.kind in kinds]):
        start, done = found.start, previous  # up to there, the code belongs to other symbols
        line, previous = line + breaks(previous, start), start
        while around and around[-1][0] <= start:
            done = max(done, around.pop()[0])
        limit, parent = around[-1] if around else (len(skeleton.code), None)
        if len(around) < _DEEPEST and _can_stand_in(parent, found.kind, heads):
            top, end = skeleton.start_of_declaration(done, start), _end(found, limit, skeleton)
            span = line - breaks(top, start), line, line + breaks(start, end - 1)
            names, marks = _names(found, parent, skeleton), _marks(found, top, skeleton)
            symbols.append(Symbol(found.kind, *names, *span, marks, parent))
            around.append((end, symbols[-1]))
    _find_tests(symbols, heads)
    return Outline(symbols)


def _heads_in(skeleton: Skeleton, heads: list[Head]) -> list[_Found]:
    found = []
    taken: set[int] = set()  # the offsets of names and of opening brackets
    for head in heads:
        for match in skeleton.matches(head.pattern, head.inside):
            groups = match.groupdict()
            start = match.start("mark" if groups.get("mark") else "name")
            opening = match.start("open") if groups.get("open") else start
            if start not in taken and opening not in taken:
                taken.update((start, opening))
                found.append(_Found(start, head.kind, match, groups))
    return sorted(found, key=attrgetter("start"))


def _can_stand_in(parent: Symbol | None, kind: SymbolKind, heads: Heads) -> bool:
    if parent is None or parent.kind not in _WITH_CODE:
        return True
    return kind is not SymbolKind.VARIABLE and (heads.can_nest or kind is not SymbolKind.FUNCTION)


def _end(found: _Found, limit: int, skeleton: Skeleton) -> int:
    if found.groups.get("body") is not None:
        return min(limit, found.match.end("body"))
    closing = found.groups.get("open") and skeleton.closing(found.match.start("open"))
    return min(limit, closing) if closing else skeleton.end_of_block(found.start, limit)


def _names(found: _Found, parent: Symbol | None, skeleton: Skeleton) -> tuple[str, str]:
    """The plain one, and the qualified one."""
    groups, text = found.groups, skeleton.text[slice(*found.match.span("name"))]
    if groups.get("computed"):
        name = f"${{{_unwrapped(text)}}}"
    elif groups["name"].startswith(b'"'):
        name = _unquoted(text)
    else:
        name = " ".join(decode(groups["name"]).strip("`").split())
    qualified_name = name
    if groups.get("owner"):
        owner = decode(groups["owner"])
        qualified_name = owner + name if owner.endswith("::") else f"{owner}.{name}"
    if parent and parent.kind in _OWNERS:
        qualified_name = f"{parent.name}.{qualified_name}"
    return name, qualified_name


def _marks(found: _Found, top: int, skeleton: Skeleton) -> tuple[Mark, ...]:
    texts = skeleton.marks(top, found.start)
    for group in "mark", "options":
        if found.groups.get(group):
            texts.append(skeleton.text[slice(*found.match.span(group))])
    return tuple(map(_mark, texts))


@remembered  # most are `public`, `@Test` and the like
def _mark(written: bytes) -> Mark:
    text = _unwrapped(written)
    name = re.search(r"\w+(?:(?:\.|::|\\)\w+)*", text)
    return Mark(name[0] if name else text, text)


def _unwrapped(text: bytes) -> str:
    """Without the spaces and last commas that wrapping adds."""
    parts = text.split(MARK)
    parts[::2] = [b" ".join(compiled(_IDLE_SPACE).sub(b"", part).split()) for part in parts[::2]]
    return decode(as_written(b"".join(parts)))


def _unquoted(string: bytes) -> str:
    """With its escaped quotes as they are meant."""
    written = decode(as_written(string))
    quote = written[:1]
    return written[1:].removesuffix(quote).replace(f"\\{quote}", quote)


def _find_tests(symbols: list[Symbol], heads: Heads) -> None:
    """A function may be one by its name or a mark. What holds a test is a group."""
    is_test_name = re.compile(heads.test_name or "(?!)").match
    is_test_mark = re.compile(heads.test_mark or "(?!)").match
    function, test, group = SymbolKind.FUNCTION, SymbolKind.TEST, SymbolKind.GROUP
    for symbol in symbols:
        is_test = symbol.kind is test or (
            symbol.kind is function
            and (is_test_name(symbol.name) or any(is_test_mark(m.text) for m in symbol.marks))
        )
        if is_test and not symbol.is_local:
            symbol.kind = test
            for holder in symbol.nesting[:-1]:
                holder.kind = group
