"""Reads a file's hunks in their place, since a comment or a string may begin far above one.

What is open at each line break of a blob is remembered and carried through patches, so a walk
through history reads few files whole. The answers are the same without that memory.
"""

from collections.abc import Iterator
from typing import NamedTuple

from jitguard.git.change import ChangedFile, Hunk
from jitguard.source.file_version import FileVersion
from jitguard.source.lines import COMMENT, NOTHING, OTHER, Lines, Reading, joined, read, read_file
from jitguard.source.syntax import Syntax
from jitguard.store.bounded import BoundedCache

_ENTRY_SIZE = 250  # bytes
_open_after = BoundedCache[tuple[str, str], bytes](30 << 20)  # by blob and language


class Sides(NamedTuple):
    old: Lines
    new: Lines
    spills: bool = False  # it turns lines below it into a comment, a string or code


def old_span(hunk: Hunk) -> "slice[int, int, None]":
    """Where the deleted lines are in a list of the file's lines."""
    start = hunk.old_start - bool(hunk.deleted)
    return slice(start, start + len(hunk.deleted))


def new_span(hunk: Hunk) -> "slice[int, int, None]":
    start = hunk.start - bool(hunk.added)
    return slice(start, start + len(hunk.added))


def read_sides(file: ChangedFile, old: FileVersion, new: FileVersion) -> list[Sides]:
    """For each hunk."""
    if file.status in "ADT" or not new.syntax.pieces:
        return [_from_the_top(file, hunk, new.syntax) for hunk in file.hunks]
    return _from_the_patch(file, old) or list(_from_whole_files(file, old, new))


def _from_the_top(file: ChangedFile, hunk: Hunk, syntax: Syntax) -> Sides:
    old, new = (read_file(joined(side), syntax) for side in (hunk.deleted, hunk.added))
    if file.status == "A":
        _remember(file.blob, syntax, new.open_after)
    elif file.status == "D":
        _remember(file.old_blob, syntax, old.open_after)
    return Sides(old.lines, new.lines)


def _from_the_patch(file: ChangedFile, before: FileVersion) -> list[Sides] | None:
    """None if a hunk begins or ends in a string, or changes how the lines below it read."""
    syntax = before.syntax
    known = _open_after.get((file.blob, syntax.name))
    backwards = known is not None
    if known is None:
        known = _open_after.get((file.old_blob, syntax.name))
    if known is None:
        known = _remember(file.old_blob, syntax, before.reading.open_after)
    carried: list[bytes] = []
    found, done = [], 0
    for hunk in file.hunks:
        span = new_span(hunk) if backwards else old_span(hunk)
        start = known[span.start - 1 : span.start] or NOTHING
        if start == OTHER or len(known) < span.stop or (syntax.code_tags and not span.start):
            return None
        old, new = _read_after(start, hunk.deleted, syntax), _read_after(start, hunk.added, syntax)
        end = old.open_after[-1:] or start
        if end == OTHER or end != (new.open_after[-1:] or start):
            return None
        if not (old.is_sure and new.is_sure):
            return None
        found.append(Sides(old.lines, new.lines))
        carried += known[done : span.start], (old if backwards else new).open_after
        done = span.stop
    carried.append(known[done:])
    _remember(file.old_blob if backwards else file.blob, syntax, b"".join(carried))
    return found


def _read_after(start: bytes, lines: list[bytes], syntax: Syntax) -> Reading:
    if not lines:
        return Reading(Lines(b"", syntax), b"", True)
    if start != COMMENT:
        return read(joined(lines), syntax)
    (text, _), open_after, is_sure = read(joined([b"/* ", *lines]), syntax)
    return Reading(Lines(text[1:], syntax), open_after[1:], is_sure)


def _from_whole_files(file: ChangedFile, old: FileVersion, new: FileVersion) -> Iterator[Sides]:
    _remember(file.old_blob, old.syntax, old.reading.open_after)
    _remember(file.blob, new.syntax, new.reading.open_after)
    before, after = old.marked, new.marked
    for hunk, following in zip(file.hunks, [*file.hunks[1:], None], strict=True):
        gone, come = old_span(hunk), new_span(hunk)
        if len(before) < gone.stop or len(after) < come.stop:  # the clone lacks a version
            yield _from_the_top(file, hunk, new.syntax)._replace(spills=True)
            continue
        gap = old_span(following).start - gone.stop if following else len(before)
        spills = before[gone.stop : gone.stop + gap] != after[come.stop : come.stop + gap]
        yield Sides(old.part(gone), new.part(come), spills)


def _remember(blob: str, syntax: Syntax, open_after: bytes) -> bytes:
    if open_after and blob.strip("0"):  # a file in the work tree has no id
        _open_after.keep((blob, syntax.name), open_after, len(open_after) + _ENTRY_SIZE)
    return open_after
