"""Which tests a change deletes, skips or empties. One that is renamed or moved is not dropped."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from jitguard.git.change import ChangedFile
from jitguard.git.process import encode
from jitguard.source.file_diff import FileDiff, diff_of
from jitguard.source.file_version import FileVersion
from jitguard.source.heads import SymbolKind
from jitguard.source.lines import indent_of
from jitguard.source.outline import Symbol
from jitguard.source.passages import (
    is_long_word,
    more_often,
    phrases_in,
    share,
)

# Each of these skips whatever the circumstances.
_SKIP_MARK = (
    r"@(?:\w+\.)*xfail(?:$|\((?:\)|reason|strict|raises|run))"
    r"|@(?:\w+\.)*(?:skip|Disabled|Ignore)\b|#\[ignore\b|\[Ignore\b|\[.*\bSkip=\""
    r"|x(?:it|test|specify|describe|context)\b|[\w.]+\.(?:skip|todo|fixme)\b"
    r"|.*(?:\bskip:(?:true|[\"'])|(?:^|,):skip\b)"
)
_MAY_SKIP = rb"(?i)skip|xfail|disabled|ignore|todo|fixme|pending|^\s*(?:x[a-z]|return;?\s*$)"
_DECORATOR = (b"@", b"#[", b"[")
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
_RUNS = r"(?i)test|fact|theory|property"  # in the name of a mark


class Dropped(NamedTuple):
    verb: str
    test: Symbol | None  # None for a whole file in which no test is declared
    path: str
    line: int
    words: set[int]  # the long ones in its code


class Additions:
    """All the code that the change adds."""

    def __init__(self, files: list[ChangedFile]) -> None:
        self._sides = [(diff_of(file), _added(file)) for file in files]

    @cached_property
    def tests(self) -> set[str]:
        diffs = (diff for diff, side in self._sides if diff.tests_in(side))
        return set[str]().union(
            *(_tests(diff.new).keys() - _tests(diff.old).keys() for diff in diffs)
        )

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
    loses_mark = any(line.lstrip().startswith(_DECORATOR) for line in deleted)
    if loses_mark or _may_add_skip(file) or diff_of(file).tests_in(deleted):
        return True
    edits = diff_of(file).edits if _asserts(deleted) else []
    return any(_asserts(edit.hunk.deleted) and not _asserts(edit.new.written()) for edit in edits)


def dropped_tests(diff: FileDiff, additions: Additions) -> Iterator[Dropped]:
    path = diff.file.path
    old_tests, new_tests = _tests(diff.old), _tests(diff.new)
    is_gone = not old_tests and diff.file.status == "D"
    if is_gone and not _lives_on(diff.old.code, diff, additions, False):
        yield Dropped("deletes", None, path, 1, set())
    adds_skip, adds_tests = _may_add_skip(diff.file), bool(new_tests.keys() - old_tests.keys())
    skips_all = adds_skip and any(re.match(_SKIP_ALL, line) for line in _added(diff.file))
    for name, old in old_tests.items():
        body, new = _code(old, diff.old), new_tests.get(name)
        if new is None:
            if name in additions.tests:
                continue
            line = diff.new_line(old.start - 1)
            if _is_left_uncalled(old, diff.new, line, additions):
                yield Dropped("disables", old, path, line, set())
            elif not _lives_on(body, diff, additions, adds_tests):
                words = set(filter(is_long_word, diff.tokens(body)))
                yield Dropped("deletes", old, path, line, words)
        elif skips_all or (
            adds_skip and _is_skipped(new, diff.new) and not _is_skipped(old, diff.old)
        ):
            yield Dropped("skips", old, path, new.start, set())
        elif _is_emptied(body, _code(new, diff.new), diff):
            yield Dropped("empties", old, path, new.start, set())


def _tests(version: FileVersion) -> dict[str, Symbol]:
    return {test.name: test for test in version.outline.tests if test.has_own_name}


def _code(test: Symbol, version: FileVersion) -> list[bytes]:
    return version.code[test.start - 1 : test.end]


def _added(file: ChangedFile) -> list[bytes]:
    return [line for hunk in file.hunks for line in hunk.added]


def _may_add_skip(file: ChangedFile) -> bool:
    return any(re.search(_MAY_SKIP, line) for line in _added(file))


def _lives_on(body: list[bytes], diff: FileDiff, additions: Additions, adds_tests: bool) -> bool:
    """Whether its code stays under another name, or is added elsewhere, perhaps reworked."""
    phrases = set(phrases_in(diff.tokens(body)))
    removed = phrases & diff.phrases_deleted
    kept = share(removed, additions.phrases)
    return len(removed) < 0.5 * len(phrases) or kept >= (0.25 if adds_tests else 0.5)


def _is_left_uncalled(old: Symbol, version: FileVersion, line: int, additions: Additions) -> bool:
    """Whether it is now a plain function that nothing calls, as `_test_a` or without `@Test`."""
    new = version.outline.symbol_at(line)
    if not new or new.kind is not SymbolKind.FUNCTION or old.name.lower() not in new.name.lower():
        return False
    old_marks, marks = _decorators(old.nesting), _decorators(new.nesting)
    # A runner may know any mark that is new, and one like @RepeatedTest.
    if marks - old_marks or any(re.search(_RUNS, mark) for mark in _decorators([new])):
        return False
    lost_mark = marks < old_marks and new.name == old.name
    lost_prefix = old.name.lower().startswith("test") and not new.name.startswith(old.name)
    name = encode(new.name)
    is_called = sum(name in each for each in version.code) > 1 or additions.words[name] > 1
    return (lost_mark or lost_prefix) and not is_called


def _decorators(symbols: list[Symbol]) -> set[str]:
    return {mark.name for symbol in symbols for mark in symbol.marks if mark.is_decorator}


def _is_skipped(test: Symbol, version: FileVersion) -> bool:
    body = [line for line in _code(test, version)[1:] if line.strip()]
    statements = [line for line in body if indent_of(line) == indent_of(body[0])]
    if any(re.match(_SKIP_STATEMENT, line) for line in statements[:-1] or statements):
        return True
    return any(re.match(_SKIP_MARK, mark.text) for each in test.nesting for mark in each.marks)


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
