"""As much of a hunk's code as fits on a screen, with the lines around it."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from jitguard.git.change import ChangedFile, Hunk
from jitguard.git.process import decode
from jitguard.source.lines import lines_of

_CONTEXT = 2
_MOST_DELETED, _MOST_ADDED = 8, 20
_LONGEST_LINE = 200


class CodeLine(NamedTuple):
    sign: str  # "+", "-", or " " for a line that stays
    number: int  # in the old file for "-", else in the new one
    text: str
    cut: bool  # whether the line goes on


class Gap(NamedTuple):
    sign: str
    lines: int  # left out here


Excerpt = list[CodeLine | Gap]


def excerpt_of(file: ChangedFile, hunk: Hunk, focus: int) -> Excerpt:
    """Of a long hunk, the added lines from just before line `focus` on."""
    if hunk not in file.hunks:  # it stands for the whole file, such as for its new name
        return []
    lines = lines_of(file.content_after() or b"")
    added = {n for each in file.hunks for n in range(each.start, each.start + len(each.added))}

    def unchanged(numbers: range) -> list[CodeLine]:
        kept = takewhile(lambda n: 1 <= n <= len(lines) and n not in added, numbers)
        return [_line(" ", number, lines[number - 1]) for number in sorted(kept)]

    before = hunk.start - bool(hunk.added)
    skipped = max(0, min(focus - hunk.start - _CONTEXT, len(hunk.added) - _MOST_ADDED))
    excerpt: Excerpt = [
        *unchanged(range(before, before - _CONTEXT, -1)),
        *_side("-", hunk.old_start, hunk.deleted, 0, _MOST_DELETED),
        *_side("+", hunk.start, hunk.added, skipped, _MOST_ADDED),
        *unchanged(range(hunk.end + 1, hunk.end + 1 + _CONTEXT)),
    ]
    return [
        line._replace(number=file.line_in_file(line.number)) if isinstance(line, CodeLine) else line
        for line in excerpt
    ]


def _side(
    sign: str, start: int, lines: list[bytes], skipped: int, most: int
) -> Iterator[CodeLine | Gap]:
    if skipped:
        yield Gap(sign, skipped)
    for number, line in enumerate(lines[skipped : skipped + most], start + skipped):
        yield _line(sign, number, line)
    if len(lines) > skipped + most:
        yield Gap(sign, len(lines) - skipped - most)


def _line(sign: str, number: int, raw: bytes) -> CodeLine:
    text = decode(raw.removesuffix(b"\r"))
    if number == 1:
        text = text.removeprefix("\ufeff")
    return CodeLine(sign, number, text[:_LONGEST_LINE], len(text) > _LONGEST_LINE)
