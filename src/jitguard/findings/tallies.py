"""What a commit or a change did to one file, as a count for each line, whatever its place.

Lines that only move within the file cancel out, and the tallies of several commits add up.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from jitguard.findings.finding import Inquiry
from jitguard.git.change import Change, ChangedFile

Tally = dict[int, int]  # by a line's checksum: how many more of it there are, or fewer

_FEWEST_MOVED_LINES = 3
_SECONDS_TO_ANSWER = 0.2  # reading stops this long before a hook's time is up
_HAS_WORD = re.compile(rb"\w").search  # blank lines and lone brackets could be anyone's


def checksum(line: bytes) -> int:
    return zlib.crc32(line.rstrip())


def tally_of(before: Iterable[bytes], after: Iterable[bytes]) -> Tally:
    old, new = Counter(before), Counter(after)
    tally = Counter[int]()
    for line in filter(_HAS_WORD, {line for line, _ in old.items() ^ new.items()}):
        tally[checksum(line)] += new[line] - old[line]
    return {line: count for line, count in tally.items() if count}


def tally_of_change(file: ChangedFile, change: Change | None = None) -> Tally:
    """With `change`, code that goes to another of its files counts as if it had stayed in this."""
    deleted = [line for hunk in file.hunks for line in hunk.deleted]
    added = [line for hunk in file.hunks for line in hunk.added]
    leaving = {line.strip(): line for line in deleted if _HAS_WORD(line)}
    others = [other for other in change.files if other is not file] if change else []
    for hunk in (hunk for other in others for hunk in other.hunks):
        arriving = {line.strip() for line in hunk.added if _HAS_WORD(line)}
        if len(arriving & leaving.keys()) >= max(_FEWEST_MOVED_LINES, len(arriving) / 2):
            added += [leaving.get(line.strip(), line) for line in hunk.added]
    return tally_of(deleted, added)


def earlier_tallies(
    inquiry: Inquiry, file: ChangedFile, commits: np.ndarray
) -> Iterator[tuple[str, Tally]]:
    """Newest first, and each read only when it is asked for. None is given for the file's birth."""
    history, repository = inquiry.past.history, inquiry.reader.repository
    stored = repository.store.table("tallies")
    names = sorted(history.lineage.names(file.old_path, inquiry.past.bounds) - {file.old_path})
    names = [name for name in (file.old_path, *names) if name.isprintable()]

    def lines_in(commit: str) -> list[bytes] | None:
        found = (next(repository.objects([f"{commit}:{name}"])) for name in names)
        return next((content.split(b"\n") for content in found if content is not None), None)

    # Commits of the same second keep the index's order, which has parents first.
    for position in commits[history.index.time[commits].argsort(kind="stable")[::-1]]:
        commit = history.index.commit_id(position)
        key = "\0".join([commit, *names])
        if (tally := stored.get(key)) is None:
            if inquiry.budget.less(_SECONDS_TO_ANSWER).is_spent:
                inquiry.left_out.append(f"earlier versions of {file.path}: no time to read")
                return
            before, after = lines_in(f"{commit}^"), lines_in(commit)
            if before is None or after is None:
                if repository.is_filtered and position != commits[0]:
                    inquiry.left_out.append(f"earlier versions of {file.path}: not in this clone")
                    return
                continue
            stored.put(key, tally := tally_of(before, after))
        yield commit, tally
