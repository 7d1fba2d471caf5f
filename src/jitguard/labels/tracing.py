"""Follows the clues of all fixes back through history at once, to the commits that wrote them.

Each commit is visited after its children. It holds the clues that have reached it, as lines of
its own files, answers for those that it wrote, and hands the rest to its parents.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Set
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

from jitguard.budget import Track, silent
from jitguard.git.change import ChangedFile
from jitguard.git.process import FILE_LIMIT
from jitguard.git.repository import Repository
from jitguard.labels.borrowing import Lenders
from jitguard.labels.clues import Clue, find_clues, source_files
from jitguard.labels.log import Commit, Log
from jitguard.labels.origins import Origins
from jitguard.labels.patches import Patches
from jitguard.labels.result import Line
from jitguard.labels.reverts import Reverts
from jitguard.settings import Settings
from jitguard.source.file_diff import diff_of, forget_diffs
from jitguard.source.reader import ChangeReader

_SWEEPS_FILE = ".git-blame-ignore-revs"

_Clues = dict[int, list[Clue]]  # by the line of one file that they have reached
_Held = dict[str, _Clues]  # by path


class Trace(NamedTuple):
    """A clue, and the commit that wrote its line."""

    clue: Clue
    commit: str
    line: Line
    undone: float  # the share of the tokens which the fix removed that this hunk brought
    restored: float  # the share of the tokens which the fix brought that this hunk removed
    echoed: float  # the share of the tokens which the fix brought that this hunk brought too
    created_file: bool
    commit_size: int  # lines added


class _Added(NamedTuple):
    """A line that a commit's diff adds, with the clues that have reached it."""

    file: ChangedFile
    hunk: int
    offset: int  # among the hunk's added lines
    clues: list[Clue]

    @property
    def text(self) -> bytes:
        return self.file.hunks[self.hunk].added[self.offset]

    @property
    def number(self) -> int:
        return self.file.hunks[self.hunk].start + self.offset


