"""The commits behind some tips, with their messages."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.change import subject_of
from jitguard.git.dates import seconds_in
from jitguard.git.process import Unreadable, decode
from jitguard.git.repository import Repository

_SAMPLE = 40  # commits


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int  # the author date
    message: str

    @property
    def subject(self) -> str:
        return subject_of(self.message)

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


class Log:
    """Newest first, and never a commit before its children."""

    def __init__(self, repository: Repository, tips: Iterable[str] | None = None) -> None:
        if repository.shallow_boundary:
            raise JitguardError(
                "this clone is shallow, and labels need the whole history: "
                "deepen it with `git fetch --unshallow`"
            )
        tips = repository.tips if tips is None else tips
        feed = "".join(f"{tip}\n" for tip in tips).encode()
        self.commits = list(_read(repository, feed)) if feed else []
        self.position = {commit.id: index for index, commit in enumerate(self.commits)}
        if repository.is_filtered and self._is_mostly_unreadable(repository):
            raise JitguardError(
                "this clone lacks the old versions of its files, and labels need them: "
                "use a clone made without --filter"
            )

    def __iter__(self) -> Iterator[Commit]:
        return iter(self.commits)

    def __getitem__(self, commit: str) -> Commit:
        return self.commits[self.position[commit]]

    def expand(self, prefix: str) -> str | None:
        """The one commit whose id starts so."""
        prefix = prefix.lower()
        index = bisect_left(self._sorted_ids, prefix)
        matches = [name for name in self._sorted_ids[index : index + 2] if name.startswith(prefix)]
        return matches[0] if len(matches) == 1 else None

    def is_ancestor(self, earlier: str, later: str) -> bool:
        goal = self.position[earlier]
        stack, seen = [later], {later}
        while stack:
            parents = self[stack.pop()].parents
            if earlier in parents:
                return True
            for parent in reversed(parents):
                if parent not in seen and self.position[parent] < goal:
                    seen.add(parent)
                    stack.append(parent)
        return False

    def _is_mostly_unreadable(self, repository: Repository) -> bool:
        commits = [commit.id for commit in self.commits if not commit.is_merge]
        sample = commits[:: 1 + len(commits) // _SAMPLE]
        diffs = repository.diffs(sample, "-p", "-U0")
        return 2 * sum(diff is Unreadable.MISSING for _, diff in diffs) > len(sample)

    @cached_property
    def depth(self) -> dict[str, int]:
        """The longest path from each commit to a root: a clock that only ancestors can set."""
        depth: dict[str, int] = {}
        for commit in reversed(self.commits):
            depth[commit.id] = 1 + max((depth[parent] for parent in commit.parents), default=0)
        return depth

    @cached_property
    def _sorted_ids(self) -> list[str]:
        return sorted(self.position)


def _read(repository: Repository, tips: bytes) -> Iterator[Commit]:
    args = ("rev-list", "--date-order", "--format=%P%n%at%n%B%x00", "--stdin", "--")
    for record in repository.records(*args, end=b"\0\n", feed=tips):
        header, parents, time, message = decode(record).split("\n", 3)
        yield Commit(header.split()[1], parents.split(), seconds_in(time), message)
