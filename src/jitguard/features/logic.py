"""Finds the hunks that change what a program does.

Docs, tests, comments, imports, formatting and moved lines are none of them.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, filterfalse

from jitguard.change import Change, ChangedFile, Hunk
from jitguard.code import WHITE_SPACE, without_comments
from jitguard.paths import Kind, Syntax, kind_of, syntax_of

LINE_LIMIT = 200_000  # of source in one change; the content of further files is not read

_IMPORT = re.compile(
    rb"\n(?:[ \t]*+(?:import [^=\n]|from \S+ import |# *include|package [\w.]|using [\w.]+;"
    rb"|(?:pub )?use [\w\\]+[:\\;]|require(?:_relative)? ['\"])[^\n]*"
    rb"|\t(?!return )(?:\w+ )?\"[^\" \n]+\"(?=\n|\Z))"  # a line of Go's import block
)
_RUST_TEST = re.compile(rb"[\s}]*#\[(?:cfg\(test\)|(?:\w+::)?test\b)")
_ONE_KIND_OF_QUOTE = bytes.maketrans(b"'", b'"')
_LAYOUT = WHITE_SPACE + b"{};,"
_BRACKETS_ALONE = frozenset(
    a + b + c for a in (b"", b"(", b")", b"[", b"]") for b in (b"", b")", b"]") for c in (b"", b")")
)


@dataclass(slots=True)
class Logic:
    """One hunk's code. Lines are compared without their layout."""

    file_number: int
    hunk: Hunk
    added_text: bytes  # without comments and imports
    deleted_text: bytes
    added: list[bytes]  # one for each of the hunk's lines; b"" where it holds no code
    deleted: list[bytes]
    new: list[bytes]  # added, and deleted nowhere in the change
    gone: list[bytes]  # deleted, and added nowhere

    @property
    def first_line(self) -> int:
        """Where to start reading."""
        return max(1, self.hunk.start + (self.added.index(self.new[0]) if self.new else 0))


@dataclass(slots=True)
class Content:
    logic: list[Logic]
    copies: Counter[bytes]  # how often the change adds each new line
    unread_files: int


def find_logic(change: Change) -> Content:
    candidates: list[Logic] = []
    lines_left, unread_files = LINE_LIMIT, 0
    for number, file in enumerate(change.files):
        if file.patch and kind_of(file.path) is Kind.SOURCE:
            if lines_left <= 0:
                unread_files += 1
                continue
            lines_left -= file.lines_added + file.lines_deleted
            candidates += _beyond_layout(number, file)
    all_added = set(chain(_BRACKETS_ALONE, *(logic.added for logic in candidates)))
    all_deleted = set(chain(_BRACKETS_ALONE, *(logic.deleted for logic in candidates)))
    found = []
    for logic in candidates:
        if change.files[logic.file_number].status != "D":
            logic.new = list(filterfalse(all_deleted.__contains__, logic.added))
            logic.gone = list(filterfalse(all_added.__contains__, logic.deleted))
            if logic.new or logic.gone:
                found.append(logic)
    return Content(found, Counter(chain(*(logic.new for logic in found))), unread_files)


def _beyond_layout(number: int, file: ChangedFile) -> list[Logic]:
    syntax = syntax_of(file.path)
    found = []
    hunks = filterfalse(_is_rust_test, file.hunks) if file.path.endswith(".rs") else file.hunks
    for hunk in hunks:
        added_text, added = _code(hunk.added, syntax)
        deleted_text, deleted = _code(hunk.deleted, syntax)
        if syntax is Syntax.PYTHON and added == deleted and _changes_block(hunk, added_text):
            added = [line and b"\t" + line for line in added]  # so that they count as new
        if not _differ_in_layout_alone(added, deleted):
            found.append(Logic(number, hunk, added_text, deleted_text, added, deleted, [], []))
    # Git may cut one rewrapped statement into several hunks.
    if len(found) > 1 and _differ_in_layout_alone(
        list(chain(*(logic.added for logic in found))),
        list(chain(*(logic.deleted for logic in found))),
    ):
        return []
    return found


def _changes_block(hunk: Hunk, code: bytes) -> bool:
    """Whole statements that all move by whole levels, as out of a loop, are not formatting."""
    shifts = {
        len(new) - len(new.lstrip(b" ")) - len(old) + len(old.lstrip(b" "))
        for new, old in zip(hunk.added, hunk.deleted, strict=True)
        if new.strip()
    }
    code = code.strip()
    return (
        len(shifts) == 1
        and shifts.pop() in (-8, -4, 4, 8)
        and b"\t" not in hunk.added[0] + hunk.deleted[0]
        and code[:1].isalpha()
        and not code.endswith((b",", b"\\"))
        and not code.startswith((b"and ", b"or "))
        and code.count(b"(") == code.count(b")")
    )


def _is_rust_test(hunk: Hunk) -> bool:
    """Rust keeps unit tests in the file that they test."""
    sides = [b"".join(lines[:4]) for lines in (hunk.added, hunk.deleted) if lines]
    return hunk.heading.startswith(b"mod test") or all(map(_RUST_TEST.match, sides))


def _code(lines: list[bytes], syntax: Syntax | None) -> tuple[bytes, list[bytes]]:
    if not lines:
        return b"", lines
    text = _IMPORT.sub(b"\n", without_comments(lines, syntax))
    return text, text.translate(_ONE_KIND_OF_QUOTE, _LAYOUT).split(b"\n")[1:]


def _differ_in_layout_alone(added: list[bytes], deleted: list[bytes]) -> bool:
    new, old = b"".join(added), b"".join(deleted)
    if len(added) == len(deleted):
        return new == old
    # Formatters add and drop these when they wrap a line.
    return new.translate(None, b"()\\") == old.translate(None, b"()\\")
