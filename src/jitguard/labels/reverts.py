"""Which commits a revert undoes, as its message tells."""

import re
from collections import defaultdict
from functools import cached_property

from jitguard.labels.log import Commit, Log

_LONGEST_MESSAGE = 20_000
_MOST_UNDONE = 20
_BY_HASH = re.compile(
    r"\b(?:revert(?:s|ed|ing)?|back(?:s|ed)? out):?\s+(?:commit\s+|changeset\s+)?([0-9a-f]{7,64})\b"
    r"(?:, reversing\s+changes made to ([0-9a-f]{7,64}))?",
    re.IGNORECASE,
)
_BY_SUBJECT = re.compile(r'\brevert:? "(.+)"|^revert: (.+)', re.IGNORECASE)
_PULL_NUMBERS = re.compile(r" \(#\d+\)")


class Reverts:
    def __init__(self, history: Log) -> None:
        self._history = history

    def restored_by(self, commit: Commit) -> list[str]:
        """The commits whose files it goes back to: the parent of each commit that it undoes."""
        restored = []
        for name, mainline in _BY_HASH.findall(commit.message[:_LONGEST_MESSAGE])[:_MOST_UNDONE]:
            undone = self._history.expand(name)
            if undone and self._history.is_ancestor(undone, commit.id):
                parents = self._history[undone].parents  # a merge's revert names the one it keeps
                restored += [each for each in parents if each.startswith(mainline)][:1]
        return restored or self._by_subject(commit)

    def _by_subject(self, commit: Commit) -> list[str]:
        """After a squash or a rebase the hash is gone, but the quoted subject still holds."""
        quoted = _BY_SUBJECT.search(_title(commit))
        if quoted is None:
            return []
        position = self._history.position
        earlier = [
            each
            for each in self._with_title.get(quoted[1] or quoted[2], [])
            if position[each.id] > position[commit.id]
        ]
        for each in earlier[:_MOST_UNDONE]:
            if self._history.is_ancestor(each.id, commit.id):
                return each.parents[:1]
        return []

    @cached_property
    def _with_title(self) -> dict[str, list[Commit]]:
        commits = defaultdict(list)
        for commit in self._history:
            commits[_title(commit)].append(commit)
        return commits


def _title(commit: Commit) -> str:
    return _PULL_NUMBERS.sub("", commit.subject[:500])
