"""What a commit or a change did to one file, as a count for each line, whatever its place.

Lines that only move within the file cancel out, and the tallies of several commits add up.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from jitguard.findings.finding import Inquiry
from jitguard.git.change import Change, ChangedFile

Tally = dict[int, int]  # by a line's checksum: how many more of it there are, or fewer

_FEWEST_MOVED_LINES = 3
_SECONDS_FOR_OTHER_RULES = 0.8  # reading stops this long before a hook's time is up
_HAS_WORD = re.compile(rb"\w").search  # blank lines and lone brackets could be anyone's


def checksum(line: bytes) -> int:
    return zlib.crc32(line.rstrip())


def tally_of(before: Iterable[bytes], after: Iterable[bytes]) -> Tally:
    old, new = Counter(before), Counter(after)
    tally = Counter[int]()
    for line in filter(_HAS_WORD, {line for line, _ in old.items() ^ new.items()}):
        tally[checksum(line)] += new[line] - old[line]
    return {line: count for line, count in tally.items() if count}


class ChangeTallies:
    """Code that goes to another of the change's files counts as if it had stayed in its own."""

    def __init__(self, change: Change) -> None:
        self._hunks = [(file, hunk) for file in change.files for hunk in file.hunks]

    def of(self, file: ChangedFile) -> Tally:
        deleted = [line for hunk in file.hunks for line in hunk.deleted]
        added = [line for hunk in file.hunks for line in hunk.added]
        leaving = {line.strip(): line for line in filter(_HAS_WORD, deleted)}
        if len(leaving) >= _FEWEST_MOVED_LINES:
            shared = Counter(chain.from_iterable(self._adding.get(line, ()) for line in leaving))
            for (number, size), count in shared.items():
                if count >= _FEWEST_MOVED_LINES and 2 * count >= size:
                    target, hunk = self._hunks[number]
                    if target is not file:
                        added += [leaving.get(line.strip(), line) for line in hunk.added]
        return tally_of(deleted, added)

    @cached_property
    def _adding(self) -> dict[bytes, list[tuple[int, int]]]:
        """For each line, the number and the size of each hunk that adds it."""
        hunks = defaultdict(list)
        for number, (_, hunk) in enumerate(self._hunks):
            lines = set(map(bytes.strip, filter(_HAS_WORD, hunk.added)))
            for line in lines if len(lines) >= _FEWEST_MOVED_LINES else ():
                hunks[line].append((number, len(lines)))
        return hunks


def earlier_tallies(
    inquiry: Inquiry, file: ChangedFile, commits: np.ndarray
) -> Iterator[tuple[str, Tally]]:
    """Newest first, and each read only when it is asked for. None is given for the file's birth."""
    history, repository = inquiry.past.history, inquiry.reader.repository
    stored = repository.store.table("tallies")
    names = sorted(history.lineage.names(file.old_path, inquiry.past.bounds) - {file.old_path})
    names = [name for name in (file.old_path, *names) if name.isprintable()]

    def content_in(commit: str) -> bytes | None:
        found = (next(repository.objects([f"{commit}:{name}"])) for name in names)
        return next((content for content in found if content is not None), None)

    # Commits of the same second keep the index's order, which has parents first.
    for position in commits[history.index.time[commits].argsort(kind="stable")[::-1]]:
        commit = history.index.commit_id(position)
        key = "\0".join([commit, *names])
        if (tally := stored.get(key)) is None:
            if inquiry.budget.less(_SECONDS_FOR_OTHER_RULES).is_spent:
                inquiry.left_out[:] = ["earlier versions of its files: no time to read"]
                return
            before, after = content_in(f"{commit}^"), content_in(commit)
            if before is None or after is None:
                if repository.is_filtered and position != commits[0]:
                    inquiry.left_out[:] = ["earlier versions of its files: not in this clone"]
                    return
                continue
            stored.put(key, tally := tally_of(*_without_equal_ends(before, after)))
        yield commit, tally


def _without_equal_ends(old: bytes, new: bytes) -> tuple[list[bytes], list[bytes]]:
    """The lines between. Those ends would cancel out, but comparing is quicker than counting."""
    for _end in "top", "bottom":
        size = min(len(old), len(new))
        differs = np.frombuffer(old, np.uint8, size) != np.frombuffer(new, np.uint8, size)
        start = old.rfind(b"\n", 0, differs.argmax() if differs.any() else size) + 1
        old, new = old[start:][::-1], new[start:][::-1]
    return old.split(b"\n"), new.split(b"\n")
