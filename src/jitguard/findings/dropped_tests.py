"""Which tests a change deletes, skips or empties. One that is renamed or moved is not dropped."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from jitguard.git.change import ChangedFile
from jitguard.history.test_cases import TestCase, first_mark, is_mark, names_of_tests, tests_in
from jitguard.source.file_diff import FileDiff, diff_of
from jitguard.source.lines import indent_of
from jitguard.source.passages import (
    is_long_word,
    more_often,
    phrases_in,
    share,
)

# Each of these skips whatever the circumstances. The first kind stands on or above a declaration.
_SKIP_MARK = (
    rb"@(?:\w+\.)*xfail(?:\s*$|\((?:\)|reason|strict|raises|run))"
    rb"|@(?:\w+\.)*(?:skip|Disabled|Ignore)\b|#\[ignore\b|\[Ignore\b|\bSkip ?= ?\""
    rb"|^\s*(?:x(?:it|test|specify|describe|context)\b|\w+\.(?:skip|todo|fixme)\b[^\n]*[,{])"
    rb"|\bskip: (?:true|[\"'])"
)
_SKIP_STATEMENT = (
    rb"\s*(?:(?:[tb]|self|this|pytest|\$this)(?:\.|->)(?:Skip|Skipf|SkipNow|skip|skipTest|xfail"
    rb"|markTestSkipped)\(|GTEST_SKIP\(|raise (?:\w+\.)?SkipTest"
    rb"|(?:skip|pending)(?: ?\(?[\"']|\s*$)|return;?\s*$)(?!.* (?:if|unless) )"
)
_SKIP_ALL = rb"pytestmark = .*\.skip\b"
_ASSERTION = (
    rb"[Aa]ssert|ASSERT|[Ee]xpect|EXPECT|refute|must|should|wont|verify|require\.|raises|\bt\."
)
_EMPTY_ASSERTION = rb"(?i)\W*(?:self\.)?(?:assert\w*|expect)\W+true\b"
_RUNS = rb"(?i)test|fact|theory|property"  # in the name of a mark
_NO_MEMBER = rb'\s*(?:$|[}"]*[])])'  # a blank line, or the end of a mark's arguments


class Dropped(NamedTuple):
    verb: str
    test: TestCase | None  # None for a whole file in which no test is declared
    path: str
    line: int
    words: set[int]  # the long ones in its code


class Additions:
    """All the code that the change adds."""

    def __init__(self, files: list[ChangedFile]) -> None:
        self._sides = [(diff_of(file), _added(file)) for file in files]

    @cached_property
    def tests(self) -> set[int]:
        edits = (edit for diff, side in self._sides if names_of_tests(side) for edit in diff.edits)
        return names_of_tests([line for edit in edits for line in edit.new.written()])

    @cached_property
    def words(self) -> Counter[bytes]:
        lines = (line for _, side in self._sides for line in side)
        return Counter(re.findall(rb"\w+", b"\n".join(lines)))

    @cached_property
    def phrases(self) -> set[int]:
        return set[int]().union(*(phrases_in(diff.tokens(side)) for diff, side in self._sides))


def may_drop_tests(file: ChangedFile) -> bool:
    """A quick look at the patch, which spares most files a reading."""
    if file.status in "AD" or not file.patch:
        return file.status == "D"
    deleted = [line for hunk in file.hunks for line in hunk.deleted]
    if names_of_tests(deleted) or any(map(is_mark, deleted)) or _adds_skip(file):
        return True
    edits = diff_of(file).edits if _asserts(deleted) else []
    return any(_asserts(edit.hunk.deleted) and not _asserts(edit.new.written()) for edit in edits)


def dropped_tests(diff: FileDiff, additions: Additions) -> Iterator[Dropped]:
    path = diff.file.path
    before, after = diff.old.code, diff.new.code
    old_tests = {test.name: test for test in tests_in(before)}
    new_tests = {test.name: test for test in tests_in(after)}
    if not old_tests and diff.file.status == "D" and not _lives_on(before, diff, additions, False):
        yield Dropped("deletes", None, path, 1, set())
    adds_skip, adds_tests = _adds_skip(diff.file), bool(new_tests.keys() - old_tests.keys())
    skips_all = adds_skip and any(re.match(_SKIP_ALL, line) for line in _added(diff.file))
    declarations = {test.declaration for test in new_tests.values()}
    for name, old in old_tests.items():
        body, new = before[old.declaration : old.stop], new_tests.get(name)
        if new is None:
            if old.key in additions.tests:
                continue
            line = diff.new_line(old.declaration)
            if line - 1 not in declarations and _is_left_uncalled(old, diff, line - 1, additions):
                yield Dropped("disables", old, path, line, set())
            elif not _lives_on(body, diff, additions, adds_tests):
                words = set(filter(is_long_word, diff.tokens(body)))
                yield Dropped("deletes", old, path, line, words)
        elif skips_all or (adds_skip and _is_skipped(new, after) and not _is_skipped(old, before)):
            yield Dropped("skips", old, path, new.declaration + 1, set())
        elif _is_emptied(body, after[new.declaration : new.stop], diff):
            yield Dropped("empties", old, path, new.declaration + 1, set())


def _added(file: ChangedFile) -> list[bytes]:
    return [line for hunk in file.hunks for line in hunk.added]


def _adds_skip(file: ChangedFile) -> bool:
    lines = [
        line
        for line in _added(file)
        if re.search(rb"[Ss]kip|SKIP|^\s*[@#\[xpr]|\.todo|\.fixme", line)
    ]
    return any(
        re.search(_SKIP_MARK, line) or re.match(_SKIP_STATEMENT + b"|" + _SKIP_ALL, line)
        for line in lines
    )


def _lives_on(body: list[bytes], diff: FileDiff, additions: Additions, adds_tests: bool) -> bool:
    """Whether its code stays under another name, or is added elsewhere, perhaps reworked."""
    phrases = set(phrases_in(diff.tokens(body)))
    removed = phrases & diff.phrases_deleted
    kept = share(removed, additions.phrases)
    return len(removed) < 0.5 * len(phrases) or kept >= (0.25 if adds_tests else 0.5)


def _is_left_uncalled(old: TestCase, diff: FileDiff, number: int, additions: Additions) -> bool:
    """Whether it is now a plain function that nothing calls, as `_test_a` or without `@Test`."""
    lines = diff.new.code
    function = re.search(rb"(?<!@)\b(\w++)\(", lines[number]) if number < len(lines) else None
    if not function or old.name.lower() not in function[1].lower():
        return False
    name = function[1]
    old_marks, marks = _all_marks(diff.old.code, old.declaration), _all_marks(lines, number)
    # A runner may know any mark that is new, and one like @RepeatedTest.
    if marks - old_marks or any(re.search(_RUNS, mark) for mark in _marks(lines, number)):
        return False
    lost_mark = marks < old_marks and name == old.name
    lost_prefix = old.name.lower().startswith(b"test") and not name.startswith(old.name)
    is_called = sum(name in line for line in lines) > 1 or additions.words[name] > 1
    return (lost_mark or lost_prefix) and not is_called


def _all_marks(lines: list[bytes], declaration: int) -> set[bytes]:
    """With those of the classes around it."""
    return {mark for at in _enclosing(declaration, lines) for mark in _marks(lines, at)}


def _marks(lines: list[bytes], declaration: int) -> Iterator[bytes]:
    """Their names. A mark's arguments may go on for many lines."""
    indent = indent_of(lines[declaration])
    for number in range(declaration, -1, -1):
        line = lines[number]
        if is_mark(line):
            yield from re.findall(rb"(?:@|^\s*#?\[)([\w.:]+)", line)
        elif number < declaration and indent_of(line) <= indent and not re.match(_NO_MEMBER, line):
            return


