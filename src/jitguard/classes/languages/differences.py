"""Roughly where two versions of a text differ. It is far quicker than a diff."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

_ANCHOR = 120  # bytes of the old text that are looked for in the new
_NOT_WORTH_SPLITTING = 600
_DEEPEST = 6


class Difference(NamedTuple):
    """Whole lines of the old text, and those that stand for them in the new."""

    old_start: int
    old_end: int
    start: int
    end: int


def differences(old: bytes, new: bytes) -> Iterator[Difference]:
    """In order; outside them the texts are the same. Both must end in a newline."""
    return _within(old, new, Difference(0, len(old), 0, len(new)), _DEEPEST)


def _within(old: bytes, new: bytes, span: Difference, depth: int) -> Iterator[Difference]:
    before, after = old[span.old_start : span.old_end], new[span.start : span.end]
    if before == after:
        return
    head = before.rfind(b"\n", 0, _shared_start(before, after)) + 1
    shared = _shared_end(before[head:], after[head:])
    tail = len(before) - 1 - before.find(b"\n", len(before) - shared) if shared else 0
    span = Difference(
        span.old_start + head, span.old_end - tail, span.start + head, span.end - tail
    )
    if depth and span.old_end - span.old_start > _NOT_WORTH_SPLITTING:
        middle = old.find(b"\n", (span.old_start + span.old_end) // 2, span.old_end)
        found = new.find(old[middle : middle + _ANCHOR], span.start, span.end)
        if found >= 0:
            yield from _within(
                old, new, span._replace(old_end=middle + 1, end=found + 1), depth - 1
            )
            yield from _within(
                old, new, span._replace(old_start=middle + 1, start=found + 1), depth - 1
            )
            return
    yield span


def _shared_start(one: bytes, other: bytes) -> int:
    view, sizes = memoryview(other), range(1, len(other) + 1)
    return bisect_left(sizes, True, key=lambda size: not one.startswith(view[:size]))


def _shared_end(one: bytes, other: bytes) -> int:
    view, sizes = memoryview(other), range(1, len(other) + 1)
    return bisect_left(sizes, True, key=lambda size: not one.endswith(view[-size:]))
