"""The fixes and reverts that came before a file's present code.

Reading every patch of a history would take minutes, so a fix is read only when one of its files
first changes. What is read of a commit depends on that commit alone, and is cached by its id.
"""

import contextlib
import marshal
import sys
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from jitguard.budget import Budget, OutOfTimeError
from jitguard.git.diffs import parse_files
from jitguard.git.process import encode
from jitguard.git.repository import Repository
from jitguard.history.ancestry import union, within
from jitguard.history.fix import Fix, Record, record_of
from jitguard.history.fix_rule import fix_rule_version
from jitguard.history.index import FIX, MAY_FIX, MAY_MOVE, REVERT
from jitguard.history.passages import CONTEXT
from jitguard.history.past import History
from jitguard.settings import Settings
from jitguard.source.kinds import kind_of
from jitguard.store.cache import Cache, digest

_VERSION = 5  # raise it with any change of what a record holds, or of how code is read
_SHELVES = 64  # cache entries; a hook loads only those of its own files
_MOST_FILES = 30  # in a commit; a larger one is a sweep
_RECENT = 1000  # commits
_MOST_WARM_FILES = 2000
_SECONDS_TO_WARM_UP = 3.0
_PATCH_OPTIONS = ("--format=%x00", "-p", f"-U{CONTEXT}")
_HAS_CODE = FIX | MAY_FIX | REVERT  # the commits whose edits are kept
_UNSEEN, _MISSING, _READ, _MOVES_CODE = range(4)


class Earlier(NamedTuple):
    fixes: list[Fix]  # in no order
    late: int  # further fixes, which there was no time to read
    missing: int  # and those whose files the clone lacks


