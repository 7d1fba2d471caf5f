"""Reads a file's hunks in their place, since a comment or a string may begin far above one.

What is open at each line break of a blob is remembered and carried through patches, so a walk
through history reads few files whole. The answers are the same without that memory.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from jitguard.git.change import ChangedFile, Hunk
from jitguard.source.detection import needs_first_line, syntax_of
from jitguard.source.languages.formats import UNKNOWN
from jitguard.source.lines import COMMENT, NOTHING, OTHER, Lines, Reading, read, read_file
from jitguard.store.bounded import BoundedCache

_ENTRY_SIZE = 250  # bytes
_open_after = BoundedCache[tuple[str, str], bytes](30 << 20)  # by blob and language


class Sides(NamedTuple):
    old: Lines
    new: Lines
    spills: bool = False  # it turns lines below it into a comment, a string or code


class Versions:
    """A changed file, before and after."""

    def __init__(self, file: ChangedFile) -> None:
        self.file = file
        first_line = b""
        if needs_first_line(file.path):
            content = file.content_before() if file.status == "D" else file.content_after()
            first_line = (content or b"")[:1000].lstrip().partition(b"\n")[0]
        self.syntax = UNKNOWN if file.is_link else syntax_of(file.path, first_line)

    @cached_property
    def before(self) -> list[bytes]:
        """The whole file, as the lines of `Lines.text`."""
        return self._old_reading.lines.split()

    @cached_property
    def after(self) -> list[bytes]:
        return self._new_reading.lines.split()

    def sides(self) -> list[Sides]:
        """For each hunk."""
        if self.file.status in "ADT" or not self.syntax.pieces:
            return list(map(self._from_the_top, self.file.hunks))
        return self._from_the_patch() or list(self._from_whole_files())

    def lines(self, lines: list[bytes]) -> Lines:
        return Lines(_joined(lines), self.syntax)

    def _from_the_top(self, hunk: Hunk) -> Sides:
        old, new = (read_file(_joined(side), self.syntax) for side in (hunk.deleted, hunk.added))
        if self.file.status == "A":
            self._remember(self.file.blob, new.open_after)
        elif self.file.status == "D":
            self._remember(self.file.old_blob, old.open_after)
        return Sides(old.lines, new.lines)

    def _from_the_patch(self) -> list[Sides] | None:
        """None if a hunk begins or ends in a string, or changes how the lines below it read."""
        file, syntax = self.file, self.syntax
        known = _open_after.get((file.blob, syntax.name))
        backwards = known is not None
        if known is None:
            known = _open_after.get((file.old_blob, syntax.name))
        if known is None:
            known = self._old_reading.open_after
        carried: list[bytes] = []
        found, done = [], 0
        for hunk in file.hunks:
            span = new_span(hunk) if backwards else old_span(hunk)
            start = known[span.start - 1 : span.start] or NOTHING
            if start == OTHER or len(known) < span.stop or (syntax.code_tags and not span.start):
                return None
            old, new = self._read(hunk.deleted, start), self._read(hunk.added, start)
            end = old.open_after[-1:] or start
            if end == OTHER or end != (new.open_after[-1:] or start):
                return None
            if not (old.is_sure and new.is_sure):
                return None
            found.append(Sides(old.lines, new.lines))
            carried += known[done : span.start], (old if backwards else new).open_after
            done = span.stop
        carried.append(known[done:])
        self._remember(file.old_blob if backwards else file.blob, b"".join(carried))
        return found

    def _read(self, lines: list[bytes], start: bytes) -> Reading:
        if not lines:
            return Reading(Lines(b"", self.syntax), b"", True)
        if start != COMMENT:
            return read(_joined(lines), self.syntax)
        (text, _), open_after, is_sure = read(_joined([b"/* ", *lines]), self.syntax)
        return Reading(Lines(text[1:], self.syntax), open_after[1:], is_sure)

    def _from_whole_files(self) -> Iterator[Sides]:
        hunks, before, after = self.file.hunks, self.before, self.after
        for hunk, following in zip(hunks, [*hunks[1:], None], strict=True):
            old, new = old_span(hunk), new_span(hunk)
            if len(before) < old.stop or len(after) < new.stop:  # the clone lacks a version
                yield self._from_the_top(hunk)._replace(spills=True)
                continue
            gap = old_span(following).start - old.stop if following else len(before)
            spills = before[old.stop : old.stop + gap] != after[new.stop : new.stop + gap]
            yield Sides(self.lines(before[old]), self.lines(after[new]), spills)

    @cached_property
    def _old_reading(self) -> Reading:
        return self._read_whole(self.file.old_blob, self.file.content_before())

    @cached_property
    def _new_reading(self) -> Reading:
        return self._read_whole(self.file.blob, self.file.content_after())

    def _read_whole(self, blob: str, content: bytes | None) -> Reading:
        reading = read_file(content or b"", self.syntax)
        if content:
            self._remember(blob, reading.open_after)
        return reading

    def _remember(self, blob: str, open_after: bytes) -> None:
        if blob.strip("0"):  # a file in the work tree has no id
            _open_after.keep((blob, self.syntax.name), open_after, len(open_after) + _ENTRY_SIZE)


def old_span(hunk: Hunk) -> "slice[int, int, None]":
    """Where the deleted lines are in a list of the file's lines."""
    start = hunk.old_start - bool(hunk.deleted)
    return slice(start, start + len(hunk.deleted))


def new_span(hunk: Hunk) -> "slice[int, int, None]":
    start = hunk.start - bool(hunk.added)
    return slice(start, start + len(hunk.added))


def _joined(lines: list[bytes]) -> bytes:
    return b"\n".join([*lines, b""])
