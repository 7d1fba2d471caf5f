"""The record of what was not checked in a change. Gates and formats read nothing else for that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jitguard.git.change import Change, ChangedFile
from jitguard.wording import counted

SCORE = "score"  # the one check that is no rule
PARTIAL_HISTORY = "the earlier commits: history is partial"


class Unchecked(NamedTuple):
    what: str  # in words, with the cause after a colon
    checks: tuple[str, ...]  # those that it leaves without an answer; none for a submodule


def unread_files(change: Change, rules: tuple[str, ...]) -> Iterator[Unchecked]:
    """A file without code, such as an image, is named but leaves no check open."""
    checks = rules if change.merged else (SCORE, *rules)
    for hides_code in True, False:
        files = (file for file in change.files if file.hides_code == hides_code)
        for what in by_reason(files):
            yield Unchecked(f"the lines of {what}", checks if hides_code else ())


def by_reason(files: Iterable[ChangedFile]) -> Iterator[str]:
    """For each reason why some of them were not read: the files, and that reason."""
    groups = defaultdict(list)
    for file in files:
        if file.why_unread:
            groups[file.why_unread].append(file.path)
    for reason, (first, *others) in groups.items():
        names = f"{first} and {counted(len(others), 'other file')}" if others else first
        yield f"{names}: {reason}"
