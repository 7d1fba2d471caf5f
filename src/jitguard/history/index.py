"""Every commit seen so far, as columns of numbers, with parents before their children.

It holds facts that no setting but the fix pattern changes, for all branches at once, so
switching, rebasing and amending only ever add to it.
"""

import heapq
import json
from dataclasses import dataclass, field, fields
from functools import cached_property, partial

import numpy as np

from jitguard.git.process import decode, encode
from jitguard.history.lookups import Positions

MERGE, FIX, DEGRADED = 1, 2, 4  # DEGRADED: missing objects hid its renames, or all its files
CHECKED = 64  # a merge, for whether it moved a project into a folder
MAY_FIX = 32  # its subject has the word, whether or not it is a FIX
REVERT, MAY_MOVE = 8, 16  # MAY_MOVE: it adds or deletes a file, or says that it moves code
_ALIGNMENT = 8


def _column(dtype: type, *width: int) -> np.ndarray:
    return field(default_factory=partial(np.zeros, (0, *width), dtype))


@dataclass(eq=False)
class Index:
    """A commit is known by its position. The tables of rows are sorted by their first column."""

    ids: np.ndarray = _column(np.uint8, 0)
    author: np.ndarray = _column(np.int32)  # into `authors`
    time: np.ndarray = _column(np.int64)
    flags: np.ndarray = _column(np.uint8)
    size: np.ndarray = _column(np.int32)  # files changed
    block_start: np.ndarray = _column(np.int32)  # from here to the commit, all are its ancestors
    links: np.ndarray = _column(np.int32, 2)  # commit, parent; ~n stands for absent_parents[n]
    touches: np.ndarray = _column(np.int32, 2)  # commit, path
    renames: np.ndarray = _column(np.int32, 3)  # commit, old path, new path
    absent_parents: list[str] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)  # "Name <address>", before the mailmap
    paths: list[str] = field(default_factory=list)  # and top-level folders, as "src/" and "/"

    def __len__(self) -> int:
        return len(self.time)

    def commit_id(self, position: int) -> str:
        return bytes(self.ids[position]).hex()

    def position(self, commit: str | None) -> int | None:
        return None if commit is None else self._positions.get(bytes.fromhex(commit))

    def newest_first(self, commits: np.ndarray) -> np.ndarray:
        """The id settles ties, which the order of the index must not."""
        return commits[np.lexsort((self.ids[commits, 0], self.time[commits]))[::-1]]

    def reach(self, *positions: int) -> list[int]:
        """Commits and their ancestors as runs of positions: [start, stop, start, stop, ...]."""
        bounds: list[int] = []
        floor, waiting = max(positions, default=-1) + 1, sorted(-each for each in positions)
        while waiting and floor:
            top = -heapq.heappop(waiting)
            if top >= floor:
                continue
            if top + 1 == floor and bounds:
                bounds.pop()
            else:
                bounds.append(top + 1)
            floor = int(self.block_start[top])
            bounds.append(floor)
            if floor:
                parents = self.links[self._first_link[floor] : self._first_link[top + 1], 1]
                for parent in parents[parents < floor].tolist():
                    if parent >= 0:
                        heapq.heappush(waiting, -parent)
        return bounds[::-1]

    @cached_property
    def path_numbers(self) -> dict[str, int]:
        return dict(zip(self.paths, range(len(self.paths)), strict=True))

    @cached_property
    def _first_link(self) -> np.ndarray:
        return first_rows(self.links[:, 0], len(self))

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self.ids)

    def to_bytes(self) -> bytes:
        """A line of JSON, then the raw columns: unlike .npz, this loads without a copy."""
        layout, blocks = {}, []
        for name in (column.name for column in fields(self)):
            value = getattr(self, name)
            is_text = isinstance(value, list)
            if is_text:
                value = np.frombuffer(encode("\0".join([*value, ""])), np.uint8)
            layout[name] = is_text, value.dtype.str, value.shape
            blocks += [value.tobytes(), bytes(-value.nbytes % _ALIGNMENT)]
        header = json.dumps(layout).encode()
        header += b" " * (-len(header) % _ALIGNMENT)
        return b"".join([len(header).to_bytes(_ALIGNMENT), header, *blocks])

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Index":
        offset = _ALIGNMENT + int.from_bytes(stored[:_ALIGNMENT])
        columns = json.loads(stored[_ALIGNMENT:offset])
        for name, (is_text, dtype, shape) in columns.items():
            array = np.ndarray(shape, dtype, stored, offset)
            columns[name] = decode(array.tobytes()).split("\0")[:-1] if is_text else array
            offset += array.nbytes + -array.nbytes % _ALIGNMENT
        return cls(**columns)


def first_rows(keys: np.ndarray, count: int) -> np.ndarray:
    """Where each key's rows begin, once sorted: key k has rows [k] up to [k + 1]."""
    return np.concatenate([[0], np.bincount(keys, minlength=count).cumsum()])
