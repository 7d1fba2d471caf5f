"""Where a line was before a commit that seems to add it, but only moved or reformatted it."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from jitguard.git.change import ChangedFile
from jitguard.labels.matching import MOST_PLACES, best_match, run_length
from jitguard.labels.result import Line
from jitguard.source.file_diff import Edit, diff_of
from jitguard.source.kinds import Kind, kind_of
from jitguard.source.lines import WHITE_SPACE
from jitguard.source.passages import words_and_operators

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

    def __init__(self, files: list[ChangedFile], is_sweep: bool, sought: list[bytes]) -> None:
        self._files = files
        self._is_sweep = is_sweep
        self._sought = sought
        self._squeezed_added: dict[Edit, list[bytes]] = {}
        self._reformattings: dict[Edit, _Reformatting] = {}

    def before(self, file: ChangedFile, edit: Edit, offset: int) -> Line | None:
        """None if the commit wrote this line of the hunk."""
        if not self._is_sweep and self._only_looks_reformatted(edit):
            return None
        old = self._reformatted(edit, offset) if edit.hunk.deleted else None
        if old is None:
            if line := self._moved(file, edit, offset):
                return line
            if self._is_sweep:
                old = _most_alike(edit, offset)
        return None if old is None else Line(file.old_path, edit.hunk.old_start + old)

    def _only_looks_reformatted(self, edit: Edit) -> bool:
        """As when a statement leaves a Python block, and no other logic in the file changes."""
        is_one_line = len(edit.hunk.deleted) == len(edit.hunk.added) == 1
        is_formatting = edit.old_code == edit.new_code or (is_one_line and edit.is_formatting)
        if not (is_formatting and edit.is_logic):
            return False
        others = (each for each in edit.diff.edits if each is not edit)
        return not any(each.is_logic for each in others)

    def _reformatted(self, edit: Edit, offset: int) -> int | None:
        if edit not in self._reformattings:
            self._reformattings[edit] = _Reformatting(edit)
        return self._reformattings[edit].old_offset(offset)

    def _moved(self, file: ChangedFile, edit: Edit, offset: int) -> Line | None:
        """Lines are matched without white space, so that only the best one's file is read."""
        if edit not in self._squeezed_added:
            self._squeezed_added[edit] = _squeezed(edit.hunk.added)
        added = self._squeezed_added[edit]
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
        if deleted.strip() == edit.hunk.added[offset].strip():
            return best.line
        # The spaces that differ may be inside a string.
        old_code = diff_of(best.file).edits[best.hunk].old_code[best.offset]
        return best.line if old_code == edit.new_code[offset] else None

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

    def __init__(self, edit: Edit) -> None:
        self._edit = edit
        self._old_ends = list(accumulate(map(len, edit.old_code)))
        self._new_starts = list(accumulate(map(len, edit.new_code), initial=0))
        self._places: dict[bytes, list[int]] = defaultdict(list)
        for old, line in enumerate(edit.old_code):
            if line:
                self._places[line].append(old)

    def old_offset(self, offset: int) -> int | None:
        edit = self._edit
        same = self._places.get(edit.new_code[offset], [])
        if len(same) != 1 and self._places and edit.is_formatting:
            # Perhaps wrapped anew: find the line that held its first character.
            start = min(self._new_starts[offset], self._old_ends[-1] - 1)
            return bisect_right(self._old_ends, start)
        return best_match(edit.new_code, offset, edit.old_code, same) if same else None


def _most_alike(edit: Edit, offset: int) -> int | None:
    """The offset of the deleted line that shares most tokens with an added one."""
    deleted, added = edit.hunk.deleted, edit.hunk.added
    words = set(words_and_operators(added[offset]))
    expected = offset * len(deleted) // len(added)
    nearby = range(max(0, expected - MOST_PLACES), min(len(deleted), expected + MOST_PLACES))

    def likeness(old: int) -> tuple[float, int]:
        others = set(words_and_operators(deleted[old]))
        return len(words & others) / max(1, len(words | others)), -abs(old - expected)

    return max(nearby, key=likeness, default=None)


def _squeezed(lines: list[bytes]) -> list[bytes]:
    """Without any white space."""
    return b"\n".join(lines).translate(None, WHITE_SPACE).split(b"\n") if lines else []
