"""A changed file, read once for the score, the rules, the reasons, labels and hotspots.

    diff = diff_of(file)
    diff.old.code, diff.new.lines, diff.outline  # each version as a whole
    diff.edits  # what each hunk does
    diff.passages  # the edits as tokens, to lay beside those of a fix

Its language is chosen here, and nothing is read before it is asked for.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

from jitguard.git.change import ChangedFile, Hunk
from jitguard.source.file_version import FileVersion, choose_syntax
from jitguard.source.languages.formats import UNKNOWN
from jitguard.source.layout import find_layout
from jitguard.source.lines import Lines, joined, read_fragment
from jitguard.source.outline import Outline, names_of_tests
from jitguard.source.passages import CONTEXT, Passage, tokens_of, words_and_operators
from jitguard.source.sides import new_span, old_span, read_sides

NO_LINES = Hunk(1, 0, [b""], [])  # stands for what happens to a file as a whole


def diff_of(file: ChangedFile) -> "FileDiff":
    """It is kept on the file, as a `cached_property` would be, since git/ knows no languages."""
    kept: dict[str, FileDiff] = vars(file)
    if "diff" not in kept:
        kept["diff"] = FileDiff(file)
    return kept["diff"]


def forget_diffs(files: Iterable[ChangedFile]) -> None:
    """Free what was read of them. A diff and its parts refer to each other, and hold whole files.

    The garbage collector counts objects and not bytes, so in a long run it would come too late.
    """
    for file in files:
        if diff := vars(file).pop("diff", None):
            vars(diff).pop("edits", None)
            vars(diff).pop("passages", None)


def narrowed(file: ChangedFile, hunks: list[Hunk]) -> ChangedFile:
    """A copy whose diff has only these hunks' `edits`. They are still read among all the others."""
    part, diff = copy(file), copy(diff_of(file))
    diff.edits = [edit for edit in diff_of(file).edits if edit.hunk in hunks]
    vars(part)["diff"] = diff
    return part


class FileDiff:
    def __init__(self, file: ChangedFile) -> None:
        self.file = file
        latest = file.content_before if file.status == "D" else file.content_after
        self.syntax = UNKNOWN if file.is_link else choose_syntax(file.path, latest)
        self.old = FileVersion(file.old_path, self.syntax, file.content_before)
        self.new = FileVersion(file.path, self.syntax, file.content_after)
        self._tokens: dict[tuple[bytes, ...], tuple[int, ...]] = {}  # several rules ask for each

    @property
    def old_outline(self) -> Outline:
        return self.old.outline

    @property
    def outline(self) -> Outline:
        return self.new.outline

    @cached_property
    def edits(self) -> "list[Edit]":
        """One for each hunk."""
        file = self.file
        if not file.has_lines or not (file.hunks or file.status == "D"):
            return []
        if not file.hunks:  # even an empty file may be missed
            return [self.edit_without_lines()]
        sides = read_sides(file, self.old, self.new)
        layout, formatting = (set(), set()) if file.status in "DT" else find_layout(self, sides)
        return [
            Edit(self, hunk, old, new, number not in layout, number in formatting)
            for number, (hunk, (old, new, _)) in enumerate(zip(file.hunks, sides, strict=True))
        ]

    def edit_without_lines(self) -> "Edit":
        old, new = Lines(joined([b""]), self.syntax), Lines(b"", self.syntax)
        return Edit(self, NO_LINES, old, new, is_logic=True, is_formatting=False)

    @cached_property
    def passages(self) -> "list[EditedPassage]":
        """Those that change a token."""
        passages = (EditedPassage(self, hunks) for hunks in neighbours(self.file.hunks))
        return [passage for passage in passages if passage.before != passage.after]

    def hunks_with_context(self) -> Iterator[tuple[list[bytes], list[bytes]]]:
        """Each passage's lines before and after, where the patch itself has CONTEXT lines.

        Fixes are read so, as fetching the files of every one would take too long.
        """
        for hunk in self.file.patch.split(b"\n@@ -")[1:]:
            lines = hunk.split(b"\n")[1:]
            before = [line[1:] for line in lines if line[:1] in (b" ", b"-", b"")]
            yield before, [line[1:] for line in lines if line[:1] in (b" ", b"+", b"")]

    def tokens(self, lines: Sequence[bytes]) -> tuple[int, ...]:
        """Of lines from anywhere in the file. Changes and fixes alike get theirs here."""
        if (key := tuple(lines)) not in self._tokens:
            self._tokens[key] = tokens_of(read_fragment(lines, self.syntax))
        return self._tokens[key]

    def tests_in(self, lines: Sequence[bytes]) -> set[str]:
        """The names of those that lines from anywhere in the file declare."""
        return names_of_tests(read_fragment(lines, self.syntax)) if lines else set()

    def new_line(self, old_index: int) -> int:
        """The number of the line that now stands where this one stood."""
        hunks = self.file.hunks
        begun = bisect_right(hunks, old_index, key=lambda hunk: old_span(hunk).start)
        if not begun:
            return old_index + 1
        old, new = old_span(hunks[begun - 1]), new_span(hunks[begun - 1])
        if old_index < old.stop:
            return max(1, hunks[begun - 1].start)
        return old_index - old.stop + new.stop + 1


