"""A change, its files and their hunks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

MERGE = "merge"  # why a commit has no score. Nothing was found in how it was resolved.

_NO_NEWLINE = b"\n\\ No newline at end of file"


class Hunk(NamedTuple):
    """A run of changed lines. On a side without lines, the start is the line before the gap."""

    old_start: int
    start: int
    deleted: list[bytes]
    added: list[bytes]
    heading: bytes = b""  # the line that git takes for the start of the enclosing definition

    @property
    def end(self) -> int:
        return self.start + max(0, len(self.added) - 1)


@dataclass
class ChangedFile:
    status: str  # git's letter: A, D, M, R or T
    path: str
    old_path: str  # differs from `path` only in a rename
    old_blob: str
    blob: str
    has_lines: bool = True  # not so for binary files and submodules
    patch: bytes = b""  # each hunk starts with "\n@@ -"
    lines_added: int = 0
    lines_deleted: int = 0
    lines_before: int = 0
    is_submodule: bool = False
    is_link: bool = False  # a symbolic link, whose one line is its target
    is_script: bool = False  # it has a shebang, though its name is that of a document
    is_test: bool | None = None  # as the setting `tests` has it; None where that is silent
    why_unread: str | None = None  # for a file that is left out, or whose lines cannot be read
    hides_code: bool = False  # whether lines that cannot be read may be code, as an image's are not
    numbers: Sequence[int] = ()  # where each line stands, if they are only a part of the file
    read_blob: Callable[[str], bytes | None] = field(default=lambda _: None, compare=False)

    def content_before(self) -> bytes | None:
        """The whole file, which is empty if it is new. None if the clone lacks it."""
        return self.read_blob(self.old_blob) if self.status != "A" else b""

    def content_after(self) -> bytes | None:
        return self.read_blob(self.blob) if self.status != "D" else b""

    @property
    def resolves_conflict(self) -> bool:
        return b"\n-<<<<<<< " in self.patch

    def line_in_file(self, line: int) -> int:
        return self.numbers[min(line, len(self.numbers)) - 1] if self.numbers and line else line

    def set_patch(self, patch: bytes) -> None:
        self.patch = patch
        self.lines_added, self.lines_deleted = patch.count(b"\n+"), patch.count(b"\n-")

    @cached_property
    def hunks(self) -> list[Hunk]:
        hunks = []
        for text in self.patch.replace(_NO_NEWLINE, b"").split(b"\n@@ -")[1:]:
            front, *added = text.split(b"\n+")
            header, *deleted = front.split(b"\n-")
            old, new, heading = header.split(b" ", 2)
            starts = int(old.partition(b",")[0]), int(new.partition(b",")[0])
            hunks.append(Hunk(*starts, deleted, added, heading[3:]))
        return hunks


@dataclass
class Change:
    commit: str | None  # None when staged
    parent: str | None  # what it is compared with; None for a first commit
    author: str  # "Name <address>", before the mailmap
    time: int  # the author date
    message: str | None  # None when there is none yet
    files: list[ChangedFile]
    ignored: list[ChangedFile] = field(default_factory=list)  # lock files and the like
    merged: Sequence[str] = ()  # the other parents, where `files` are a merge's resolution
    merges_inside: Sequence[str] = ()  # of a branch as one change: those resolved by hand
    squashed: str | None = None  # the tip of the branch that `git merge --squash` has staged
    in_worktree: bool = False  # it holds unstaged and untracked files too

    @property
    def subject(self) -> str:
        return subject_of(self.message or "")


class Skipped(NamedTuple):
    commit: str | None
    reason: str


def subject_of(message: str) -> str:
    return message.lstrip().partition("\n")[0].rstrip()
