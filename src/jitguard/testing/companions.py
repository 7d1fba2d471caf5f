"""What history says of a changed file: its partners, and the tests that came with its lines."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from jitguard.git.change import ChangedFile
from jitguard.git.diffs import COMMIT_FORMAT, parse_files, split_commit
from jitguard.git.process import Unreadable
from jitguard.git.repository import Repository
from jitguard.history.fix_code import may_hold_tests
from jitguard.history.past import History
from jitguard.history.repairs import RepairReader
from jitguard.settings import Settings

_MOST_COMMITS = 60  # of each file, the newest
_MOST_FILES = 30  # in a commit; a larger one is a sweep
_SHORTEST_LINE = 12  # signs; `else:` or `return nil` could be anybody's


class Companions:
    def __init__(
        self,
        repository: Repository,
        settings: Settings,
        history: History,
        parent: str | None,
        files: list[ChangedFile],
    ) -> None:
        self._repository, self._repairs = repository, RepairReader(repository, settings)
        self._table = repository.store.table("lines of commits", repository.local_attributes)
        self.partners = Counter[str]()  # how often each file changed together with these
        self._with_tests: dict[str, list[str]] = {}  # by path, its commits that touched a test
        index, bounds = history.index, history.ancestry(parent)
        for file in files:
            commits = history.lineage.commits(file.old_path, bounds)
            small = commits[index.size[commits] <= _MOST_FILES].tolist()
            dated = sorted((int(index.time[each]), index.commit_id(each), each) for each in small)
            for _, commit, position in dated[: -_MOST_COMMITS - 1 : -1]:
                paths = [index.paths[n] for n in history.paths_in(np.array([position])).tolist()]
                self.partners.update(paths)
                if any(may_hold_tests(path, settings.calls_test(path)) for path in paths):
                    self._with_tests.setdefault(file.path, []).append(commit)
        self._written: dict[str, set[int]] = {}

    def tests_of(
        self, path: str, lines: list[bytes]
    ) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
        """Each commit that wrote one of the file's lines, with the names of its tests."""
        commits, wanted = self._with_tests.get(path, []), _keys(lines)
        self._read([commit for commit in commits if commit not in self._written])
        for commit in commits:
            if not wanted.isdisjoint(self._written[commit]):
                yield commit, [test.names for test in self._repairs.tests(commit)]

    def _read(self, commits: list[str]) -> None:
        self._written |= self._table.get_many(commits)
        unread = [commit for commit in commits if commit not in self._written]
        for commit, record in self._repository.diffs(unread, COMMIT_FORMAT, "-p", "-U0"):
            self._written[commit] = set()
            if not isinstance(record, Unreadable):
                for file in parse_files(split_commit(record)[-1]):
                    added = _keys(line for hunk in file.hunks for line in hunk.added)
                    deleted = _keys(line for hunk in file.hunks for line in hunk.deleted)
                    self._written[commit] |= added - deleted
                self._table.put(commit, self._written[commit])


def _keys(lines: Iterable[bytes]) -> set[int]:
    bare = (line.translate(None, b" \t\r'\"") for line in lines)
    return {zlib.crc32(line) for line in bare if len(line) >= _SHORTEST_LINE}
