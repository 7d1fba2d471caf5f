"""Look-ups in columns of the index.

A hook asks a few questions, which a search answers sooner than a sort would. So each of these
sorts only once its searches have cost about as much.
"""

import sys
from bisect import bisect_left
from functools import cached_property

import numpy as np

_SEARCHES_PER_SORT = 24  # through the whole column


class Positions:
    """The row of each id."""

    def __init__(self, ids: np.ndarray) -> None:
        self._ids, self._text = ids, ids.tobytes()
        self._budget = _SEARCHES_PER_SORT * len(ids)  # of rows to search

    def get(self, wanted: bytes) -> int | None:
        if not self._text or len(wanted) != self._ids.shape[1]:
            return None
        if self._budget > 0:
            start = self._text.rfind(wanted)  # the commits in question are mostly the newest
            row, misalignment = divmod(start, len(wanted))
            self._budget -= len(self._ids) - row
            if start < 0 or not misalignment:
                return None if start < 0 else row
        keys, rows = self._sorted
        key = int.from_bytes(wanted[:8], sys.byteorder)
        slot = bisect_left(keys, key)
        while slot < len(keys) and keys[slot] == key:
            if self._text.startswith(wanted, rows[slot] * len(wanted)):
                return rows[slot]
            slot += 1
        return None

    @cached_property
    def _sorted(self) -> tuple[memoryview, memoryview]:
        keys = np.ascontiguousarray(self._ids[:, :8]).view(np.uint64)[:, 0]
        rows = keys.argsort()
        return keys[rows].data, rows.data


class Groups:
    """The values that go with each key. `values` ascend, and keys are below `count`."""

    def __init__(self, keys: np.ndarray, values: np.ndarray, count: int) -> None:
        self._keys, self._values, self._count = np.ascontiguousarray(keys), values, count
        self._budget = _SEARCHES_PER_SORT

    def __getitem__(self, key: int) -> np.ndarray:
        if self._budget:
            self._budget -= 1
            return self._values[np.flatnonzero(self._keys == key)].astype(np.int64)
        starts, values = self._sorted
        return values[starts[key] : starts[key + 1]]

    @cached_property
    def _sorted(self) -> tuple[memoryview, np.ndarray]:
        pairs = self._keys.astype(np.int64) << 32 | self._values
        pairs.sort()
        starts = pairs.searchsorted(np.arange(self._count + 1) << 32).data
        pairs &= 0xFFFFFFFF
        return starts, pairs
