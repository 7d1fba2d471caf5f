"""A change's edits, each read by itself at its own place, so that no other edit can hide it.

A function that moves is compared with its new copy, as if it had been edited where it stood. A
resolved conflict is compared with each of its sides.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from jitguard.git.change import Hunk
from jitguard.git.process import decode, encode
from jitguard.source.file_diff import EditedPassage, FileDiff
from jitguard.source.file_version import version_of
from jitguard.source.outline import Symbol
from jitguard.source.passages import (
    HALF,
    MOST,
    Passage,
    is_name,
    is_word,
    phrases_in,
    share,
    token_of,
    tokens_by_line,
)
from jitguard.source.sides import new_span, old_span

_WORD = re.compile(rb"[\w\x80-\xff]+")
_CONFLICT = rb"(?ms)^<{7} [^\n]*\n(.*?)(?:^\|{7} .*?)?^={7}\r?\n(.*?)^>{7} [^\n]*\n"


class PlacedEdit(EditedPassage):
    """Its hunks lead from the old version of `diff` to the new version of `target`."""

    def __init__(self, diff: FileDiff, hunks: list[Hunk], moved_to: FileDiff | None = None) -> None:
        super().__init__(diff, hunks)
        self.moved_to, self.target = moved_to, moved_to or diff
        self.path = self.target.file.path

    @property
    def function(self) -> Symbol | FileDiff:
        """The one around it, or else its file."""
        return self.diff.old.outline.function_at(self.hunks[0].old_start) or self.diff

    @cached_property
    def deleted(self) -> list[tuple[int, ...]]:
        """The tokens of each line."""
        return [
            t for hunk in self.hunks for t in tokens_by_line(self.diff.old.part(old_span(hunk)))
        ]

    @cached_property
    def added(self) -> list[tuple[int, ...]]:
        return [
            t for hunk in self.hunks for t in tokens_by_line(self.target.new.part(new_span(hunk)))
        ]


class _Copy(NamedTuple):
    diff: FileDiff
    function: Symbol


class Places:
    """`diffs` are the product's files. Each is read when it is first asked about."""

    def __init__(self, diffs: list[FileDiff]) -> None:
        self._diffs = diffs
        self.edits_of = cache(_edits)
        self._gone_from, self._written_in = cache(_functions_gone), cache(_functions_written)

    def moved_from(self, diff: FileDiff) -> Iterator[PlacedEdit]:
        """How each function that leaves its place differs from its new copy."""
        for function in sorted(self._gone_from(diff), key=lambda each: each.start):
            for copy in self._new_functions(function.name):
                for hunk in _hunks_of_move(_Copy(diff, function), copy):
                    yield PlacedEdit(diff, [hunk], copy.diff)

    def goes_whole(self, edit: PlacedEdit, tokens: set[int]) -> bool:
        """Whether the lines that had these tokens go with their whole function or file."""
        diff = edit.diff
        if edit.moved_to or diff.file.status == "D":
            return not edit.moved_to
        numbers = (n for hunk in edit.hunks for n in _numbers(old_span(hunk)))
        lines = zip(numbers, edit.deleted, strict=True)
        functions = {diff.old.outline.function_at(n) for n, line in lines if tokens & set(line)}
        return any(functions) and functions - {None} <= self._gone_from(diff)

    def is_taken_in(self, edit: PlacedEdit, fix: Passage) -> bool:
        """Whether one edit writes half of what the fix loses here, or a new helper has its names.

        In the same function, most of its words are enough, as code that moves is often reworded.
        """
        lost = fix.gained & edit.lost
        code = lost.intersection(phrases_in(list(chain(*edit.deleted)))) or lost  # without joints
        counts = Counter(writer for phrase in code for writer in self._writers.get(phrase, []))
        words = set(filter(is_word, fix.put_in & edit.taken_out))
        return self._calls_new_helper(edit, set(filter(is_name, words))) or any(
            count >= HALF * len(code)
            or (share(words, writer.put_in) >= MOST and writer.function is edit.function)
            for writer, count in counts.items()
        )

    def _calls_new_helper(self, edit: PlacedEdit, names: set[int]) -> bool:
        """Whether its new lines name a function that the change writes elsewhere with these."""
        own = {n for hunk in edit.hunks for n in _numbers(new_span(hunk))}
        for name in (word for word in _added_words(edit.hunks) if token_of(word) in edit.put_in):
            for diff, function in self._new_functions(decode(name)):
                body = tokens_by_line(diff.new.part(slice(function.start, function.end)))
                is_elsewhere = diff is not edit.target or function.start not in own
                if is_elsewhere and not names.isdisjoint(chain(*body)):
                    return True
        return False

    @cached_property
    def _writers(self) -> dict[int, list[PlacedEdit]]:
        """The edits that write each phrase."""
        writers: dict[int, list[PlacedEdit]] = {}
        for edit in (edit for diff in self._diffs for edit in self.edits_of(diff)):
            for phrase in edit.gained:
                writers.setdefault(phrase, []).append(edit)
        return writers

    def _new_functions(self, name: str) -> Iterator[_Copy]:
        """Only the files whose new lines have the name are outlined."""
        word = _WORD.search(encode(name))
        for diff in self._adding.get(word[0], []) if word else self._diffs:
            yield from self._written_in(diff).get(name, [])

    @cached_property
    def _adding(self) -> dict[bytes, list[FileDiff]]:
        """The files that add each word."""
        adding = defaultdict(list)
        for diff in self._diffs:
            for word in _added_words(diff.file.hunks):
                adding[word].append(diff)
        return adding


