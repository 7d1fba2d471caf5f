"""A file's symbols: its functions, types, variables and tests, and how they nest.

    outline = version_of(path, content).outline
    outline.function_at(12).qualified_name  # "Pool.take"
    [test.names for test in outline.tests]  # [("TestPool", "test_retry")]

Each language's patterns stand in for a parser, so broken code and parts of files have outlines too.
"""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from jitguard.git.process import decode
from jitguard.source.heads import Head, Heads, SymbolKind
from jitguard.source.lines import Lines
from jitguard.source.skeleton import Skeleton
from jitguard.source.syntax import compiled

_WITH_CODE = (SymbolKind.FUNCTION, SymbolKind.TEST)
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
        return any(symbol.kind in _WITH_CODE for symbol in self.nesting[:-1])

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
    """A head, and the offsets of its symbol."""

    start: int
    end: int
    kind: SymbolKind
    match: re.Match[bytes]
    groups: set[str]  # those that took part in the match


def names_of_tests(lines: Lines) -> set[str]:
    """Of the tests that a part of a file declares. It is quicker than a whole outline."""
    heads = lines.syntax.heads
    kinds = _WITH_CODE if heads.test_name or heads.test_mark else (SymbolKind.TEST,)
    tests = outline_of_lines(lines, kinds).tests if lines.has_code() else []
    return {test.name for test in tests if test.has_own_name}


def outline_of_lines(lines: Lines, kinds: Container[SymbolKind] = tuple(SymbolKind)) -> Outline:
    """For code that is read already, be it a file or a hunk. Only those kinds are looked for."""
    heads, skeleton = lines.syntax.heads, Skeleton(lines)
    symbols: list[Symbol] = []
    around: list[tuple[int, Symbol]] = []  # each with the offset of its end
    done = 0
    for found in _heads_in(skeleton, [head for head in heads.heads if head.kind in kinds]):
        while around and around[-1][0] <= found.start:
            done = max(done, around.pop()[0])
        parent = around[-1][1] if around else None
        if len(around) < _DEEPEST and _can_stand_in(parent, found.kind, heads):
            if around and around[-1][0] < found.end:
                found = found._replace(end=around[-1][0])
            symbols.append(_symbol(found, parent, done, skeleton, heads))
            around.append((found.end, symbols[-1]))
        done = found.start
    for test in symbols:
        if test.kind is SymbolKind.TEST and not test.is_local:
            for holder in test.nesting[:-1]:
                holder.kind = SymbolKind.GROUP
    return Outline(symbols)


def _heads_in(skeleton: Skeleton, heads: list[Head]) -> list[_Found]:
    found = []
    taken: set[int] = set()  # the offsets of names and of opening brackets
    for head in heads:
        for match in skeleton.matches(head.pattern, head.inside):
            groups = {name for name, text in match.groupdict().items() if text is not None}
            start = match.start("mark" if "mark" in groups else "name")
            opening = match.start("open") if "open" in groups else start
            if taken.isdisjoint((start, opening)):
                taken.update((start, opening))
                end = _end(match, groups, start, skeleton)
                found.append(_Found(start, end, head.kind, match, groups))
    return sorted(found, key=lambda each: each.start)


def _end(match: re.Match[bytes], groups: set[str], start: int, skeleton: Skeleton) -> int:
    if "body" in groups:
        return match.end()
    closing = skeleton.closing(match.start("open")) if "open" in groups else None
    return closing or skeleton.end_of_block(start)


def _can_stand_in(parent: Symbol | None, kind: SymbolKind, heads: Heads) -> bool:
    if parent is None or parent.kind not in _WITH_CODE:
        return True
    return kind is not SymbolKind.VARIABLE and (heads.can_nest or kind is not SymbolKind.FUNCTION)


def _symbol(
    found: _Found, parent: Symbol | None, done: int, skeleton: Skeleton, heads: Heads
) -> Symbol:
    """`done` is the offset up to which the code belongs to other symbols."""
    match, kind = found.match, found.kind
    name = qualified_name = _name(found, skeleton)
    if "owner" in found.groups:
        owner = decode(match["owner"])
        qualified_name = owner + name if owner.endswith("::") else f"{owner}.{name}"
    if parent and parent.kind in (SymbolKind.TYPE, SymbolKind.SCOPE):
        qualified_name = f"{parent.name}.{qualified_name}"
    top = skeleton.start_of_declaration(done, found.start)
    marks = tuple(map(_mark, _marks(found, top, skeleton, heads)))
    first, start, end = map(skeleton.line_at, (top, found.start, found.end - 1))
    symbol = Symbol(kind, name, qualified_name, first, start, end, marks, parent)
    if kind is SymbolKind.FUNCTION and _is_test(symbol, heads):
        symbol.kind = SymbolKind.TEST
    return symbol


def _name(found: _Found, skeleton: Skeleton) -> str:
    match = found.match
    if "computed" in found.groups:
        return f"${{{skeleton.unwrapped(*match.span('name'))}}}"
    if match["name"].startswith(b'"'):
        return skeleton.string(*match.span("name"))
    return " ".join(decode(match["name"]).strip("`").split())


def _marks(found: _Found, top: int, skeleton: Skeleton, heads: Heads) -> Iterator[str]:
    pattern = compiled(rb"@@++|\b(?:%s)(?!\w)" % (heads.modifiers or b"(?!)"))
    for mark in pattern.finditer(skeleton.code, top, found.start):
        yield skeleton.unwrapped(*mark.span())
    for group in "mark", "options":
        if group in found.groups:
            yield skeleton.unwrapped(*found.match.span(group))


@lru_cache(1024)  # most are `public`, `@Test` and the like
def _mark(text: str) -> Mark:
    name = re.search(r"\w+(?:(?:\.|::|\\)\w+)*", text)
    return Mark(name[0] if name else text, text)


def _is_test(function: Symbol, heads: Heads) -> bool:
    is_named_so = heads.test_name and re.match(heads.test_name, function.name)
    is_marked = heads.test_mark and any(re.match(heads.test_mark, m.text) for m in function.marks)
    return bool(is_named_so or is_marked) and not function.is_local
