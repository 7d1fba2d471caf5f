"""Fixes of brackets, commas, indentation or an import alone, which tokens do not show.

Tokens leave those out so as to see through a reformat. Such a fix is known by its exact lines, and
by those around them, since a line such as `return True` may stand anywhere.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

from jitguard.git.change import Hunk
from jitguard.source.file_diff import FileDiff, neighbours
from jitguard.source.layout import have_same_tokens
from jitguard.source.lines import indent_of, read_fragment
from jitguard.source.passages import CONTEXT, HALF, Passage, more_often, words_and_operators
from jitguard.source.sides import new_span, old_span

# The spellings that a hunk wrote, those that it replaced, and the texts of the lines around them.
Respelling = tuple[set[int], set[int], set[int]]


def respellings_in(diff: FileDiff) -> Iterator[Respelling]:
    """For a patch with CONTEXT lines. A name that joins an import may rightly leave it again."""
    for before, after in diff.hunks_with_context():
        old_words, words = (set(words_and_operators(b" ".join(side))) for side in (before, after))
        old, new = (read_fragment(side, diff.syntax) for side in (before, after))
        wrote, replaced = _own_spellings(after, before), _own_spellings(before, after)
        if wrote and replaced and not old_words < words and not have_same_tokens(old, new):
            yield wrote, replaced, _texts(set(before) & set(after))


class RespelledPassage:
    """A change's hunks of logic that lie close together. None of them makes up for another."""

    def __init__(self, edits: dict[int, Passage], texts: set[int]) -> None:
        self._edits, self._texts = edits, texts  # each hunk's spellings, by its line
        self._taken_out = set[int]().union(*(edit.taken_out for edit in edits.values()))
        self._put_in = set[int]().union(*(edit.put_in for edit in edits.values()))

    def line_that_undoes(self, fix: Respelling) -> int | None:
        wrote, replaced, around = fix
        is_its_place = len(around & self._texts) >= HALF * len(around)
        if is_its_place and wrote <= self._taken_out and replaced <= self._put_in:
            return next(line for line, edit in self._edits.items() if wrote & edit.taken_out)
        return None


def respelled_passages(diff: FileDiff) -> Iterator[RespelledPassage]:
    old, new = tuple(spellings(diff.old.lines)), tuple(spellings(diff.new.lines))

    def spelled(hunk: Hunk) -> tuple[int, Passage]:
        return max(1, hunk.start), Passage(old[old_span(hunk)], new[new_span(hunk)])

    for hunks in neighbours([edit.hunk for edit in diff.edits if edit.is_logic]):
        start, stop = max(0, old_span(hunks[0]).start - CONTEXT), old_span(hunks[-1]).stop + CONTEXT
        yield RespelledPassage(dict(map(spelled, hunks)), _texts(diff.old.lines[start:stop]))


def spellings(lines: Iterable[bytes]) -> Iterator[int]:
    """A checksum of each line and of its step from the one above; 0 for a blank line.

    So to indent a whole block changes its first line alone.
    """
    above = 0
    for line in lines:
        if not (text := _text(line)):
            yield 0
            continue
        indent = indent_of(line)
        yield zlib.crc32((b">" if indent > above else b"<" if indent < above else b"=") + text)
        above = indent


def _own_spellings(lines: list[bytes], others: list[bytes]) -> set[int]:
    """Those that the other side of a hunk lacks, but not of a line that only follows an edit."""
    edited, own = more_often(Counter(lines), Counter(others)), list(spellings(lines))
    found = {spelling for line, spelling in zip(lines, own, strict=True) if line in edited}
    return found & more_often(Counter(own), Counter(spellings(others))) - {0}


def _texts(lines: Iterable[bytes]) -> set[int]:
    return {zlib.crc32(text) for text in map(_text, lines) if text}


def _text(line: bytes) -> bytes:
    """The kind of quote does not count."""
    return line.strip().replace(b"'", b'"')
