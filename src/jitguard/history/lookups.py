"""Look-ups in columns of the index.

A hook asks a few questions, which a search answers sooner than a sort would. So each of these
sorts only once its searches have cost about as much.
"""

import sys
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

import numpy as np

_SEARCHES_PER_SORT = 48  # through the whole column
_NEWEST = 1000  # most questions are about these commits


class Positions:
    """The row of each id."""

    def __init__(self, ids: np.ndarray) -> None:
        self._ids, self._budget = ids, _SEARCHES_PER_SORT
        self._newest = {ids[row].tobytes(): row for row in range(len(ids))[-_NEWEST:]}

    def get(self, wanted: bytes) -> int | None:
        if wanted in self._newest or len(self._ids) <= _NEWEST:
            return self._newest.get(wanted)
        rows = self._rows_starting(int.from_bytes(wanted[:8], sys.byteorder))
        return next((row for row in rows if self._ids[row].tobytes() == wanted), None)

    def _rows_starting(self, key: int) -> Iterable[int]:
        if self._budget:
            self._budget -= 1
            return np.flatnonzero(self._keys == np.uint64(key)).tolist()
        keys, rows = self._sorted
        start = stop = bisect_left(keys, key)
        while stop < len(keys) and keys[stop] == key:
            stop += 1
        return rows[start:stop]

    @property
    def _keys(self) -> np.ndarray:
        return self._ids[:, :8].view(np.uint64)[:, 0]

    @cached_property
    def _sorted(self) -> tuple[memoryview, memoryview]:
        rows = self._keys.argsort()
        return self._keys[rows].data, rows.data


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