@dataclass(eq=False)
class Edit:
    """One hunk, read in its place."""

    diff: FileDiff
    hunk: Hunk
    old: Lines
    new: Lines
    is_logic: bool  # False for comments and layout; when in doubt, True
    is_formatting: bool  # it changes no more than those, and brackets, commas or quotes

    @cached_property
    def old_code(self) -> list[bytes]:
        return self.old.code()

    @cached_property
    def new_code(self) -> list[bytes]:
        return self.new.code()

    @property
    def took(self) -> frozenset[bytes]:
        """The words and operators of which there are fewer than before."""
        return self._took_and_brought[0]

    @property
    def brought(self) -> frozenset[bytes]:
        return self._took_and_brought[1]

    @cached_property
    def _took_and_brought(self) -> tuple[frozenset[bytes], frozenset[bytes]]:
        old = words_and_operators(b" ".join(compress(self.hunk.deleted, self.old_code)))
        new = words_and_operators(b" ".join(compress(self.hunk.added, self.new_code)))
        if not old or not new:  # as in a new file, where counting would take long
            return frozenset(old), frozenset(new)
        before, after = Counter(old), Counter(new)
        return frozenset(before - after), frozenset(after - before)


class EditedPassage(Passage):
    """Hunks that lie close together, with the lines around them."""

    def __init__(self, diff: FileDiff, hunks: list[Hunk]) -> None:
        self.diff, self.path, self.hunks = diff, diff.file.path, hunks
        lines = diff.old.lines
        start = done = max(0, old_span(hunks[0]).start - CONTEXT)
        after: list[bytes] = []
        for hunk in hunks:
            after += lines[done : old_span(hunk).start] + hunk.added
            done = old_span(hunk).stop
        after += lines[done : done + CONTEXT]
        super().__init__(diff.tokens(lines[start : done + CONTEXT]), diff.tokens(after))

    def line_of(self, fix: Passage) -> int:
        """Where the hunk is that has the most to do with the fix."""
        wanted = fix.put_in | fix.taken_out or set(fix.after)

        def overlap(hunk: Hunk) -> int:
            return len(wanted.intersection(self.diff.tokens([*hunk.deleted, *hunk.added])))

        return max(1, max(self.hunks, key=overlap).start)


def neighbours(hunks: list[Hunk]) -> Iterator[list[Hunk]]:
    """Grouped as git groups them in a patch with CONTEXT lines."""
    group: list[Hunk] = []
    for hunk in hunks:
        if group and old_span(hunk).start - old_span(group[-1]).stop > 2 * CONTEXT:
            yield group
            group = []
        group.append(hunk)
    if group:
        yield group
