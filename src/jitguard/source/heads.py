"""How a language begins a function, a type or a test, and the patterns that languages share.

The patterns read code without comments, in which each string is a run of `"` and each decorator a
run of `@`. Their brackets nest only a few deep and never backtrack, so the time that they take
grows with the file and no faster.
"""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple


class SymbolKind(Enum):
    FUNCTION = "function"  # also a method
    TYPE = "type"
    VARIABLE = "variable"  # or a constant, outside any function
    TEST = "test"
    GROUP = "group"  # of tests: a `describe`, or a class or module that holds tests
    SCOPE = "scope"  # holds symbols, and defines no type: Rust's `mod` and `impl`


class Head(NamedTuple):
    """The start of one kind of symbol. These groups of its pattern have a meaning:

    name      a word, or a string
    computed  matches if the name is an expression, as in `t.Run(each.name, ...)`
    owner     a type that the head names itself, as Go's receiver
    mark      the call that declares a test, as `it.skip`; `options` follow the test's name
    open      the bracket whose partner ends the symbol; without one, what is indented below does
    body      all the rest of the symbol
    """

    kind: SymbolKind
    pattern: bytes
    inside: bytes = b""  # if given, only the matches of this pattern are searched


class Heads(NamedTuple):
    heads: tuple[Head, ...]  # where two match one symbol, the first counts
    decorator: bytes = b""  # if it ends with a bracket, it runs to that bracket's partner
    modifiers: bytes = b""
    test_name: str = ""  # a function with such a name is a test,
    test_mark: str = ""  # and so is one with such a mark
    has_semicolons: bool = False  # so a line break ends no declaration
    can_nest: bool = True  # if not, what looks like a function inside another is a macro
    hide: Callable[[bytes], bytes] | None = None  # blanks what misleads, and keeps the length


def function(pattern: bytes) -> Head:
    return Head(SymbolKind.FUNCTION, pattern)


def type_(pattern: bytes, inside: bytes = b"") -> Head:
    return Head(SymbolKind.TYPE, pattern, inside)


def variable(pattern: bytes, inside: bytes = b"") -> Head:
    return Head(SymbolKind.VARIABLE, pattern, inside)


def test(pattern: bytes) -> Head:
    return Head(SymbolKind.TEST, pattern)


def group(pattern: bytes) -> Head:
    return Head(SymbolKind.GROUP, pattern)


def brackets(start: bytes, end: bytes, depth: int, plain: bytes = b"") -> bytes:
    plain = plain or rb"[^%s%s]++" % (start, end)
    inside = plain if depth == 1 else plain + b"|" + brackets(start, end, depth - 1, plain)
    return rb"%s(?:%s)*+%s" % (start, inside, end)


ROUND = brackets(rb"\(", rb"\)", 4)
SQUARE = brackets(rb"\[", rb"\]", 3)
CURLY = brackets(rb"\{", rb"\}", 3)
ANGLE = brackets(b"<", b">", 3, plain=rb"[^<>;]++(?:(?<=[-=])>)?")  # an arrow closes nothing
WORD = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
NAME = rb"(?P<name>%s)" % WORD
BRACE = rb"(?P<open>\{)"
LINE = rb"\n[ \t]*+"
WORD_START = rb"(?<![\w$.@\x80-\xff])(?=[#~\w$\x80-\xff])"
# It spares a pattern that has no fixed start the words that no bracket follows.
CALL_START = rb"(?<![\w$.@\x80-\xff])(?=[#\w$\x80-\xff][\w$\x80-\xff]*+\s*+[(<])"
NO_KEYWORD = (
    rb"(?<!new )(?!(?:if|for|foreach|while|switch|catch|try|synchronized|when"
    rb"|return|async|new|delegate|base|this|constexpr|sizeof|decltype|noexcept"
    rb"|requires|__attribute__)\b)"
)
ANNOTATION = rb"@(?<![\w)]@)(?!interface\b)[\w.:]++(?: ?\()?"
CLASS = type_(
    rb"\b(?:class|interface|enum|struct|record|trait|object) ++(?:class ++|[A-Z_]{4,}+ (?=[A-Z]))?"
    rb"%s(?:[^{};=()]{1,300}+|%s){0,6}+%s" % (NAME, ROUND, BRACE)
)

_DESCRIBED = LINE + rb'(?P<mark>(?:%s)(?:\.\w++)*+)(?: *+\(\s*+| ++)(?P<name>"++)'
# Frameworks in many languages have taken over RSpec's words.
DESCRIBED_TESTS = (
    group(_DESCRIBED % rb"x?describe|x?context|group|suite"),
    test(_DESCRIBED % rb"x?it|x?test|x?specify|@test"),
)
ONLY_TESTS = Heads(DESCRIBED_TESTS)
# For a language that begins each definition with a keyword, and is indented as usual.
BY_KEYWORD = Heads(
    (
        *DESCRIBED_TESTS,
        function(
            LINE + rb"(?:[a-z@]++ ){0,4}?(?:defp?|func|fn|function|sub) "
            rb"(?:(?P<owner>\w++)[.:])?" + NAME
        ),
        type_(
            LINE
            + rb"(?:[a-z@]++ ){0,4}?(?:class|struct|enum|protocol|extension|contract|defmodule) "
            rb"(?:\w++\.)*+" + NAME
        ),
    ),
    decorator=LINE + rb"@(?=[A-Z])\w++\(?",
    modifiers=b"public|private|static|override|local|pub",
    test_name=r"test(?![a-z])",
    test_mark=r"@Test\b",
)