def _is_skipped(test: TestCase, lines: list[bytes]) -> bool:
    body = [line for line in lines[test.declaration + 1 : test.stop] if line.strip()]
    statements = [line for line in body if indent_of(line) == indent_of(body[0])]
    if any(re.match(_SKIP_STATEMENT, line) for line in statements[:-1] or statements):
        return True
    enclosing = _enclosing(test.declaration, lines)
    marks = (line for at in enclosing for line in lines[first_mark(lines, at) : at + 1])
    return any(re.search(_SKIP_MARK, line) for line in marks)


def _enclosing(declaration: int, lines: list[bytes]) -> Iterator[int]:
    """The test's declaration, and that of each class or group around it."""
    yield declaration
    indent = indent_of(lines[declaration])
    for number in range(declaration - 1, -1, -1):
        if not indent:
            return
        if indent_of(lines[number]) < indent and lines[number].strip():
            indent = indent_of(lines[number])
            yield number


def _is_emptied(old: list[bytes], new: list[bytes], diff: FileDiff) -> bool:
    """It asserts nothing now, and calls no new helper that might."""
    if old == new or not _asserts(old[1:]) or _asserts(new[1:]):  # a name may hold "should"
        return False
    gained = more_often(Counter(diff.tokens(new)), Counter(diff.tokens(old)))
    return not any(map(is_long_word, gained))


def _asserts(lines: list[bytes]) -> bool:
    return any(
        re.search(_ASSERTION, line) and not re.match(_EMPTY_ASSERTION, line) for line in lines
    )
