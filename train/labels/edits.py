"""A hunk as code: without comments and white space, and as the tokens that it changed."""

import re
from collections import Counter
from functools import cached_property

from jitguard.change import Hunk
from jitguard.code import code_lines
from jitguard.paths import Syntax

_TOKEN = re.compile(rb"\w+|[-+*/%&|^<>=!~?]+")


def tokens(lines: list[bytes]) -> list[bytes]:
    return _TOKEN.findall(b"\n".join(lines))


def squeezed(line: bytes) -> bytes:
    return b"".join(line.split())


class Edit:
    def __init__(self, hunk: Hunk, syntax: Syntax) -> None:
        self.hunk = hunk
        self._syntax = syntax

    @cached_property
    def old_code(self) -> list[bytes]:
        return code_lines(self.hunk.deleted, self._syntax)

    @cached_property
    def new_code(self) -> list[bytes]:
        return code_lines(self.hunk.added, self._syntax)

    @cached_property
    def is_cosmetic(self) -> bool:
        """Whether only comments, white space and line breaks changed."""
        return b"".join(self.old_code) == b"".join(self.new_code)

    @cached_property
    def brought(self) -> frozenset[bytes]:
        """The tokens of which there are more than before."""
        return frozenset(self._new_tokens - self._old_tokens)

    @cached_property
    def took(self) -> frozenset[bytes]:
        """The tokens of which there are fewer than before."""
        return frozenset(self._old_tokens - self._new_tokens)

    @cached_property
    def _old_tokens(self) -> Counter[bytes]:
        return _count(self.hunk.deleted, self.old_code)

    @cached_property
    def _new_tokens(self) -> Counter[bytes]:
        return _count(self.hunk.added, self.new_code)


def _count(lines: list[bytes], code: list[bytes]) -> Counter[bytes]:
    return Counter(tokens([line for line, is_code in zip(lines, code, strict=True) if is_code]))
