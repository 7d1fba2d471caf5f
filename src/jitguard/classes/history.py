"""Each class's latest revisions, followed through renames and moves."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jitguard.classes.metrics import NAMES
from jitguard.classes.parallel import read_together
from jitguard.classes.recorder import Recorder
from jitguard.classes.revisions import Key, Record, Revision
from jitguard.git.change import Change
from jitguard.history.ancestry import within
from jitguard.history.index import FIX, MERGE
from jitguard.history.past import History

WINDOW = 16  # revisions in a history, with the newest
_LOOKBACK = 64  # commits to its file among which a class's revisions are sought


class Step(NamedTuple):
    revision: Revision
    time: int
    is_fix: bool  # never known of the newest, whose message may not exist yet
    position: int | None = None  # of its commit in the index; None for the newest


def series(steps: Sequence[Step], metric: str) -> list[float]:
    column = NAMES.index(metric)
    return [step.revision.metrics[column] for step in steps]


def count_within(bounds: list[int]) -> int:
    """The commits in an ancestry."""
    return sum(bounds[1::2]) - sum(bounds[::2])


class ClassHistory:
    def __init__(self, history: History, recorder: Recorder) -> None:
        self.history, self._index, self.recorder = history, history.index, recorder
        self._rank = lru_cache(1 << 16)(self._rank_of)
        self._newest = lru_cache(1024)(self._newest_commits)

    def commits_behind(self, tip: str | None, but_not: str | None = None) -> list[str]:
        """The commits that touched a file of the language, parents first."""
        commits = self._touches(tip)[0]
        older = set(within(commits, self.history.ancestry(but_not)).tolist())
        return [self._index.commit_id(one) for one in commits.tolist() if one not in older]

    def read_all(self, tip: str | None) -> None:
        read_together(self.recorder, self.commits_behind(tip), self._touches(tip)[1])

    def of_change(self, change: Change) -> tuple[dict[Key, list[Step]], dict[str, str]]:
        """The history of each class that it changed, and why some of its files have none."""
        record, paths = self.recorder.of_change(change), {file.path for file in change.files}
        keys = sorted(key for key in record.revisions if key[0] in paths)
        self.recorder.follow(record.origins.get(key, key)[0] for key in keys)
        paths -= {file.path for file in change.files if file.is_link}  # those hold no code
        problems = {path: record.problems[path] for path in paths & record.problems.keys()}
        return {key: self.steps(record, key, change.time) for key in keys}, problems

    def steps(self, record: Record, key: Key, time: int) -> list[Step]:
        """The history that ends in this record's revision of the class, oldest first."""
        newest = Step(record.revisions[key], time, False)
        if newest.revision.edit.is_new:
            return [newest]
        return [*self._before(record.origins.get(key, key), record.parent), newest]

    def step(self, revision: Revision, position: int) -> Step:
        is_fix = bool(self._index.flags[position] & FIX)
        return Step(revision, int(self._index.time[position]), is_fix, position)

    def in_one_line(self, steps: list[Step]) -> list[Step]:
        """The most steps of which each leads to the next. Parallel branches would zigzag."""
        lines: list[list[Step]] = []  # the longest that ends in each step
        for step in steps:
            leading = (
                line for line in reversed(lines) if self.leads(line[-1].position, step.position)
            )
            lines.append([*max(leading, key=len, default=[]), step])
        return max(reversed(lines), key=len)

    def leads(self, earlier: int | None, later: int | None) -> bool:
        """Whether the first commit is the second, or an ancestor of it. None passes for any."""
        return earlier is None or later is None or self.history.graph.descends(later, earlier)

    def oldest_first(self, commits: list[str]) -> Iterator[tuple[int, Record]]:
        """The position and the record of each of these commits that has been read."""
        for position in sorted(self.history.positions(commits).tolist(), key=self._rank):
            if record := self.recorder.record(self._index.commit_id(position)):
                yield position, record

    def _before(self, key: Key, tip: str | None) -> list[Step]:
        """The latest revisions up to `tip`, oldest first."""
        self.recorder.budget.check()
        steps: list[Step] = []
        waiting = self._newest(key[0], tip)
        for _ in range(_LOOKBACK):
            if not waiting or len(steps) == WINDOW - 1:
                break
            likely_needed = map(self._index.commit_id, waiting[: WINDOW - 1 - len(steps)])
            position, *waiting = waiting
            record = self.recorder.fetch(key, next(likely_needed), likely_needed)
            if revision := record.revisions.get(key):
                steps.append(self.step(revision, position))
                if revision.edit.is_new:
                    break
            origin = record.origins.get(key, key)
            if origin[0] != key[0]:
                waiting = self._newest(origin[0], record.parent)
            key = origin
        return steps[::-1]

    def _touches(self, tip: str | None) -> tuple[np.ndarray, np.ndarray]:
        """The commits that touched files of the language, and how many each one touched."""
        index = self._index
        relevant = np.array(list(map(self.recorder.language.owns, index.paths)), bool)
        files = np.bincount(index.touches[relevant[index.touches[:, 1]], 0], minlength=len(index))
        commits = np.flatnonzero((files > 0) & (index.flags & MERGE == 0))
        commits = within(commits, self.history.ancestry(tip))
        return commits, files[commits]

    def _newest_commits(self, path: str, tip: str | None) -> list[int]:
        commits = self.history.lineage.commits(path, self.history.ancestry(tip))
        return sorted(commits.tolist(), key=self._rank, reverse=True)[:_LOOKBACK]

    def _rank_of(self, position: int) -> tuple[int, int, str]:
        """Parents come first. Positions would do that too, but they depend on the cache."""
        ancestors = count_within(self.history.graph.reach(position))
        return ancestors, int(self._index.time[position]), self._index.commit_id(position)
