"""What a fix's patch tells by itself: the code that it wrote, added tests for, and moved."""

import re
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from jitguard.git.change import ChangedFile
from jitguard.history.message_kinds import is_about_security
from jitguard.history.respellings import Respelling, respellings_in
from jitguard.source.detection import syntax_of
from jitguard.source.file_diff import diff_of
from jitguard.source.kinds import Kind, kind_of, why_left_out
from jitguard.source.lines import read_fragment
from jitguard.source.passages import Passage, tokens_with_lines

MOST_GUARD_FILES = 5  # in its commit, with the test and a changelog

_SMALL = 15  # changed lines of the product; a larger guard is new work, and a respelling a sweep
_CHECK = rb"\n\+[ \t}]*(?:else )?(?:if|elif|elsif|unless|guard|assert|except|catch|rescue)\b"
_ADDED, _DELETED = rb"\n\+(.*)", rb"\n-(.*)"
_BEFORE, _AFTER = rb"\n[- ](.*)", rb"\n[+ ](.*)"  # as far as the patch shows the lines
_LARGEST_PATCH = 64 << 10  # of one file; a larger one is a rewrite, and no fix
_SHORTEST_MOVED_LINE = 12
_FEWEST_MOVED_LINES = 2


class Gist(NamedTuple):
    """The little that is loaded for each earlier commit of a changed file."""

    gained: bytes = b""  # the phrases that it wrote, packed; none if it is no fix
    moves: Sequence[tuple[str, str]] = ()  # the paths that it moved code from and to
    adds_guard: bool = False  # together with a test
    is_security: bool = False
    respellings: Sequence[Respelling] = ()  # of a small fix that wrote no phrase


class FixedFile(NamedTuple):
    path: str
    is_new: bool
    passages: list[Passage]  # none in a test file
    tests: set[str]  # the names of those that the fix added
    written: list[bytes]  # for each passage's tokens after the fix: 1 on a line that it added
    test_lines: set[int]  # the checksums of those that it added to a test file


_Sides = tuple[tuple[int, ...], tuple[int, ...]]
PackedFile = tuple[str, bool, list[_Sides], set[str], list[bytes], set[int]]


def unpacked(file: PackedFile) -> FixedFile:
    path, is_new, passages, *others = file
    return FixedFile._make([path, is_new, [Passage(*sides) for sides in passages], *others])


def checksums_of(lines: Iterable[bytes]) -> set[int]:
    """The same whatever the spaces and quotes."""
    return {zlib.crc32(line.translate(None, b" \t\r'\";")) for line in lines}


def read_patch(
    files: list[ChangedFile], message: str, says_fix: bool
) -> tuple[Gist, list[PackedFile]]:
    """Of a commit that neither says "fix" nor adds a guard, only the moves are kept."""
    edited = [file for file in files if is_product(file.path, file.is_test)]
    product = {file.path for file in edited}
    is_small = sum(file.lines_added + file.lines_deleted for file in edited) <= _SMALL
    code = [f for f in files if f.path in product or may_hold_tests(f.path, f.is_test)]
    moves = list(_moves(code))
    adds_guard = len(files) <= MOST_GUARD_FILES and is_small and _adds_guard(edited, code)
    if not (says_fix or adds_guard):
        return Gist(moves=moves), []
    gained: set[int] = set()
    packed = []
    for file in code:
        if file.patch and len(file.patch) <= _LARGEST_PATCH:
            passages = dict(_passages(file)) if file.path in product else {}
            gained.update(*(passage.gained for passage in passages))
            sides = [(passage.before, passage.after) for passage in passages]
            tests, written = _added_tests(file), list(passages.values())
            lines = _test_lines(file)
            packed.append((file.path, file.status == "A", sides, tests, written, lines))
    unseen = edited if is_small and not gained else []
    respellings = [each for file in unseen for each in respellings_in(diff_of(file))]
    phrases = array("q", gained).tobytes()
    return Gist(phrases, moves, adds_guard, is_about_security(message), respellings), packed


def code_written(file: ChangedFile) -> FixedFile:
    """For a file or a commit of which no record is kept. Its patch has CONTEXT lines."""
    passages = dict(_passages(file)) if len(file.patch) <= _LARGEST_PATCH else {}
    return FixedFile(file.path, file.status == "A", [*passages], set(), [*passages.values()], set())


def is_product(path: str, is_test: bool | None) -> bool:
    """A notebook's patch is not its code."""
    is_written = not why_left_out(path) and not path.endswith(".ipynb")
    return is_written and kind_of(path, is_test).is_product


def may_hold_tests(path: str, is_test: bool | None) -> bool:
    return kind_of(path, is_test) is Kind.TEST or syntax_of(path).has_inline_tests


def _passages(file: ChangedFile) -> Iterator[tuple[Passage, bytes]]:
    """One for each hunk that changes the product's code, with its `FixedFile.written`."""
    diff, hunks = diff_of(file), file.patch.split(b"\n@@ -")[1:]
    for hunk, (before, after) in zip(hunks, diff.hunks_with_context(), strict=True):
        if diff.syntax.has_inline_tests and diff.tests_in(before + after):
            continue
        tokens, lines = tokens_with_lines(read_fragment(after, diff.syntax))
        passage = Passage(diff.tokens(before), tokens)
        if passage.before != passage.after:
            signs = enumerate(re.findall(rb"\n([+ ]|(?=\n))", hunk), 1)
            added = {number for number, sign in signs if sign == b"+"}
            yield passage, bytes(map(added.__contains__, lines))


def _adds_guard(product: list[ChangedFile], files: list[ChangedFile]) -> bool:
    """Whether code that was there gets a check, and a test comes with it."""
    adds_check = any(file.status != "A" and re.search(_CHECK, file.patch) for file in product)
    return adds_check and any(map(_added_tests, files))


def _added_tests(file: ChangedFile) -> set[str]:
    if not may_hold_tests(file.path, file.is_test):
        return set()
    diff = diff_of(file)
    hunks = list(diff.hunks_with_context())
    added = {name for _, after in hunks for name in diff.tests_in(after)}
    return added and added.difference(*(diff.tests_in(before) for before, _ in hunks))


def _test_lines(file: ChangedFile) -> set[int]:
    if not may_hold_tests(file.path, file.is_test):
        return set()
    added, deleted = (checksums_of(re.findall(side, file.patch)) for side in (_ADDED, _DELETED))
    return added - deleted


def _moves(files: list[ChangedFile]) -> Iterator[tuple[str, str]]:
    if len(files) < 2 or all(file.lines_deleted < _FEWEST_MOVED_LINES for file in files):
        return
    added = [(file, _stripped(file, _ADDED)) for file in files]
    for source, own in added:
        if source.lines_deleted < _FEWEST_MOVED_LINES:
            continue
        gone = {n for n in _stripped(source, _DELETED) - own if len(n) >= _SHORTEST_MOVED_LINE}
        for target, lines in added:
            if len(moved := gone & lines) >= _FEWEST_MOVED_LINES:
                moved -= _stripped(source, _AFTER) | _stripped(target, _BEFORE)
            if len(moved) >= _FEWEST_MOVED_LINES:
                yield source.old_path, target.path


def _stripped(file: ChangedFile, lines: bytes) -> set[bytes]:
    return set(map(bytes.strip, re.findall(lines, file.patch)))
