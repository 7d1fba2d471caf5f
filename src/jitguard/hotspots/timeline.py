"""The commits behind HEAD: when they were written, and which of today's files they touched."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from jitguard.budget import Track
from jitguard.git.dates import DAY, seconds_in
from jitguard.git.repository import Repository
from jitguard.history.ancestry import within
from jitguard.history.index import DEGRADED, FIX, MERGE
from jitguard.history.past import History
from jitguard.history.repairs import RepairReader
from jitguard.hotspots.result import Fix


class Mended(NamedTuple):
    """What a fix changed in one file, by the names of that time."""

    path: str
    functions: list[str]


FixesByFile = dict[str, dict[Fix, Mended]]


class Timeline:
    """Commits are positions in the index. Nothing here depends on the order of those positions."""

    def __init__(self, repository: Repository, history: History, head: str) -> None:
        self.history, self.index, self.head = history, history.index, head
        # Its author date may be far older, and the clock would give each day another answer.
        self.now = seconds_in(repository.text("rev-list", "-1", "--format=%ct", head).split()[-1])
        self.bounds = history.ancestry(head)
        self.commits = within(np.arange(len(self.index)), self.bounds)

    def since(self, commits: np.ndarray, seconds: int) -> np.ndarray:
        """Those of the last `seconds`. A date well ahead of HEAD's is from a wrong clock."""
        age = self.now - self.index.time[commits]
        return commits.compress((age >= -DAY) & (age < seconds))

    def fixes(self, listed: Iterable[str] | None) -> np.ndarray:
        """The listed commits, or else those whose messages say so."""
        if listed is not None:
            return self.history.positions(listed)
        return self.commits.compress(self.index.flags[self.commits] & FIX != 0)

    def created(self, path: str) -> int:
        """The time of a present file's first commit."""
        commits = self.history.lineage.commits(path, self.bounds)
        return int(self.index.time[commits].min(initial=self.now))

    def present_name(self, path: str, commit: int) -> str:
        return self.history.lineage.later_name(path, commit, self.bounds)

    def changes(self, commits: np.ndarray) -> dict[str, set[int]]:
        """By present name, those of the commits that touched each file."""
        touches, paths = self.index.touches, self.index.paths
        changes = defaultdict(set)
        for commit, number in touches[np.isin(touches[:, 0], commits, kind="table")].tolist():
            changes[self.present_name(paths[number], commit)].add(commit)
        return changes

    def touching(self, commits: np.ndarray, paths: Iterable[str]) -> np.ndarray:
        """Those that may have changed one of these present files. A merge's are not listed."""
        changes = self.changes(commits)
        listed = [commit for path in paths for commit in changes.get(path, ())]
        is_unlisted = self.index.flags[commits] & (MERGE | DEGRADED) != 0
        return commits.compress(is_unlisted | np.isin(commits, listed))

    def repaired(
        self, fixes: Iterable[int], reader: RepairReader, track: Track
    ) -> tuple[FixesByFile, int]:
        """By present name, the fixes of each file; and how many fixes git cannot show."""
        fixes = sorted(fixes, key=self.index.commit_id)
        repairs = reader.read(list(map(self._request, fixes)), track)
        by_file: FixesByFile = defaultdict(dict)
        seen = set()
        for commit, repair in zip(fixes, repairs, strict=True):
            if repair is None:
                continue
            fix = Fix(self.index.commit_id(commit), int(self.index.time[commit]), repair.subject)
            for old_path, functions in repair.functions.items():
                path = self.present_name(old_path, commit)
                if (path, fix.time, fix.subject) not in seen:  # a cherry-pick keeps both
                    seen.add((path, fix.time, fix.subject))
                    by_file[path][fix] = Mended(old_path, functions)
        return by_file, repairs.count(None)

    def _request(self, commit: int) -> str:
        """What to ask git for: a merge stands for all that it brought in."""
        graph = self.history.graph
        base = graph.parents(commit)[:1] if graph.is_merge(commit) else []
        return " ".join(map(self.index.commit_id, [commit, *base]))