def _functions_written(diff: FileDiff) -> dict[str, list[_Copy]]:
    by_name = defaultdict(list)
    added = {n for hunk in diff.file.hunks for n in _numbers(new_span(hunk))}
    for function in _among(diff.new.outline.functions, added):
        by_name[function.name].append(_Copy(diff, function))
    return by_name


def _functions_gone(diff: FileDiff) -> set[Symbol]:
    deleted = {n for hunk in diff.file.hunks for n in _numbers(old_span(hunk))}
    return set(_among(diff.old.outline.functions if deleted else [], deleted))


def _edits(diff: FileDiff) -> list[PlacedEdit]:
    """One for each hunk."""
    edits = (PlacedEdit(side, [hunk]) for side in _sides(diff) for hunk in side.file.hunks)
    return [edit for edit in edits if edit.before != edit.after]


def _added_words(hunks: list[Hunk]) -> set[bytes]:
    return set(_WORD.findall(b"\n".join(line for hunk in hunks for line in hunk.added)))


def _numbers(span: "slice[int, int, None]") -> range:
    return range(span.start + 1, span.stop + 1)


def _among(functions: list[Symbol], lines: set[int]) -> Iterator[Symbol]:
    """Git may pair a function's blank lines and braces with those of another."""
    for function in functions:
        own = range(function.start, function.end + 1)
        if function.start in lines and len(lines.intersection(own)) >= MOST * len(own):
            yield function


def _sides(diff: FileDiff) -> Iterator[FileDiff]:
    """The diff itself, or if it resolves conflicts, one from each of their sides."""
    if not diff.file.resolves_conflict:
        yield diff
        return
    for kept in rb"\1", rb"\2":
        side = FileDiff(replace(diff.file))
        old = version_of(diff.file.path, re.sub(_CONFLICT, kept, diff.old.content))
        side.old, side.new = old, diff.new
        side.file.hunks = list(_hunks_between(old.lines, diff.new.lines, 1, 1))
        yield side


def _hunks_of_move(source: _Copy, copy: _Copy) -> Iterator[Hunk]:
    old = source.diff.old.lines[source.function.start - 1 : source.function.end]
    new = copy.diff.new.lines[copy.function.start - 1 : copy.function.end]
    return _hunks_between(old, new, source.function.start, copy.function.start)


def _hunks_between(old: list[bytes], new: list[bytes], old_top: int, top: int) -> Iterator[Hunk]:
    matcher = SequenceMatcher(None, list(map(bytes.strip, old)), list(map(bytes.strip, new)))
    for kind, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if kind != "equal":
            deleted, added = old[old_from:old_to], new[new_from:new_to]
            starts = old_top + old_from - (not deleted), top + new_from - (not added)
            yield Hunk(*starts, deleted, added)