class Fixes:
    def __init__(self, repository: Repository, settings: Settings, history: History) -> None:
        self._repository, self._settings, self._history = repository, settings, history
        self._index = index = history.index
        self._cache = Cache(repository.common_dir)
        # Phrases are Python's own hashes, and marshal's format is its own too.
        rules = _VERSION, sys.version, fix_rule_version(settings), settings.tests
        self._name = f"fixes-{digest(*rules, repository.local_attributes)}"
        self._shelves: dict[int, dict[str, Record]] = {}
        self._records: dict[str, Record] = {}  # of all shelves that are loaded
        self._fixes: dict[int, Fix] = {}  # by position
        self._state = np.zeros(len(index), np.uint8)
        self._fixes_until = lru_cache(4096)(self._find_fixes_until)

    def before(self, path: str, commits: np.ndarray, budget: Budget) -> Earlier:
        """Those among the file's earlier `commits`, and those of files that its code came from."""
        wanted = self._load_with_inherited(path, commits, budget)
        wanted = wanted[self._index.flags[wanted] & _HAS_CODE != 0]
        state = self._state[wanted]
        fixes = list(map(self._fixes.__getitem__, wanted[state >= _READ].tolist()))
        counts = np.bincount(state, minlength=_READ).tolist()
        return Earlier(fixes, late=counts[_UNSEEN], missing=counts[_MISSING])

    def warm_up(self, tip: str) -> None:
        """Read ahead for the files that changed last: they will change next."""
        history, index = self._history, self._index
        budget, bounds = Budget(_SECONDS_TO_WARM_UP), history.ancestry(tip)
        newest = within(np.arange(len(index)), bounds)[::-1][:_RECENT]
        paths = map(index.paths.__getitem__, dict.fromkeys(history.paths_in(newest).tolist()))
        products = (path for path in paths if not path.endswith("/") and kind_of(path).is_product)
        by_path = {
            p: history.lineage.commits(p, bounds) for p in islice(products, _MOST_WARM_FILES)
        }
        for number in range(_SHELVES):
            self._shelf(number)
        # All in one go, as starting git for each file would take longer than the reading.
        wanted = (self._worth_reading(commits)[::-1].tolist() for commits in by_path.values())
        self._read(dict.fromkeys(chain.from_iterable(wanted)), budget)
        for path, commits in by_path.items():
            # A fix of several files goes on the shelf of each.
            ids = map(index.commit_id, self._load_with_inherited(path, commits, budget).tolist())
            records = {commit: self._records[commit] for commit in ids if commit in self._records}
            self._shelf(_shelf_of(path)).update(records)
        for number, shelf in self._shelves.items():
            if shelf:
                self._save(number)

    def _load_with_inherited(self, path: str, commits: np.ndarray, budget: Budget) -> np.ndarray:
        own = self._load(path, commits, budget)
        inherited = list(self._inherited(path, commits))
        return union([own, self._load(path, union(inherited), budget)]) if inherited else own

    def _inherited(self, path: str, commits: np.ndarray) -> Iterator[np.ndarray]:
        """For each time that these commits moved code into the file, the fixes of its source."""
        moves = commits[self._state[commits] == _MOVES_CODE].tolist()
        names = (
            self._history.lineage.names(path, self._index.reach(*commits.tolist()))
            if moves
            else set()
        )
        for position in moves:
            for source, target in self._fixes[position].moves:
                if target in names:
                    yield self._fixes_until(position, source)

    def _find_fixes_until(self, position: int, path: str) -> np.ndarray:
        commits = self._history.lineage.commits(path, self._index.reach(position))
        return commits.compress(self._index.flags[commits] & _HAS_CODE != 0)

    def _worth_reading(self, commits: np.ndarray) -> np.ndarray:
        flags, size = self._index.flags[commits], self._index.size[commits]
        is_wanted = (flags & _HAS_CODE != 0) | ((flags & MAY_MOVE != 0) & (size > 1))
        return commits.compress(is_wanted & (size <= _MOST_FILES))

    def _load(self, path: str, commits: np.ndarray, budget: Budget) -> np.ndarray:
        """Those of the commits that are worth reading; read onto the file's shelf, if possible."""
        commits = self._worth_reading(commits)
        unseen = commits[self._state[commits] == _UNSEEN][::-1].tolist()
        if not unseen:
            return commits
        number = _shelf_of(path)
        shelf = self._shelf(number)
        size = len(shelf)
        self._read(unseen, budget)
        for position in unseen:
            commit = self._index.commit_id(position)
            if record := self._records.get(commit):
                shelf[commit] = record
                time, flags = int(self._index.time[position]), int(self._index.flags[position])
                self._fixes[position] = Fix(commit, time, flags, record)
                self._state[position] = _MOVES_CODE if self._fixes[position].moves else _READ
        if len(shelf) > size:
            self._save(number)
        return commits

    def _save(self, number: int) -> None:
        self._cache.write(f"{self._name}-{number}", marshal.dumps(self._shelves[number]))

    def _shelf(self, number: int) -> dict[str, Record]:
        if number not in self._shelves:
            stored = self._cache.read(f"{self._name}-{number}")
            self._shelves[number] = marshal.loads(stored) if stored else {}
            self._records |= self._shelves[number]
        return self._shelves[number]

    def _read(self, positions: Iterable[int], budget: Budget) -> None:
        """From git, those that have no record yet, for as long as time allows."""
        by_commit = {self._index.commit_id(position): position for position in positions}
        commits = [commit for commit in by_commit if commit not in self._records]
        with contextlib.suppress(OutOfTimeError):
            budget.check()
            for commit, diff in self._repository.diffs(commits, *_PATCH_OPTIONS, budget=budget):
                position = by_commit[commit]
                if isinstance(diff, bytes):
                    files = parse_files(diff)
                    for file in files:
                        file.is_test = self._settings.calls_test(file.path)
                    is_fix = bool(self._index.flags[position] & _HAS_CODE)
                    self._records[commit] = record_of(files, is_fix)
                else:
                    self._state[position] = _MISSING


def _shelf_of(path: str) -> int:
    return zlib.crc32(encode(path)) % _SHELVES
