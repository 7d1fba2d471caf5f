"""The fixes and reverts that came before a file's present code.

`install` reads them all. Without it, a fix is read when one of its files first changes.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jitguard.budget import Budget
from jitguard.git.repository import Repository
from jitguard.history.ancestry import union, within
from jitguard.history.fix import FixRecord
from jitguard.history.fix_code import MOST_GUARD_FILES, Gist, is_product, may_hold_tests
from jitguard.history.fix_reader import FixReader
from jitguard.history.index import FIX, MAY_FIX, MAY_MOVE, MERGE, REVERT
from jitguard.history.past import History
from jitguard.settings import Settings

MOST_FILES = 30  # in a commit; a larger one is a sweep
_SAYS_FIX = FIX | MAY_FIX | REVERT
_AT_ONCE = 2000  # commits whose gists `read_all` holds in memory
_UNSEEN, _MISSING, _NO_FIX, _FIX = range(4)


class Earlier(NamedTuple):
    fixes: list[FixRecord]  # in no order
    late: int  # further commits that may be fixes, which there was no time to read
    missing: int  # fixes whose files the clone lacks


class Fixes:
    """Commits are positions in the index."""

    def __init__(self, repository: Repository, settings: Settings, history: History) -> None:
        self._settings, self._history, self._index = settings, history, history.index
        self._reader = FixReader(repository, settings)
        self._records: dict[int, FixRecord] = {}
        self._moves: dict[int, list[tuple[str, str]]] = {}
        self._state = np.zeros(len(self._index), np.uint8)
        self._commits_until = lru_cache(4096)(self._find_commits_until)
        self._roles = lru_cache(None)(self._roles_of)

    def before(self, path: str, commits: np.ndarray, bounds: list[int], budget: Budget) -> Earlier:
        """Those among the file's earlier `commits`, and those of files that its code came from."""
        commits = self._worth_reading(commits)
        self._load(commits, budget)
        if inherited := list(self._inherited(path, commits, bounds)):
            commits = union([commits, *inherited])
            self._load(commits, budget)
        state = self._state[commits]
        fixes = list(map(self._records.__getitem__, commits[state == _FIX].tolist()))
        missing = (state == _MISSING) & self._says_fix(commits)
        return Earlier(fixes, late=int((state == _UNSEEN).sum()), missing=int(missing.sum()))

    def read_all(self, tip: str | None, budget: Budget) -> None:
        """Into the store, the newest first."""
        commits = within(np.arange(len(self._index)), self._history.ancestry(tip))
        positions = self._worth_reading(commits)[::-1].tolist()
        unread: dict[str, bool] = {}
        for start in budget.track(range(0, len(positions), _AT_ONCE), "Finding fixes"):
            unread |= self._look_up(positions[start : start + _AT_ONCE])[1]
        self._reader.read_on_all_cores(unread, budget)

    def _inherited(self, path: str, commits: np.ndarray, bounds: list[int]) -> Iterator[np.ndarray]:
        """For each time that these commits moved code into the file, the commits of its source."""
        moves = self._moves.keys() & commits.tolist()
        names = self._history.lineage.names(path, bounds) if moves else set()
        for position in moves:
            for source, target in self._moves[position]:
                if target in names:
                    yield self._commits_until(position, source)

    def _find_commits_until(self, position: int, path: str) -> np.ndarray:
        bounds = self._history.graph.reach(position)
        return self._worth_reading(self._history.lineage.commits(path, bounds))

    def _says_fix(self, commits: np.ndarray) -> np.ndarray:
        return np.asarray(self._index.flags[commits] & _SAYS_FIX != 0)

    def _worth_reading(self, commits: np.ndarray) -> np.ndarray:
        """Those that may fix, move code or add a guard, as far as their flags and sizes tell."""
        flags, size = self._index.flags[commits], self._index.size[commits]
        may_move_or_guard = (size > 1) & ((flags & MAY_MOVE != 0) | (size <= MOST_GUARD_FILES))
        is_wanted = self._says_fix(commits) | may_move_or_guard
        return commits.compress(is_wanted & (size <= MOST_FILES) & (flags & MERGE == 0))

    def _load(self, commits: np.ndarray, budget: Budget) -> None:
        unseen = commits[self._state[commits] == _UNSEEN][::-1].tolist()
        if not unseen:
            return
        stored, unread = self._look_up(unseen)
        gists = stored | self._reader.read(unread, budget) if unread else stored
        for position in unseen:
            if (commit := self._index.commit_id(position)) in gists:
                self._state[position] = self._take_in(position, commit, gists[commit])

    def _take_in(self, position: int, commit: str, gist: Gist | None) -> int:
        if gist is None:
            return _MISSING
        if gist.moves:
            self._moves[position] = list(gist.moves)
        if not (gist.gained or gist.respellings):
            return _NO_FIX
        time, flags = int(self._index.time[position]), int(self._index.flags[position])
        self._records[position] = FixRecord(commit, time, flags, gist, self._reader)
        return _FIX

    def _look_up(self, positions: list[int]) -> tuple[dict[str, Gist], dict[str, bool]]:
        """The gists that are known without git, and the other commits as `FixReader` takes them."""
        commits = list(map(self._index.commit_id, positions))
        gists, unread = self._reader.stored(commits), {}
        for position, commit in zip(positions, commits, strict=True):
            if commit in gists:
                continue
            if self._has_files_to_read(position):
                unread[commit] = bool(self._index.flags[position] & _SAYS_FIX)
            else:
                self._reader.skip(commit)
                gists[commit] = Gist()
        return gists, unread

    def _has_files_to_read(self, position: int) -> bool:
        """A fix needs the product's code, a move two files, and a guard code and a test."""
        flags = int(self._index.flags[position])
        roles = list(map(self._roles, self._history.paths_in(np.array([position])).tolist()))
        has_product = any(product for product, _ in roles)
        if sum(product or (tests and flags & MAY_MOVE != 0) for product, tests in roles) > 1:
            return True
        return has_product and (bool(flags & _SAYS_FIX) or any(tests for _, tests in roles))

    def _roles_of(self, path_number: int) -> tuple[bool, bool]:
        """Whether it is the product's, and whether it may hold tests."""
        path = self._index.paths[path_number]
        if path.endswith("/"):
            return False, False
        is_test = self._settings.calls_test(path)
        return is_product(path, is_test), may_hold_tests(path, is_test)
