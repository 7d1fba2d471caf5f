"""A file's names and commits through its renames, backwards and forwards.

Only the commits within `bounds` count, so no answer depends on later commits or other branches.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jitguard.history.ancestry import NO_COMMITS, CommitGraph, is_within, union, within
from jitguard.history.index import Index
from jitguard.history.lookups import Groups


class Rename(NamedTuple):
    commit: int
    old_path: int  # into `Index.paths`
    new_path: int


class Lineage:
    def __init__(self, index: Index, graph: CommitGraph) -> None:
        self._index, self._graph = index, graph
        self._touches = Groups(index.touches[:, 1], index.touches[:, 0], len(index.paths))

    def touching(self, path: str) -> np.ndarray:
        """The commits of every branch that touched this very path."""
        number = self._index.path_numbers.get(path)
        return NO_COMMITS if number is None else self._touches[number]

    def commits(self, path: str, bounds: list[int]) -> np.ndarray:
        """Those that touched the path, or a path that was renamed to it."""
        names = self._backwards(path, bounds)
        return union([within(self._touches[name], until) for name, until in names])

    def names(self, path: str, bounds: list[int]) -> set[str]:
        """The path, and all that were renamed to it."""
        return {path, *(self._index.paths[name] for name, _ in self._backwards(path, bounds))}

    def later_name(self, path: str, commit: int, bounds: list[int]) -> str:
        """What became of a commit's path. Another file may have taken the old one since."""
        name = self._index.path_numbers.get(path)
        followed: set[Rename] = set()
        while name in self._renames_from:
            later = [
                rename
                for rename in self._renames_from[name]
                if rename not in followed
                and is_within(rename.commit, bounds)
                and self._applies(rename, commit)
            ]
            if not later:
                break
            commit, _, name = rename = min(later, key=lambda each: self._order(each, later))
            followed.add(rename)
        return path if name is None else self._index.paths[name]

    def _backwards(self, path: str, bounds: list[int]) -> Iterator[tuple[int, list[int]]]:
        """Each name of the file, with the commits in which it was the file's."""
        number = self._index.path_numbers.get(path)
        waiting = [] if number is None else [(number, bounds)]
        followed: set[Rename] = set()
        while waiting:
            name, bounds = waiting.pop()
            yield name, bounds
            for row in self._rows_by_new_path[name].tolist():
                rename = Rename(*self._index.renames[row].tolist())
                if rename not in followed and is_within(rename.commit, bounds):
                    followed.add(rename)
                    waiting.append((rename.old_path, self._graph.reach(self._holder(rename))))

    def _holder(self, rename: Rename) -> int:
        """A merge renames the files of the project that it brings in, and no namesakes."""
        is_merge = self._graph.is_merge(rename.commit)
        return self._graph.parents(rename.commit)[1] if is_merge else rename.commit

    def _applies(self, rename: Rename, commit: int) -> bool:
        """Whether it renames the file that this commit has under the old name."""
        if self._graph.is_merge(rename.commit):
            return self._graph.descends(self._holder(rename), commit)
        return not self._graph.descends(commit, rename.commit)  # also one on another branch

    def _order(self, rename: Rename, rivals: list[Rename]) -> tuple[int, str]:
        """Ancestors first. The id settles ties, which the order of the index must not."""
        earlier = sum(self._graph.descends(rename.commit, rival.commit) for rival in rivals)
        return earlier, self._index.commit_id(rename.commit)

    @cached_property
    def _rows_by_new_path(self) -> Groups:
        renames = self._index.renames
        return Groups(renames[:, 2], np.arange(len(renames)), len(self._index.paths))

    @cached_property
    def _renames_from(self) -> dict[int, list[Rename]]:
        renames: dict[int, list[Rename]] = {}
        for rename in map(Rename._make, self._index.renames.tolist()):
            renames.setdefault(rename.old_path, []).append(rename)
        return renames
