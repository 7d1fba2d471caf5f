"""Finds the tests in a file, by how the common test frameworks declare one."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from jitguard.source.lines import indent_of

_ARGUMENTS = rb"(?:\([^)\n]*+\))?"
_ANNOTATION = rb"@[\w.]++" + _ARGUMENTS
_TEST_MARK = (
    rb"(?:%b ){0,4}?" % _ANNOTATION
    + rb"(?:@(?:Parameterized)?Test|#\[(?:\w+::)?test|\[(?:Fact|Theory|Test\w*))\b"
)
_MORE_ANNOTATIONS = rb"(?:\s++%b){0,8}+" % _ANNOTATION
_DECLARATIONS = (
    rb"(?:async )?def (?P<python>test\w*)",  # also Ruby
    rb"func (?:\([^)\n]*\) )?(?P<go>Test\w+)\(",
    rb"func (?P<swift>test\w+)\(\)",
    rb"(?:public |static )*(?:void|function) (?P<named>test\w+) ?\(",
    # Jest, Mocha, RSpec, Minitest, ExUnit and Go's subtests.
    rb"(?:x?it|x?test|x?specify|t\.Run|Deno\.test|@test)(?:\.\w+)*[ (]+"
    rb"(?P<quote>[\"'`])(?P<described>[^\n]+?)(?P=quote)",
    rb"(?:TEST|TEST_[FP]|TEST_CASE|START_TEST|AT_SETUP|BOOST_AUTO_TEST_CASE)\((?P<macro>[^\n)]+)",
    # JUnit, Rust and .NET mark a function, on its own line or from above.
    _TEST_MARK + _ARGUMENTS + _MORE_ANNOTATIONS + rb"\]? (?:[\w<>]++ ){1,6}+(?P<inline>\w++)\(",
    _TEST_MARK + rb"[^\n]*+(?:\s++(?:@|#?\[)[^\n]*+)*+\s++[^\n(]*?(?P<marked>\w+)\(",
)
_CLOSES = (b"}", b")", b"]", b"end", b"{", b"AT_CLEANUP")
_MARKS = (b"@", b"#[", b"[")  # a decorator, an annotation or an attribute


class TestCase(NamedTuple):
    name: bytes
    declaration: int  # the line with its name, counted from 0
    stop: int  # the first line after it

    @property
    def key(self) -> int:
        return zlib.crc32(self.name)


def names_of_tests(lines: Sequence[bytes]) -> set[int]:
    """As `TestCase.key`."""
    return {zlib.crc32(_name(found)) for found in _pattern().finditer(b"\n".join([b"", *lines]))}


def tests_in(lines: Sequence[bytes]) -> Iterator[TestCase]:
    text = b"\n".join([b"", *lines])
    line, done = -1, 0
    for found in _pattern().finditer(text):
        line += text.count(b"\n", done, found.end())
        done = found.end()
        yield TestCase(_name(found), line, _end(lines, line))


def is_mark(line: bytes) -> bool:
    return line.lstrip().startswith(_MARKS)


def first_mark(lines: Sequence[bytes], declaration: int) -> int:
    """Where the decorators above a declaration begin."""
    while declaration and is_mark(lines[declaration - 1]):
        declaration -= 1
    return declaration


def _end(lines: Sequence[bytes], declaration: int) -> int:
    indent = indent_of(lines[declaration])
    is_flat = lines[declaration].startswith(b"AT_SETUP")  # Autotest indents nothing
    for number in range(declaration + 1, len(lines)):
        line = lines[number].strip()
        if is_flat:
            if line.startswith(b"AT_CLEANUP"):
                return number
        elif line and indent_of(lines[number]) <= indent and not line.startswith(_CLOSES):
            return number
    return len(lines)


def _name(found: re.Match[bytes]) -> bytes:
    assert found.lastgroup
    return found[found.lastgroup]


@cache
def _pattern() -> re.Pattern[bytes]:
    return re.compile(rb"\n[ \t]*+(?:%s)" % b"|".join(_DECLARATIONS))
