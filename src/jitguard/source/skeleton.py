"""A file's code as the patterns of heads.py read it, and where its brackets and blocks end."""

import re
from collections.abc import Iterator
from functools import cache

from jitguard.source.lines import GOES_ON, MARK, Lines
from jitguard.source.syntax import compiled

_PARTNERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_MARGIN = re.compile(rb"\n(\s*+)")
_STILL_INSIDE = rb"[])}{]|(?:end|rescue|ensure)\b(?! *+[=.(])"  # although indented like the head
# After a line's last sign: blank lines, and then one that continues it or is indented below a head.
_NEXT_IN_BLOCK = rb"(?<=[\\,(\[])\s++|(?:[^\S\n]*+\n)++[^\S\n]{%d}(?=\s|%s)"
_BREAK_IN_STRING = GOES_ON + MARK + b"\n" + MARK
_KEPT_RETURN = b"\0\4\0"  # a shell script's, which is read as a string


class Skeleton:
    """`code` has no comments. Strings and decorators are blanked, line breaks and all.

    It starts with a line break. An offset in it also holds for `text`, which has no blanks.
    """

    def __init__(self, lines: Lines) -> None:
        self._heads = heads = lines.syntax.heads
        self.text = b"\n" + lines.text
        if lines.syntax.keeps_returns:
            self.text = self.text.replace(_KEPT_RETURN, b"")
        self._closings: dict[bytes, dict[int, int]] = {}
        parts = self.text.replace(_BREAK_IN_STRING, b"....").split(MARK)
        parts[1::2] = [b'"' * len(string) for string in parts[1::2]]
        self.code = b'"'.join(parts)
        if heads.hide:
            self.code = heads.hide(self.code)
        if heads.decorator:
            self.code = self._without_decorators(heads.decorator)
        self._only_marks = rb"(?:[\s@]++|(?:%s)\b)*+" % (heads.modifiers or b"@")
        self._mark = rb"@@++|\b(?:%s)(?!\w)" % (heads.modifiers or b"(?!)")

    def matches(self, pattern: bytes, inside: bytes = b"") -> Iterator[re.Match[bytes]]:
        for area in compiled(inside or rb".+").finditer(self.code):
            yield from compiled(pattern).finditer(self.code, *area.span())

    def marks(self, start: int, stop: int) -> list[bytes]:
        """The text of each decorator and modifier here."""
        found = compiled(self._mark).finditer(self.code, start, stop)
        return [self.text[mark.start() : mark.end()] for mark in found]

    def closing(self, offset: int) -> int | None:
        """The offset after the partner of the bracket here. None if there is no such pair."""
        opener = self.code[offset : offset + 1]
        if opener not in _PARTNERS:
            return None
        if opener not in self._closings:
            self._closings[opener] = _pairs(self.code, opener)
        return self._closings[opener].get(offset)

    def end_of_block(self, offset: int, limit: int) -> int:
        """The offset after this line and all that is indented below it."""
        margin = _MARGIN.match(self.code, self.code.rfind(b"\n", 0, offset))
        block = _block(len(margin[1]) if margin else 0).match(self.code, offset, limit)
        return block.end() if block else offset

    def start_of_declaration(self, earliest: int, name: int) -> int:
        """Where the decorators, modifiers and types before a name begin."""
        code = self.code
        start = earliest
        for sign in b";{}":
            start = code.rfind(sign, start, name) + 1 or start
        if not self._heads.has_semicolons:
            only_marks = compiled(self._only_marks)
            line_break = code.rfind(b"\n", start, name)
            while line_break >= 0:
                above = code.rfind(b"\n", start, line_break)
                if above < 0 or not only_marks.fullmatch(code, above, line_break):
                    break
                line_break = above
            start = max(start, line_break)
        return name - len(code[start:name].lstrip())

    def _without_decorators(self, decorator: bytes) -> bytes:
        code, done = bytearray(self.code), 0
        for found in compiled(decorator).finditer(self.code):
            start = found.end() - len(found[0].lstrip())
            if start >= done:
                done = self.closing(found.end() - 1) or found.end()
                code[start:done] = b"@" * (done - start)
        return bytes(code)


@cache
def _block(indent: int) -> re.Pattern[bytes]:
    following = _NEXT_IN_BLOCK % (indent, _STILL_INSIDE)
    return re.compile(rb"[^\n]*\S(?:(?:%s)[^\n]*\S)*+[^\n]*+" % following)


def _pairs(code: bytes, opener: bytes) -> dict[int, int]:
    """By the offset of each such bracket, the one after its partner."""
    pairs, opened, offset = {}, [], -1
    for between in code.replace(_PARTNERS[opener], opener).split(opener)[:-1]:
        offset += len(between) + 1
        if code[offset] == opener[0]:
            opened.append(offset)
        elif opened:
            pairs[opened.pop()] = offset + 1
    return pairs
