"""The lines of a fix's parent that may tell who introduced the defect."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from itertools import islice
from typing import NamedTuple

from jitguard.git.change import ChangedFile
from jitguard.labels.result import Line
from jitguard.source.file_diff import Edit, diff_of
from jitguard.source.headers import has_generated_header, is_overruled
from jitguard.source.imports import without_imports
from jitguard.source.kinds import kind_of
from jitguard.source.lines import Lines
from jitguard.source.notebooks import code_cells, narrow_to_code
from jitguard.source.passages import words_and_operators
from jitguard.source.reader import ChangeReader
from jitguard.source.sides import old_span

_MOST_FILES = 100  # a larger "fix" is a sweep, and points at nothing in particular
_MOST_LINES = 2000
_NEIGHBOURS = 2  # on each side of an insertion
_REACH = 12  # lines
_WORD = re.compile(rb"\w")


class Role(Enum):
    CHANGED = "changed"  # the fix rewrote or removed it
    BESIDE = "beside"  # the fix inserted code next to it
    INCIDENTAL = "incidental"  # an import or a bracket, or a line that the fix only moved


class Clue(NamedTuple):
    fix: str
    line: Line  # in the fix's parent
    role: Role
    share: float  # the clues of one hunk share about 1
    took: frozenset[bytes]  # the tokens that the fix's hunk removed
    brought: frozenset[bytes]


def source_files(reader: ChangeReader, files: list[ChangedFile]) -> list[ChangedFile]:
    """The hand-written product code that was there before the change."""
    calls_test = reader.settings.calls_test
    files = [file for file in files if file.status != "A"]
    files = [file for file in files if kind_of(file.old_path, calls_test(file.old_path)).is_product]
    reasons = reader.why_left_out([file.old_path for file in files])
    return [
        file
        for file, reason in zip(files, reasons, strict=True)
        if not reason
        and (
            not has_generated_header(file.content_before() or b"")
            or is_overruled(reader.repository, file.old_path)
        )
    ]


def find_clues(fix: str, files: list[ChangedFile]) -> Iterator[Clue]:
    files = [file for file in files if file.patch and file.status != "T"]  # T: now a link, or was
    if len(files) > _MOST_FILES or sum(file.lines_deleted for file in files) > _MOST_LINES:
        return
    for file in files:
        if file.path.endswith(".ipynb"):
            yield from _in_notebook(fix, file)
        else:
            yield from _in_file(fix, file.old_path, diff_of(file).edits)


def _in_notebook(fix: str, file: ChangedFile) -> Iterator[Clue]:
    """Its code is compared, and the lines of the file that hold that code are traced."""
    if lines := code_cells(file.content_before() or b""):
        code = replace(file)
        narrow_to_code(code)
        if code.blob != file.blob:  # or else the fix damaged it
            for clue in _in_file(fix, file.old_path, diff_of(code).edits):
                yield clue._replace(line=Line(file.old_path, lines[clue.line.number - 1].number))


def _in_file(fix: str, path: str, edits: list[Edit]) -> Iterator[Clue]:
    kept = {line for edit in edits for line in edit.new_code}
    respelled = sum(edit.is_logic and edit.is_formatting for edit in edits)
    for edit in edits:
        if edit.is_logic and not _is_by_a_formatter(edit, is_alone=respelled == 1):
            roles = _changed_lines(edit, kept) or _lines_beside(edit)
            for number, role in roles.items():
                share = 1 / len(roles)
                yield Clue(fix, Line(path, number), role, share, edit.took, edit.brought)


def _is_by_a_formatter(edit: Edit, is_alone: bool) -> bool:
    """One stray bracket or comma may be the defect. Several, or wrapping lines anew, are not."""
    if edit.is_formatting:
        old, new = (list(map(words_and_operators, side.split())) for side in (edit.old, edit.new))
        return not (is_alone and old == new)
    only_sorts = not (edit.took or edit.brought)
    return only_sorts and edit.old.has_code() and not without_imports(edit.old).has_code()


def _changed_lines(edit: Edit, kept: set[bytes]) -> dict[int, Role]:
    lines = zip(edit.old_code, _say_something(edit.old), strict=True)
    return {
        number: Role.CHANGED if says_something and code not in kept else Role.INCIDENTAL
        for number, (code, says_something) in enumerate(lines, edit.hunk.old_start)
        if code
    }


def _lines_beside(edit: Edit) -> dict[int, Role]:
    role = Role.BESIDE if any(_say_something(edit.new)) else Role.INCIDENTAL
    file, span = edit.diff.old.marked, old_span(edit.hunk)
    upwards = range(min(span.start, len(file)), max(0, span.start - _REACH), -1)
    downwards = range(span.stop + 1, min(len(file), span.stop + _REACH) + 1)
    return {
        number: role
        for side in (upwards, downwards)
        for number in islice((each for each in side if _WORD.search(file[each - 1])), _NEIGHBOURS)
    }


def _say_something(lines: Lines) -> list[bool]:
    """For each line, whether it is more than an import or a bracket."""
    return [bool(_WORD.search(line)) for line in without_imports(lines).split()]
