"""Tells a file's imports from its other code."""

import re
from functools import cache

from jitguard.source.lines import Lines


def without_imports(lines: Lines) -> Lines:
    """Their lines are left blank."""
    if not lines.text or not lines.syntax.imports:
        return lines
    text, count = _statement(lines.syntax.imports).subn(_blank, b"\n" + lines.text)
    return Lines(text[1:], lines.syntax) if count else lines


@cache
def _statement(imports: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"\n[ \t]*+(?:%s)[ \t]*+(?=\n)" % imports)


def _blank(statement: re.Match[bytes]) -> bytes:
    return b"\n" * statement[0].count(b"\n")
