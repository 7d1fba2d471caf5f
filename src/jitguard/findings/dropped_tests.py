"""What a change takes from a file's tests. A test that moves or is renamed loses nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from jitguard.findings.suites import Assertion, Suite
from jitguard.git.change import Hunk
from jitguard.git.process import encode
from jitguard.source.detection import language_of
from jitguard.source.file_diff import FileDiff
from jitguard.source.file_version import version_of
from jitguard.source.heads import SymbolKind
from jitguard.source.kinds import why_left_out
from jitguard.source.outline import Symbol
from jitguard.source.passages import is_long_word, is_name, phrases_in, share

_TAKEN_IN = 0.5  # of the phrases that set a test apart from those which stay as they are
_ALIKE = 0.6  # of the words of an assertion, in one that says the same in another way
_MAY_SWITCH_OFF = (
    rb"(?i)skip|xfail|disabled|ignore|todo|fixme|pending|only|focus|\.fail|__test__|private|cfg\("
    rb"|\n\+\s*(?:[xf](?:it|test|desc|cont|spec|exam)|return;?\s*\n)"
)
_RUNS = r"Test|Fact|Theory|Property"  # in the name of a mark


class Dropped(NamedTuple):
    verb: str
    test: Symbol | None  # None for a whole file in which no test is declared
    line: int
    code: list[bytes]  # that is lost
    part: Assertion | None = None  # if the test stays, and loses only this


class Takers:
    """The changed files that may take a test in. Each counts by itself, so no sum of edits does."""

    def __init__(self, diffs: list[FileDiff]) -> None:
        self._diffs = diffs

    def take_in(self, phrases: set[int]) -> bool:
        return any(share(phrases, phrases & added) >= _TAKEN_IN for added in self._phrases)

    def gain_test(self, name: str, words: set[int], source: FileDiff) -> bool:
        """With half of its words, since unrelated tests often have one name."""
        others = (diff for diff in self._new_tests[name] if diff is not source)
        return any(share(words, words & self._tokens[diff]) >= _TAKEN_IN for diff in others)

    def name_again(self, word: bytes) -> bool:
        """Beyond the line that defines it."""
        return self._words[word] > 1

    @cached_property
    def _phrases(self) -> list[set[int]]:
        return [set(phrases_in(diff.tokens(_added(diff)))) for diff in self._diffs]

    @cached_property
    def _tokens(self) -> dict[FileDiff, set[int]]:
        return {diff: set(diff.tokens(_added(diff))) for diff in self._diffs}

    @cached_property
    def _new_tests(self) -> dict[str, list[FileDiff]]:
        found = defaultdict(list)
        for diff in self._diffs:
            for name in diff.tests_in(_added(diff)) - diff.tests_in(_deleted(diff)):
                found[name].append(diff)
        return found

    @cached_property
    def _words(self) -> Counter[bytes]:
        lines = (line for diff in self._diffs for line in _added(diff))
        return Counter(re.findall(rb"\w+", b"\n".join(lines)))


def may_drop_tests(diff: FileDiff) -> bool:
    """A quick look at the patch, which spares the files that only gain tests a reading."""
    file = diff.file
    if file.status != "M" or file.lines_deleted:
        return file.status != "A"
    new_names = diff.tests_in(_added(diff)) if diff.syntax.switches.can_shadow else ()
    may_shadow = any(encode(name) in diff.old.content for name in new_names)
    return may_shadow or bool(re.search(_MAY_SWITCH_OFF, file.patch + b"\n"))


class Losses:
    def __init__(self, diff: FileDiff, takers: Takers) -> None:
        self._diff, self._takers, file = diff, takers, diff.file
        old = version_of(file.old_path, diff.old.content) if file.status == "R" else diff.old
        self._old, self._new = Suite(old), Suite(diff.new)
        pattern = old.syntax.switches.collected
        self._is_hidden = _is_run(file.old_path, pattern) and not _is_run(file.path, pattern)

    def __iter__(self) -> Iterator[Dropped]:
        old, new, diff = self._old, self._new, self._diff
        is_data = diff.file.status == "D" and not old.version.outline.tests
        if is_data and not self._takers.take_in(self._phrases(diff.old.code)):
            yield Dropped("deletes", None, 1, diff.old.code)
        renamed = {
            _plain(test.name): test for names, test in new.tests.items() if names not in old.tests
        }
        for names, test in reversed(old.tests.items()):
            heir = new.tests.get(names) or renamed.get(test.name)
            if (was_idle := old.why_idle(test)) == "skips":
                continue
            if self._is_hidden:
                yield Dropped("disables", test, test.start, [])
            elif heir is None:
                yield from self._of_missing(test)
            elif (verb := new.why_idle(heir) or _by_lost_mark(test, heir)) and verb != was_idle:
                if verb != "disables" or not self._is_used_by_others(heir):
                    yield Dropped(verb, test, heir.start, [])
            elif old.code_of(test) != new.code_of(heir):
                yield from self._of_edited(test, heir)

    def _of_missing(self, test: Symbol) -> Iterator[Dropped]:
        code, line = self._old.code_of(test), self._diff.new_line(test.start - 1)
        words = set(filter(is_name, self._diff.tokens(code)))
        if self._takers.gain_test(test.name, words, self._diff):
            return
        if heir := self._in_its_place(test, line):
            has_new_mark = bool(_decorators(heir) - _decorators(test))
            is_plain = heir.kind is SymbolKind.FUNCTION and not has_new_mark
            verb = "disables" if is_plain else self._new.why_idle(heir)
            if verb and not self._is_used_by_others(heir):
                yield Dropped(verb, test, heir.start, [])
        elif own := self._phrases(code) - self._untouched:
            stays = share(own, own & self._phrases_left) >= _TAKEN_IN
            if not stays and not self._takers.take_in(own):
                yield Dropped("deletes", test, line, code)

    def _in_its_place(self, test: Symbol, line: int) -> Symbol | None:
        """The same function with a longer or a shorter name, or without its mark."""
        heir = self._diff.outline.symbol_at(line)
        if not (heir and heir.name and heir.kind in (SymbolKind.FUNCTION, SymbolKind.TEST)):
            return None
        shorter, longer = sorted([test.name.lower(), heir.name.lower()], key=len)
        return heir if shorter in longer and self._old.tests.get(heir.names, test) is test else None

    def _of_edited(self, test: Symbol, heir: Symbol) -> Iterator[Dropped]:
        before, after = self._old.assertions(test), self._new.assertions(heir)
        said_before, said_after = {each[2:] for each in before}, {each[2:] for each in after}
        gained = [each for each in after if each[2:] not in said_before]
        has_same_input = cache(lambda: self._old.inputs(test) <= self._new.inputs(heir))
        by_shape = {each.shape: each for each in gained}
        for lost in (each for each in before if each[2:] not in said_after):
            code = self._diff.old.code[lost.first - 1 : lost.last]
            line = self._diff.new_line(lost.first - 1)
            if other := by_shape.get(lost.shape):
                if lost.expects_otherwise(other) and has_same_input():
                    yield Dropped("changes an expected value in", test, other.first, code, lost)
            elif self._is_replaced(lost, code, gained):
                continue
            elif after:
                yield Dropped("removes an assertion from", test, line, code, lost)
            else:
                yield Dropped("empties", test, heir.start, code)

    def _is_replaced(self, lost: Assertion, code: list[bytes], gained: list[Assertion]) -> bool:
        """By other code in its place, such as a helper's call, or by its like somewhere else."""
        hunk = self._hunks.get(lost.first) or self._hunks.get(lost.last)
        if hunk is None:
            return True
        in_place = range(hunk.start, hunk.start + len(hunk.added))
        new_words = set(self._diff.tokens(hunk.added)) - set(self._diff.tokens(hunk.deleted))
        return (
            any(each.first in in_place or each.last in in_place for each in gained)
            or any(map(is_long_word, new_words))
            or any(share(lost.words, each.words) >= _ALIKE for each in gained)
            or self._takers.take_in(self._phrases(code))
        )

    def _is_used_by_others(self, heir: Symbol) -> bool:
        """Whether tests now call it, or inherit it from a new base class."""
        is_regrouped = heir.names not in self._old.tests and heir.kind is SymbolKind.TEST
        names = [encode(each.name) for each in (heir.nesting if is_regrouped else [heir])]
        return any(self._words_left[name] > 1 or self._takers.name_again(name) for name in names)

    def _phrases(self, code: Sequence[bytes]) -> set[int]:
        return set(phrases_in(self._diff.tokens(code)[2:-2]))

    @cached_property
    def _untouched(self) -> set[int]:
        """The phrases of the tests that stay as they are."""
        old, new = (
            {(names, tuple(suite.code_of(test))) for names, test in suite.tests.items()}
            for suite in (self._old, self._new)
        )
        return set[int]().union(*(self._phrases(code) for _, code in old & new))

    @cached_property
    def _phrases_left(self) -> set[int]:
        return set(self._diff.new.phrases)

    @cached_property
    def _words_left(self) -> Counter[bytes]:
        return Counter(re.findall(rb"\w+", b"\n".join(self._diff.new.code)))

    @cached_property
    def _hunks(self) -> dict[int, Hunk]:
        """By each line that they delete."""
        hunks = self._diff.file.hunks
        return {hunk.old_start + n: hunk for hunk in hunks for n in range(len(hunk.deleted))}


def _is_run(path: str, collected: str) -> bool:
    """Whether a runner takes the file for one of the project's own tests."""
    return bool(language_of(path) and re.search(collected, path)) and not why_left_out(path)


def _plain(name: str) -> str:
    """Without the prefix by which GoogleTest skips."""
    return name.replace("DISABLED_", "")


def _by_lost_mark(test: Symbol, heir: Symbol) -> str | None:
    """For one that its name alone makes look like a test. A runner may know any new mark."""
    old, new = _decorators(test), _decorators(heir)
    ran, runs = (any(re.search(_RUNS, mark) for mark in marks) for marks in (old, new))
    return "disables" if new < old and ran and not runs else None


def _decorators(symbol: Symbol) -> set[str]:
    return {mark.name for mark in symbol.marks if mark.is_decorator}


def _added(diff: FileDiff) -> list[bytes]:
    return [line for hunk in diff.file.hunks for line in hunk.added]


def _deleted(diff: FileDiff) -> list[bytes]:
    return [line for hunk in diff.file.hunks for line in hunk.deleted]
