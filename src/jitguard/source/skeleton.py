"""A file's code as the patterns of heads.py read it, and where its brackets and blocks end."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from jitguard.git.process import decode
from jitguard.source.lines import GOES_ON, MARK, Lines, as_written
from jitguard.source.syntax import compiled

_PARTNERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_CONTINUES = (b"\\", b",", b"(", b"[")  # at the end of a line
_STILL_INSIDE = rb"[])}{]|(?:end|rescue|ensure)\b(?! *+[=.(])"  # although indented like the head
_IDLE_SPACE = rb"(?<!\w)\s++|\s++(?!\w)|,(?=\s*+[])}])"
_BREAK_IN_STRING = GOES_ON + MARK + b"\n" + MARK
_KEPT_RETURN = b"\0\4\0"  # a shell script's, which is read as a string


class Skeleton:
    """`code` has no comments. Strings and decorators are blanked, line breaks and all.

    It starts with a line break, and an offset in it also holds for the text behind the blanks.
    """

    def __init__(self, lines: Lines) -> None:
        self._heads = heads = lines.syntax.heads
        self._text = b"\n" + lines.text.replace(_KEPT_RETURN, b"")
        self._line_ends = _line_ends(self._text.split(b"\n"))
        self._closings: dict[bytes, dict[int, int]] = {}
        parts = self._text.replace(_BREAK_IN_STRING, b"....").split(MARK)
        parts[1::2] = [b'"' * len(string) for string in parts[1::2]]
        self.code = b'"'.join(parts)
        if heads.hide:
            self.code = heads.hide(self.code)
        if heads.decorator:
            self.code = self._without_decorators(heads.decorator)

    def matches(self, pattern: bytes, inside: bytes = b"") -> Iterator[re.Match[bytes]]:
        for area in compiled(inside or rb".+").finditer(self.code):
            yield from compiled(pattern).finditer(self.code, *area.span())

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_ends, offset)

    def closing(self, offset: int) -> int | None:
        """The offset after the partner of the bracket here. None if there is no such pair."""
        opener = self.code[offset : offset + 1]
        if opener not in _PARTNERS:
            return None
        if opener not in self._closings:
            self._closings[opener] = dict(_pairs(self.code, opener))
        return self._closings[opener].get(offset)

    def end_of_block(self, offset: int) -> int:
        """The offset after this line and all that is indented below it."""
        line_ends, last_lines = self._blocks
        return line_ends[last_lines[bisect_right(line_ends, offset)]] - 1

    def start_of_declaration(self, earliest: int, name: int) -> int:
        """Where the decorators, modifiers and types before a name begin."""
        code = self.code
        start = earliest
        for sign in b";{}":
            start = code.rfind(sign, start, name) + 1 or start
        if not self._heads.has_semicolons:
            only_marks = compiled(rb"(?:[\s@]++|(?:%s)\b)*+" % (self._heads.modifiers or b"@"))
            line_break = code.rfind(b"\n", start, name)
            while line_break >= 0:
                above = code.rfind(b"\n", start, line_break)
                if above < 0 or not only_marks.fullmatch(code, above, line_break):
                    break
                line_break = above
            start = max(start, line_break)
        return name - len(code[start:name].lstrip())

    def unwrapped(self, start: int, stop: int) -> str:
        """The text here, without the spaces and last commas that wrapping adds."""
        text = self._text[start:stop]
        if text.lstrip(b"@").isalnum():
            return text.decode()
        parts = text.split(MARK)
        parts[::2] = [b" ".join(compiled(_IDLE_SPACE).sub(b"", p).split()) for p in parts[::2]]
        return decode(as_written(b"".join(parts)))

    def string(self, start: int, stop: int) -> str:
        """What stands between the quotes here, with its escaped quotes as they are meant."""
        written = decode(as_written(self._text[start:stop]))
        quote = written[:1]
        return written[1:].removesuffix(quote).replace(f"\\{quote}", quote)

    def _without_decorators(self, decorator: bytes) -> bytes:
        code, done = bytearray(self.code), 0
        for found in compiled(decorator).finditer(self.code):
            start = found.end() - len(found[0].lstrip())
            if start >= done:
                done = self.closing(found.end() - 1) or found.end()
                code[start:done] = b"@" * (done - start)
        return bytes(code)

    @cached_property
    def _blocks(self) -> tuple[list[int], list[int]]:
        """For each line of `code`: where it ends, and the last line of the block that it opens."""
        lines = self.code.split(b"\n")
        last_lines = list(range(len(lines)))
        opened = [(-1, 0)]  # the indentation and the number of each line whose block is open
        previous, is_continued = 0, False
        still_inside = compiled(_STILL_INSIDE).match
        for number, line in enumerate(lines):
            if code := line.lstrip():
                indent, code = len(line) - len(code), code.rstrip()
                if indent <= opened[-1][0] and not is_continued:
                    shallowest = indent + 1 if still_inside(code) else indent
                    while opened[-1][0] >= shallowest:
                        last_lines[opened.pop()[1]] = previous
                if indent > opened[-1][0]:
                    opened.append((indent, number))
                previous, is_continued = number, code.endswith(_CONTINUES)
        for _, number in opened[1:]:
            last_lines[number] = previous
        return _line_ends(lines), last_lines


def _line_ends(lines: list[bytes]) -> list[int]:
    return list(accumulate([len(line) + 1 for line in lines]))


def _pairs(code: bytes, opener: bytes) -> Iterator[tuple[int, int]]:
    opened = []
    for bracket in compiled(rb"[\%s\%s]" % (opener, _PARTNERS[opener])).finditer(code):
        if bracket[0] == opener:
            opened.append(bracket.start())
        elif opened:
            yield opened.pop(), bracket.end()