class Tracer:
    """For one walk. With `by_file`, git compares only the files that hold clues."""

    def __init__(
        self, repository: Repository, settings: Settings, history: Log, by_file: bool = False
    ) -> None:
        self._traces: dict[str, list[Trace]] = defaultdict(list)  # by fix
        self.changed_source: set[str] = set()  # the fixes that did
        self.incomplete: set[str] = set()  # the fixes of which git could not show everything
        self._repository = repository
        self._reader = ChangeReader(repository, settings)
        self._history = history
        self._patches = Patches(repository, history, by_file)
        self._reverts = Reverts(history)
        self._sweeps = _listed_sweeps(repository, history)
        self._held: dict[str, _Held] = {}  # by commit

    def trace_fixes(self, fixes: Set[str], track: Track = silent) -> dict[str, list[Trace]]:
        commits, fixes_left = self._history.commits, len(fixes)
        with closing(self._patches):
            for commit in track(commits, "Tracing fixes", len(commits)):
                is_fix = commit.id in fixes
                if is_fix or commit.id in self._held:
                    self._visit(commit, self._held.pop(commit.id, {}), is_fix)
                fixes_left -= is_fix
                if not fixes_left and not self._held:
                    break
        return self._traces

    def _visit(self, commit: Commit, held: _Held, is_fix: bool) -> None:
        files = self._read(commit, held, is_fix)
        if files is None:
            for clues in held.values():
                self._lose(clues)
            self.incomplete.add(commit.id)
            return
        if added := self._step_back(commit, held, files):
            self._answer(commit, self._return_borrowed(commit, added), files)
        if is_fix:
            self._start(commit, files)
        forget_diffs(files)

    def _read(self, commit: Commit, held: _Held, is_fix: bool) -> list[ChangedFile] | None:
        if self._patches.by_file and is_fix:
            return self._patches.whole(commit)
        files = self._patches.touching(commit, held.keys())
        if self._patches.by_file and any(
            file.status != "M" or _cross(file, held[file.path])[1]
            for file in files or []
            if file.path in held
        ):
            return self._patches.whole(commit)  # the lines may have come from another file
        return files

    def _start(self, fix: Commit, files: list[ChangedFile]) -> None:
        files = source_files(self._reader, files)
        if files:
            self.changed_source.add(fix.id)
        if not all(file.has_lines for file in files):
            self.incomplete.add(fix.id)
        for clue in find_clues(fix.id, files):
            self._hand_line(fix.parents[0], clue.line, [clue])

    def _step_back(self, commit: Commit, held: _Held, files: list[ChangedFile]) -> list[_Added]:
        """Hands the first parent the lines that it has too, and returns the others."""
        touched = [(file, held.pop(file.path)) for file in files if file.path in held]
        added = []
        for file, clues in touched:
            if not file.has_lines:
                self._lose(clues)
                continue
            untouched, new = _cross(file, clues)
            _put(held, file.old_path, untouched)
            added += new
        if held and commit.parents:
            smaller, larger = sorted([self._held.get(commit.parents[0], {}), held], key=len)
            for path, clues in smaller.items():
                _put(larger, path, clues)
            self._held[commit.parents[0]] = larger
        return added

    def _return_borrowed(self, commit: Commit, added: list[_Added]) -> list[_Added]:
        """Hands on the lines that a merge or a revert took from another commit. Gives the rest."""
        commits = commit.parents[1:] or self._reverts.restored_by(commit)
        if not commits:
            return added
        lenders = Lenders(self._repository, commit.id, commits)
        by_path = defaultdict(list)
        for line in added:
            by_path[line.file.path].append(line)
        own = []
        for lines in by_path.values():
            loans = lenders.of(lines[0].file, [line.number for line in lines])
            for line in lines:
                if line.number in loans:
                    self._hand_line(*loans[line.number], line.clues)
                else:
                    own.append(line)
        return own

    def _answer(self, commit: Commit, added: list[_Added], files: list[ChangedFile]) -> None:
        """Hands on the lines that the commit only moved or reformatted. It wrote the others."""
        is_sweep = commit.id in self._sweeps
        origins = Origins(files, is_sweep, sought=[line.text for line in added])
        size = sum(file.lines_added for file in files)
        for file, hunk, offset, clues in added:
            edit = diff_of(file).edits[hunk]
            if before := origins.before(file, edit, offset):
                self._hand_line(commit.parents[0], before, clues)
            elif not is_sweep:
                line = Line(file.path, edit.hunk.start + offset)
                for clue in clues:
                    undone = _share(clue.took, edit.brought)
                    restored = _share(clue.brought, edit.took)
                    echoed = _share(clue.brought, edit.brought)
                    is_new = file.status == "A"
                    self._traces[clue.fix].append(
                        Trace(clue, commit.id, line, undone, restored, echoed, is_new, size)
                    )

    def _hand_line(self, commit: str, line: Line, clues: list[Clue]) -> None:
        in_file = self._held.setdefault(commit, {}).setdefault(line.path, {})
        in_file.setdefault(line.number, []).extend(clues)

    def _lose(self, clues: _Clues) -> None:
        self.incomplete.update(clue.fix for on_line in clues.values() for clue in on_line)


def _listed_sweeps(repository: Repository, history: Log) -> set[str]:
    """The commits that the project asks blame to see through."""
    files = repository.files
    listing = files.read(_SWEEPS_FILE, FILE_LIMIT) if files.has(_SWEEPS_FILE) else b""
    names = re.findall(r"(?m)^[ \t]*([0-9a-fA-F]{7,64})\b", listing.decode("utf-8-sig", "replace"))
    return {commit for name in names if (commit := history.expand(name))}


def _cross(file: ChangedFile, clues: _Clues) -> tuple[_Clues, list[_Added]]:
    """The lines that no hunk added, renumbered for the old file; and those that one did."""
    starts, stops, shifts = [], [0], [0]  # a stop and a shift hold from the start before them
    for hunk in file.hunks:
        starts.append(hunk.start if hunk.added else hunk.start + 1)
        stops.append(starts[-1] + len(hunk.added))
        shifts.append(shifts[-1] + len(hunk.deleted) - len(hunk.added))
    untouched, added = {}, []
    for line, on_line in clues.items():
        above = bisect_right(starts, line)  # the hunks that start at it or above it
        if line < stops[above]:
            added.append(_Added(file, above - 1, line - starts[above - 1], on_line))
        else:
            untouched[line + shifts[above]] = on_line
    return untouched, added


def _put(held: _Held, path: str, clues: _Clues) -> None:
    if path in held:
        for line, on_line in clues.items():
            held[path].setdefault(line, []).extend(on_line)
    elif clues:
        held[path] = clues


@lru_cache(256)  # the clues of one hunk have the same tokens
def _share(wanted: frozenset[bytes], present: frozenset[bytes]) -> float:
    return len(wanted & present) / len(wanted) if wanted else 0.0
