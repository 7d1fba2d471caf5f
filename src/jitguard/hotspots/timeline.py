"""The commits behind HEAD: when they were written, and what their files are called now."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from jitguard.git.dates import DAY, seconds_in
from jitguard.git.repository import Repository
from jitguard.history.ancestry import within
from jitguard.history.index import FIX
from jitguard.history.past import History


class Timeline:
    """Commits are positions in the index. Nothing here depends on the order of those positions."""

    def __init__(self, repository: Repository, history: History, head: str) -> None:
        self.history, self.index = history, history.index
        # Its author date may be far older, and the clock would give each day another answer.
        self.now = seconds_in(repository.text("rev-list", "-1", "--format=%ct", head).split()[-1])
        self._bounds = history.ancestry(head)
        self.commits = within(np.arange(len(self.index)), self._bounds)

    def since(self, commits: np.ndarray, seconds: int) -> np.ndarray:
        """Those of the last `seconds`. A date well ahead of HEAD's is from a wrong clock."""
        age = self.now - self.index.time[commits]
        return commits.compress((age >= -DAY) & (age < seconds))

    def fixes(self, listed: Iterable[str] | None) -> np.ndarray:
        """The listed commits, or else those whose messages say so."""
        if listed is not None:
            return self.history.positions(listed)
        return self.commits.compress(self.index.flags[self.commits] & FIX != 0)

    def request(self, commit: int) -> str:
        """What to ask git for: a merge stands for all that it brought in."""
        graph = self.history.graph
        base = graph.parents(commit)[:1] if graph.is_merge(commit) else []
        return " ".join(map(self.index.commit_id, [commit, *base]))

    def created(self, path: str) -> int:
        """The time of a present file's first commit."""
        commits = self.history.lineage.commits(path, self._bounds)
        return int(self.index.time[commits].min(initial=self.now))

    def present_name(self, path: str, commit: int) -> str:
        return self.history.lineage.later_name(path, commit, self._bounds)

    def changes(self, commits: np.ndarray) -> dict[str, set[int]]:
        """By present name, those of the commits that touched each file."""
        touches, paths = self.index.touches, self.index.paths
        changes = defaultdict(set)
        for commit, number in touches[np.isin(touches[:, 0], commits, kind="table")].tolist():
            changes[self.present_name(paths[number], commit)].add(commit)
        return changes
