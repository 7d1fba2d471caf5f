"""Which commits lead to which. Commits are positions in the index, and sets of them ascend."""

from bisect import bisect_right
from functools import lru_cache

import numpy as np

from jitguard.history.index import MERGE, Index

NO_COMMITS = np.zeros(0, np.int64)


class CommitGraph:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.reach = lru_cache(4096)(index.reach)

    def is_merge(self, commit: int) -> bool:
        return bool(self._index.flags[commit] & MERGE)

    def parents(self, commit: int) -> list[int]:
        links = self._index.links
        start, stop = links[:, 0].searchsorted(np.array([commit, commit + 1], np.int32))
        return [int(parent) for parent in links[start:stop, 1]]

    def descends(self, commit: int, ancestor: int) -> bool:
        """A commit descends from itself too."""
        return ancestor <= commit and is_within(ancestor, self.reach(commit))

    def brought_in(self, commit: int) -> list[int]:
        """The commit itself, and for a merge the commits of its branch."""
        if not self.is_merge(commit):
            return [commit]
        own = within(np.arange(commit + 1), self.reach(commit))
        trunk = within(own, self.reach(self.parents(commit)[0]))
        return list(map(int, np.setdiff1d(own, trunk, assume_unique=True)))


def is_within(commit: int, bounds: list[int]) -> bool:
    """`bounds` are runs of positions, as `Index.reach` gives them."""
    return bool(bisect_right(bounds, commit) % 2)


def within(commits: np.ndarray, bounds: list[int]) -> np.ndarray:
    if len(bounds) == 2 and bounds[0] == 0:
        return commits[: commits.searchsorted(bounds[1])]
    cuts = commits.searchsorted(bounds).tolist()
    runs = [commits[start:stop] for start, stop in zip(cuts[::2], cuts[1::2], strict=True)]
    return np.concatenate(runs) if runs else NO_COMMITS


def union(groups: list[np.ndarray]) -> np.ndarray:
    """The distinct values of ascending arrays."""
    if len(groups) < 2:
        return groups[0] if groups else NO_COMMITS
    return distinct(np.concatenate(groups))


def distinct(values: np.ndarray) -> np.ndarray:
    """As np.unique, which is several times slower on short arrays and imports numpy.ma."""
    values = np.sort(values)
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return values[is_first]
