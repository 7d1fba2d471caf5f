"""The tests that came with a fix, where they are today."""

from collections.abc import Iterable, Sequence

from jitguard.git.change import ChangedFile
from jitguard.git.repository import Repository
from jitguard.history.past import History
from jitguard.history.repairs import FixTest
from jitguard.source.file_diff import diff_of
from jitguard.source.file_version import version_of
from jitguard.source.outline import Outline
from jitguard.testing.runners import Address, Runners, commands

_MOST_TO_RUN = 5  # tests; a fix that touched more only adapted most of them


def commands_for(tests: Sequence[Address]) -> list[str]:
    return commands(tests[:_MOST_TO_RUN])


class Guards:
    """In `commit`, or else the index, with the `changed` files laid over it.

    Renames are followed through the commits within `bounds`.
    """

    def __init__(
        self,
        repository: Repository,
        history: History,
        bounds: list[int],
        commit: str | None,
        changed: Sequence[ChangedFile] = (),
    ) -> None:
        self._repository, self._history, self._bounds = repository, history, bounds
        self._revision = commit or ":0"
        self._changed = {file.old_path: file for file in changed}
        self._runners = Runners(repository, commit)
        self._outlines: dict[str, Outline] = {}

    def of(self, fix: str, tests: Iterable[FixTest]) -> list[Address]:
        """Those that are still there, the ones that the fix added first."""
        [position] = self._history.positions([fix]).tolist()
        found = []
        for test in sorted(tests, key=lambda each: not each.is_new):
            path = self._history.lineage.later_name(test.path, position, self._bounds)
            namesakes = [t for t in self._outline(path).tests if t.name == test.names[-1]]
            # A test keeps its name when the class or the group around it gets another.
            same = [each for each in namesakes if each.names == test.names] or namesakes
            if len({each.names for each in same}) == 1:
                path = self._changed[path].path if path in self._changed else path
                found.append(self._runners.address(path, same[0].names, same[0].start))
        return list(dict.fromkeys(found))

    def _outline(self, path: str) -> Outline:
        if path in self._changed:
            return diff_of(self._changed[path]).outline
        if path not in self._outlines:
            content = self._repository.blob(f"{self._revision}:{path}")
            self._outlines[path] = version_of(path, content or b"").outline
        return self._outlines[path]
