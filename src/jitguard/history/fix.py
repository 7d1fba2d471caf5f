"""What is kept of one earlier commit: the code that it changed, added tests for, and moved."""

import marshal
import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from jitguard.git.change import ChangedFile
from jitguard.history.index import FIX, REVERT
from jitguard.history.passages import Passage, passages_in
from jitguard.history.test_cases import names_of_tests
from jitguard.source.kinds import Kind, kind_of, why_left_out

# The phrases that it gained, the pairs of paths that code moved between, and its files.
Record = tuple[bytes, list[tuple[str, str]], bytes]

_LARGEST_PATCH = 64 << 10  # of one file; a larger one is a rewrite, and no fix
_SHORTEST_MOVED_LINE = 12
_FEWEST_MOVED_LINES = 2


class FixedFile(NamedTuple):
    path: str
    is_new: bool
    passages: list[Passage]  # none in a test file
    tests: set[int]  # those that the fix added, as `TestCase.key`


class Fix:
    """A fix or a revert. Most are ruled out by `gained`, so the rest stays packed until needed."""

    def __init__(self, commit: str, time: int, flags: int, record: Record) -> None:
        self.commit, self.time, self.is_revert = commit, time, bool(flags & REVERT)
        self.is_sure = flags & (FIX | REVERT) == FIX  # no revert, and more than a word says "fix"
        gained, self.moves, self._files = record
        self.gained = memoryview(gained).cast("q")

    @property
    def files(self) -> list[FixedFile]:
        return _unpacked(self._files)


@lru_cache(256)  # a passage works out its phrases once, and the next commit may need them too
def _unpacked(files: bytes) -> list[FixedFile]:
    return [
        FixedFile(path, is_new, [Passage(*sides) for sides in passages], tests)
        for path, is_new, passages, tests in marshal.loads(files)
    ]


def record_of(files: list[ChangedFile], is_fix: bool) -> Record:
    """Of a commit that is no fix, only the moves are kept."""
    files = [file for file in files if is_product(file) or may_hold_tests(file)]
    gained: set[int] = set()
    kept = []
    for file in files:
        if is_fix and file.patch and len(file.patch) <= _LARGEST_PATCH:
            passages = passages_in(file.patch, file.path) if is_product(file) else []
            gained.update(*(passage.gained for passage in passages))
            sides = [(passage.before, passage.after) for passage in passages]
            kept.append((file.path, file.status == "A", sides, _added_tests(file)))
    return array("q", gained).tobytes(), list(_moves(files)), marshal.dumps(kept)


def is_product(file: ChangedFile) -> bool:
    """A notebook's patch is not its code."""
    is_written = not why_left_out(file.path) and not file.path.endswith(".ipynb")
    return is_written and kind_of(file.path, file.is_test).is_product


def may_hold_tests(file: ChangedFile) -> bool:
    """Rust keeps unit tests beside the code."""
    return kind_of(file.path, file.is_test) is Kind.TEST or file.path.endswith(".rs")


def _added_tests(file: ChangedFile) -> set[int]:
    if not may_hold_tests(file):
        return set()
    return names_of_tests(_lines_after(file)) - names_of_tests(_lines_before(file))


def _lines_before(file: ChangedFile) -> list[bytes]:
    """As far as the patch shows them."""
    return re.findall(rb"\n[- ](.*)", file.patch)


def _lines_after(file: ChangedFile) -> list[bytes]:
    return re.findall(rb"\n[+ ](.*)", file.patch)


def _moves(files: list[ChangedFile]) -> Iterator[tuple[str, str]]:
    if len(files) < 2 or all(file.lines_deleted < _FEWEST_MOVED_LINES for file in files):
        return
    gone, new = {}, {}
    for file in files:
        before = set(map(bytes.strip, _lines_before(file)))
        after = set(map(bytes.strip, _lines_after(file)))
        gone[file.old_path] = {line for line in before - after if len(line) >= _SHORTEST_MOVED_LINE}
        new[file.path] = after - before
    for source, lines in gone.items():
        for target in new:
            if len(lines & new[target]) >= _FEWEST_MOVED_LINES:
                yield source, target
