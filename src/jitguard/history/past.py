"""What came before one change: its files' earlier commits, and its author's."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from jitguard.budget import UNLIMITED, Budget
from jitguard.git.change import Change
from jitguard.git.repository import Repository
from jitguard.history.ancestry import CommitGraph, distinct, union, within
from jitguard.history.index import DEGRADED, MERGE
from jitguard.history.lineage import Lineage
from jitguard.history.people import People
from jitguard.history.update import updated_index
from jitguard.settings import Settings
from jitguard.source.paths import folders_above, subsystem_of


class Past(NamedTuple):
    """Commits are positions in `history.index`, ascending. Merges are never among them."""

    history: "History"
    bounds: list[int]  # the change's ancestors, as `Index.reach` gives them
    person: int  # the change's author
    by_file: list[np.ndarray]  # for each of the change's files, its earlier commits
    by_author: np.ndarray
    by_author_nearby: np.ndarray  # those in the change's top-level folders


class History:
    """The ancestry of some commits. `finished` is false if the budget cut the reading short."""

    def __init__(
        self,
        repository: Repository,
        settings: Settings,
        tips: Iterable[str],
        budget: Budget = UNLIMITED,
    ) -> None:
        self.index, self.finished = updated_index(repository, settings, tips, budget)
        index = self.index
        self.people = People(repository, index.authors)
        self.person = self.people.numbers[index.author]  # of each commit
        self.graph = CommitGraph(index)
        self.lineage = Lineage(index, self.graph)
        self._by_person = lru_cache(4096)(self._commits_by)

    def before(self, change: Change) -> Past:
        bounds = self.ancestry(change.parent)
        if change.parent and change.merged:
            bounds = self.index.reach(*self.positions([change.parent, *change.merged]).tolist())
        person = self.people.number(change.author)
        by_file = [
            union([self.lineage.commits(path, bounds) for path in {file.path, file.old_path}])
            for file in change.files
        ]
        subsystems = {subsystem_of(file.path) for file in change.files}
        nearby = union([self._by_person(person, subsystem) for subsystem in subsystems])
        by_author = within(self._by_person(person, None), bounds)
        return Past(self, bounds, person, by_file, by_author, within(nearby, bounds))

    def ancestry(self, commit: str | None) -> list[int]:
        """The commit and its ancestors, as `Index.reach` gives them."""
        position = self.index.position(commit)
        return [] if position is None else self.graph.reach(position)

    def positions(self, commits: Iterable[str]) -> np.ndarray:
        """Those of the commits that have been read."""
        found = map(self.index.position, commits)
        return np.array([position for position in found if position is not None], np.int64)

    def size_of(self, commit: str) -> int:
        """How many files it changed, as far as the index knows."""
        position = self.index.position(commit)
        return 0 if position is None else int(self.index.size[position])

    def is_complete(self, commit: str | None) -> bool:
        """Whether the commit and all its ancestors have been read in full."""
        if commit is None:
            return True
        if self.index.position(commit) is None:
            return False
        return not len(self.gaps) or not len(within(self.gaps, self.ancestry(commit)))

    def are_complete(self, commits: Iterable[str]) -> bool:
        if self.finished and not len(self.gaps):
            return all(self.index.position(commit) is not None for commit in commits)
        return all(map(self.is_complete, commits))

    def paths_in(self, commits: np.ndarray) -> np.ndarray:
        """The numbers of the paths that these commits touched, once for each touch."""
        edges = np.array([commits, commits + 1], np.int32)  # another type would copy the column
        starts, stops = self.index.touches[:, 0].searchsorted(edges)
        lengths = stops - starts
        rows = np.arange(lengths.sum()) + np.repeat(stops - lengths.cumsum(), lengths)
        return np.asarray(self.index.touches[rows, 1])

    def folders_in(self, commits: Iterable[str]) -> set[str]:
        """Every folder that holds, at any depth, a file which these commits touched."""
        numbers = distinct(self.paths_in(self.positions(commits))).tolist()
        return folders_above(map(self.index.paths.__getitem__, numbers))

    @cached_property
    def gaps(self) -> np.ndarray:
        """The commits that lack a parent or some of their objects."""
        links = self.index.links
        return union([links[links[:, 1] < 0, 0], np.flatnonzero(self.index.flags & DEGRADED)])

    def _commits_by(self, person: int, subsystem: str | None) -> np.ndarray:
        if subsystem is None:
            commits = np.flatnonzero(self.person == person)
            return commits.compress(self.index.flags[commits] & MERGE == 0)
        commits = self.lineage.touching(f"{subsystem}/")
        return commits.compress(self.person[commits] == person)
