"""Where a line was before a commit that seems to add it, but only moved or reformatted it."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from jitguard.git.change import ChangedFile
from jitguard.labels.matching import MOST_PLACES, best_match, run_length
from jitguard.labels.result import Line
from jitguard.labels.rewrites import Rewrite, Rewrites, tokens
from jitguard.source.kinds import Kind, kind_of
from jitguard.source.lines import WHITE_SPACE

_MOVED_IN_FILE = 25  # characters in a row that must match for code to count as moved
_MOVED_ACROSS_FILES = 50


class _Deleted(NamedTuple):
    """A deleted line."""

    line: Line
    file: ChangedFile
    hunk: int
    squeezed: list[bytes]  # all that the hunk deletes
    offset: int


class Origins:
    """For one commit's diff. `sought` are the added lines that will be asked about.

    `is_sweep` says that the commit is listed in .git-blame-ignore-revs.
    """

    def __init__(
        self, files: list[ChangedFile], rewrites: Rewrites, is_sweep: bool, sought: list[bytes]
    ) -> None:
        self._files = files
        self._rewrites = rewrites
        self._is_sweep = is_sweep
        self._sought = sought
        self._squeezed_added: dict[Rewrite, list[bytes]] = {}
        self._reformattings: dict[Rewrite, _Reformatting] = {}

    def before(self, file: ChangedFile, rewrite: Rewrite, offset: int) -> Line | None:
        """None if the commit wrote this line of the hunk."""
        if not self._is_sweep and self._only_looks_reformatted(file, rewrite):
            return None
        old = self._reformatted(rewrite, offset) if rewrite.hunk.deleted else None
        if old is None:
            if line := self._moved(file, rewrite, offset):
                return line
            if self._is_sweep:
                old = _most_alike(rewrite, offset)
        return None if old is None else Line(file.old_path, rewrite.hunk.old_start + old)

    def _only_looks_reformatted(self, file: ChangedFile, rewrite: Rewrite) -> bool:
        """As when a statement leaves a Python block, and no other logic in the file changes."""
        is_one_line = len(rewrite.hunk.deleted) == len(rewrite.hunk.added) == 1
        is_formatting = rewrite.keeps_code or (is_one_line and rewrite.edit.is_formatting)
        if not (is_formatting and rewrite.edit.is_logic):
            return False
        others = (each for each in self._rewrites.of(file) if each is not rewrite)
        return not any(each.edit.is_logic for each in others)

    def _reformatted(self, rewrite: Rewrite, offset: int) -> int | None:
        if rewrite not in self._reformattings:
            self._reformattings[rewrite] = _Reformatting(rewrite)
        return self._reformattings[rewrite].old_offset(offset)

    def _moved(self, file: ChangedFile, rewrite: Rewrite, offset: int) -> Line | None:
        """Lines are matched without white space, so that only the best one's file is read."""
        if rewrite not in self._squeezed_added:
            self._squeezed_added[rewrite] = _squeezed(rewrite.hunk.added)
        added = self._squeezed_added[rewrite]
        places = self._deleted[added[offset]]
        if not places:
            return None

        def margin(old: _Deleted) -> int:
            least = _MOVED_IN_FILE if old.file is file else _MOVED_ACROSS_FILES
            return run_length(added, offset, old.squeezed, old.offset) - least

        best = max(places, key=lambda old: (margin(old), old.line))
        if margin(best) < 0:
            return None
        deleted = best.file.hunks[best.hunk].deleted[best.offset]
        if deleted.strip() == rewrite.hunk.added[offset].strip():
            return best.line
        # The spaces that differ may be inside a string.
        old_code = self._rewrites.of(best.file)[best.hunk].old_code[best.offset]
        return best.line if old_code == rewrite.new_code[offset] else None

    @cached_property
    def _deleted(self) -> dict[bytes, list[_Deleted]]:
        """The first places from which the commit deletes each line that is sought."""
        places: dict[bytes, list[_Deleted]] = {text: [] for text in _squeezed(self._sought)}
        for file in self._files:
            if not file.lines_deleted or kind_of(file.old_path) in (Kind.DOCS, Kind.DATA):
                continue
            for number, hunk in enumerate(file.hunks):
                squeezed = _squeezed(hunk.deleted)
                for offset, text in enumerate(squeezed):
                    if text in places and len(places[text]) < MOST_PLACES:
                        line = Line(file.old_path, hunk.old_start + offset)
                        places[text].append(_Deleted(line, file, number, squeezed, offset))
        return places


class _Reformatting:
    """Finds the deleted line of a hunk with the same code as an added one."""

    def __init__(self, rewrite: Rewrite) -> None:
        self._rewrite = rewrite
        self._old_ends = list(accumulate(map(len, rewrite.old_code)))
        self._new_starts = list(accumulate(map(len, rewrite.new_code), initial=0))
        self._places: dict[bytes, list[int]] = defaultdict(list)
        for old, line in enumerate(rewrite.old_code):
            if line:
                self._places[line].append(old)

    def old_offset(self, offset: int) -> int | None:
        rewrite = self._rewrite
        same = self._places.get(rewrite.new_code[offset], [])
        if len(same) != 1 and self._places and rewrite.edit.is_formatting:
            # Perhaps wrapped anew: find the line that held its first character.
            start = min(self._new_starts[offset], self._old_ends[-1] - 1)
            return bisect_right(self._old_ends, start)
        return best_match(rewrite.new_code, offset, rewrite.old_code, same) if same else None


def _most_alike(rewrite: Rewrite, offset: int) -> int | None:
    """The offset of the deleted line that shares most tokens with an added one."""
    deleted, added = rewrite.hunk.deleted, rewrite.hunk.added
    words = set(tokens(added[offset]))
    expected = offset * len(deleted) // len(added)
    nearby = range(max(0, expected - MOST_PLACES), min(len(deleted), expected + MOST_PLACES))

    def likeness(old: int) -> tuple[float, int]:
        others = set(tokens(deleted[old]))
        return len(words & others) / max(1, len(words | others)), -abs(old - expected)

    return max(nearby, key=likeness, default=None)


def _squeezed(lines: list[bytes]) -> list[bytes]:
    """Without any white space."""
    return b"\n".join(lines).translate(None, WHITE_SPACE).split(b"\n") if lines else []
