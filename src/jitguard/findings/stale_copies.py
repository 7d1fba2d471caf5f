"""Which commits a change discards in one file.

A stale copy takes back the file's latest commits together: what they wrote is gone, and what they
removed is there again. So their tallies are added up, newest first, and the longest run whose sum
the change reverses is lost. Code that the change rewrites is not discarded.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jitguard.findings.finding import Inquiry
from jitguard.findings.tallies import Tally, checksum, earlier_tallies, tally_of
from jitguard.git.change import ChangedFile
from jitguard.history.ancestry import within
from jitguard.source.file_diff import diff_of

_MOST = 0.75  # of the lines that a run wrote, and of those that it removed
_MOST_SPARED = 3  # commits that the change leaves alone, before the search ends
_MOST_IN_VAIN = 20  # commits in a row that bring no copy any closer, likewise
_MARKERS = (b"<<<<<<< ", b">>>>>>> ")
_WORDS = re.compile(rb"[^\W\d]+").findall


class Overwritten(NamedTuple):
    file: ChangedFile
    commits: list[str]  # newest first
    lines: set[int]  # those that they wrote or removed
    put_back: int = 0  # how many of the lines that they removed
    are_last_additions: bool = False  # each only added lines, and no older code goes with those


class _Run:
    """Some commits as one, against a change. Adding a commit takes time for its own lines alone."""

    def __init__(self, file: ChangedFile, change: Tally) -> None:
        self._file, self._change, self.sum = file, change, Counter[int]()
        self.wrote = self.gone = self.removed = self.back = 0

    def continues_with(self, older: Tally) -> bool:
        """Whether the change, or the run itself, takes back half of what this commit did."""
        lines = [line for line in older if older[line] > 0] or list(older)
        undone = sum(older[n] * (self._change.get(n, 0) + self.sum[n]) < 0 for n in lines)
        return 2 * undone >= len(lines)

    def add(self, older: Tally) -> None:
        for line, count in older.items():
            self._count(line, -1)
            self.sum[line] += count
            self._count(line, +1)

    @property
    def is_reversed(self) -> bool:
        lines = self.gone + self.back
        return lines > 0 and self.gone >= _MOST * self.wrote and self.back >= _MOST * self.removed

    def _count(self, line: int, sign: int) -> None:
        is_undone = self.sum[line] * self._change.get(line, 0) < 0
        if self.sum[line] < 0:
            self.removed, self.back = self.removed + sign, self.back + sign * is_undone
        elif self.sum[line] > 0 and line in self._standing:
            self.wrote, self.gone = self.wrote + sign, self.gone + sign * is_undone

    @cached_property
    def _standing(self) -> set[int]:
        return set(map(checksum, diff_of(self._file).old.lines))


def lost_to_copy(inquiry: Inquiry, number: int, change: Tally) -> Overwritten | None:
    file = inquiry.change.files[number]
    run = _Run(file, change)
    taken: list[tuple[str, Tally]] = []
    length = spared = in_vain = spared_inside = 0
    for commit, tally in earlier_tallies(inquiry, file, inquiry.past.by_file[number]):
        back, in_vain = run.back, in_vain + 1
        if not run.continues_with(tally):
            spared += 1
        elif tally:
            taken.append((commit, tally))
            run.add(tally)
            if run.is_reversed:
                length, spared_inside = len(taken), spared
            if run.is_reversed or run.back > back:
                in_vain = 0
        if spared > _MOST_SPARED or in_vain > _MOST_IN_VAIN:
            break
    if not length:
        return None
    for _, tally in taken[length:]:
        run.add({line: -count for line, count in tally.items()})
    lines = {line for line, count in run.sum.items() if count}
    new = {line for line, count in change.items() if count > 0} - lines
    if len(lines.intersection(_rewritten(file, new))) > max(run.back, (1 - _MOST) * run.wrote):
        return None
    commits, tallies = zip(*taken[:length], strict=True)
    only_added = not spared_inside and all(min(tally.values()) > 0 for tally in tallies)
    hunks = (tally_of(hunk.deleted, []).keys() for hunk in file.hunks)
    deleted = set[int]().union(*(hunk for hunk in hunks if hunk & lines))
    go_alone = file.status != "D" and len(deleted & lines) >= _MOST * len(deleted)
    return Overwritten(file, list(commits), lines, run.back, only_added and go_alone)


def lost_in_merge(inquiry: Inquiry, number: int, resolution: Tally) -> Overwritten | None:
    """Each commit of one side alone, if the resolution throws away half of what it wrote here."""
    change, history = inquiry.change, inquiry.past.history
    file, commits = change.files[number], inquiry.past.by_file[number]
    new = {line for line, count in resolution.items() if count > 0}
    dropped = resolution.keys() - {*new, *_rewritten(file, new), *_on_both_sides(file)}
    if not dropped:
        return None
    shared = commits
    for parent in change.parent, *change.merged:
        shared = within(shared, history.ancestry(parent))
    lost, replaced = [], set[int]()
    for commit, tally in earlier_tallies(inquiry, file, commits[~np.isin(commits, shared)]):
        wrote = {line for line, count in tally.items() if count > 0} - replaced
        replaced.update(line for line, count in tally.items() if count < 0)
        if wrote and 2 * len(wrote & dropped) >= len(wrote):
            lost.append(commit)
    return Overwritten(file, lost, dropped) if lost else None


def _rewritten(file: ChangedFile, new: set[int]) -> Iterator[int]:
    """The deleted lines of each hunk whose `new` lines say half of their words again."""
    for hunk in file.hunks:
        before = _words(hunk.deleted)
        after = _words(line for line in hunk.added if checksum(line) in new)
        if 2 * len(before & after) >= len(before):
            yield from map(checksum, hunk.deleted)


def _on_both_sides(file: ChangedFile) -> Iterator[int]:
    """The deleted lines that have no word which their place now lacks, as a version has none."""
    lines = diff_of(file).new.lines
    for hunk in file.hunks:
        reach = len(hunk.deleted)
        nearby = _words(lines[max(0, hunk.start - reach) : hunk.end + reach])
        if _words(hunk.deleted) <= nearby:
            yield from map(checksum, hunk.deleted)


def _words(lines: Iterable[bytes]) -> set[bytes]:
    return set(_WORDS(b"\n".join(line for line in lines if not line.startswith(_MARKERS))))
