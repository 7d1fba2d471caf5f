"""Finds the hunks of a change that alter what the product does.

Docs, tests, comments, layout and definitions that only move are none of them. Nor is the formatting
in a sweep.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, filterfalse, takewhile
from typing import NamedTuple

from jitguard.git.change import Change, ChangedFile, Hunk
from jitguard.source.file_diff import Edit, diff_of
from jitguard.source.imports import without_imports
from jitguard.source.kinds import kind_of
from jitguard.source.lines import Lines
from jitguard.source.moves import find_moved
from jitguard.source.names import MARKER_FILES
from jitguard.source.sweeps import find_swept

LINE_LIMIT = 200_000  # of source in one change; the content of further files is not read
BYTE_LIMIT = 8 << 20  # the same, for files of long lines

# What a file opens with before its own code. Strings stand between null characters.
_PREAMBLE = (
    rb"(?:package|namespace|module) [\w.:\\]++ *+[;{]?|import ?\(|<\?php|declare ?\(strict_types.*"
    rb"|\0?#!.*|\0.use.strict.*|use (?:strict|warnings);|#pragma once|#(?:ifndef|define) \w*_H\w*+"
)
_BRACKETS_ALONE = frozenset(
    a + b + c for a in (b"", b"(", b")", b"[", b"]") for b in (b"", b")", b"]") for c in (b"", b")")
)


@dataclass(slots=True)
class Logic:
    """One hunk's code. Imports are part of it only where it has nothing else."""

    file_number: int
    edit: Edit
    added_code: Lines
    deleted_code: Lines
    added: list[bytes]  # the key of each of the hunk's lines; b"" where it holds no code
    deleted: list[bytes]
    new: list[bytes]  # added, and deleted nowhere in the change
    gone: list[bytes]  # deleted, and added nowhere

    @property
    def hunk(self) -> Hunk:
        return self.edit.hunk

    @property
    def first_line(self) -> int:
        """Where to start reading."""
        new = self.new
        if self.hunk.old_start == 0:  # the top of a file
            lines = zip(self.added, map(bytes.strip, self.added_code.split()), strict=True)
            opening = takewhile(lambda pair: _is_preamble(*pair), lines)
            preamble = {key for key, _ in opening}
            new = [key for key in new if key not in preamble] or new
        return max(1, self.hunk.start + (self.added.index(new[0]) if new else 0))


class Content(NamedTuple):
    logic: list[Logic]
    copies: Counter[bytes]  # how often the change adds each new line
    unread_files: int
    formatting_hunks: int  # set aside, in a sweep


def find_logic(change: Change) -> Content:
    edits: dict[int, list[Edit]] = {}  # by the file's number
    lines_left, bytes_left, unread_files = LINE_LIMIT, BYTE_LIMIT, 0
    for number, file in enumerate(change.files):
        if (file.patch or file.status == "D") and _is_product(file, file.path):
            if lines_left <= 0 or bytes_left <= 0:
                unread_files += 1
                continue
            lines_left -= file.lines_added + file.lines_deleted
            bytes_left -= len(file.patch)
            edits[number] = diff_of(file).edits
    swept = find_swept([*edits.values()])
    found: list[Logic] = []
    for number, in_file in edits.items():
        found += _in_file(number, [edit for edit in in_file if edit not in swept])
    all_added = set(chain(_BRACKETS_ALONE, *(logic.added for logic in found)))
    all_deleted = set(chain(_BRACKETS_ALONE, *(logic.deleted for logic in found)))
    for logic in found:
        logic.new = list(filterfalse(all_deleted.__contains__, logic.added))
        logic.gone = list(filterfalse(all_added.__contains__, logic.deleted))
    suspects = [
        logic.edit
        for logic in found
        if not (logic.new or logic.gone or change.files[logic.file_number].status == "D")
    ]
    if suspects:
        moved = find_moved([logic.edit for logic in found], suspects)
        found = [logic for logic in found if logic.edit not in moved]
    found = found or _names_and_modes(change)
    copies = Counter(chain(*(logic.new for logic in found)))
    return Content(found, copies, unread_files, len(swept))


def _is_preamble(key: bytes, line: bytes) -> bool:
    return key in _BRACKETS_ALONE or re.fullmatch(_PREAMBLE, line) is not None


def _is_product(file: ChangedFile, path: str) -> bool:
    return file.is_script or kind_of(path, file.is_test).is_product


def _names_and_modes(change: Change) -> list[Logic]:
    """The first file that others no longer find or run as before, though no code changes."""
    for number, file in enumerate(change.files):
        if file.has_lines and _is_product(file, file.old_path):
            name = file.path.rpartition("/")[2]
            is_new_marker = file.status == "A" and name in MARKER_FILES
            has_new_name = is_new_marker or name != file.old_path.rpartition("/")[2]
            has_new_mode = file.status == "M" and file.blob == file.old_blob
            if has_new_name or has_new_mode or not _is_product(file, file.path):
                edit = diff_of(file).edit_without_lines()
                return [_logic(number, edit, edit.new, edit.old)]
    return []


def _in_file(number: int, edits: list[Edit]) -> list[Logic]:
    """An import that comes or goes is left to the file's other logic, if it has any."""
    found, lone_imports = [], []
    for edit in edits:
        if not edit.is_logic or _is_inline_test(edit):
            continue
        new, old = without_imports(edit.new), without_imports(edit.old)
        if new.has_code() or old.has_code():
            found.append(_logic(number, edit, new, old))
        elif edit.new.has_code() != edit.old.has_code():
            lone_imports.append(edit)
        else:
            found.append(_logic(number, edit, edit.new, edit.old))
    return found or [_logic(number, edit, edit.new, edit.old) for edit in lone_imports]


def _logic(number: int, edit: Edit, new: Lines, old: Lines) -> Logic:
    return Logic(number, edit, new, old, new.keys(), old.keys(), [], [])


def _is_inline_test(edit: Edit) -> bool:
    are_tests, sides = edit.diff.syntax.inline_tests, (edit.old, edit.new)
    return are_tests is not None and all(are_tests(s.split(), edit.hunk.heading) for s in sides)
