"""The named functions and methods of a file, and their lines, as plain values."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from jitguard.source.detection import syntax_of_file
from jitguard.source.outline import outline_of


class Function(NamedTuple):
    name: str  # as `Symbol.qualified_name`
    start: int
    end: int


def functions_in(content: bytes, path: str) -> list[Function]:
    functions = outline_of(content, syntax_of_file(path, content)).functions
    return [Function(each.qualified_name, each.start, each.end) for each in functions]


def function_at(functions: Sequence[Function], line: int) -> Function | None:
    """The innermost of a file's functions that holds the line."""
    started = bisect_right(functions, line, key=lambda function: function.start)
    return next(
        (functions[at] for at in reversed(range(started)) if functions[at].end >= line), None
    )
