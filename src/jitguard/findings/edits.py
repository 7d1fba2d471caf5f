"""A change's own edits, as passages that can be laid beside those of a fix."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from jitguard.git.change import ChangedFile, Hunk
from jitguard.history.passages import CONTEXT, Passage, code_lines, phrases_in, tokens_of
from jitguard.source.versions import new_span, old_span

if TYPE_CHECKING:
    from jitguard.source.functions import Function


class EditedPassage(Passage):
    """Hunks that lie close together, with the lines around them."""

    def __init__(self, text: "FileText", hunks: list[Hunk]) -> None:
        self.text, self.path, self.hunks = text, text.file.path, hunks
        start = max(0, old_span(hunks[0]).start - CONTEXT)
        stop = old_span(hunks[-1]).stop + CONTEXT
        before, after = text.before[start:stop], _patched(text.before, hunks, start, stop)
        super().__init__(tokens_of(before, self.path), tokens_of(after, self.path))

    def is_prose(self) -> bool:
        """Whether it lies in a comment so long that only the whole file shows it."""
        old, new = self.text.old_code, self.text.code
        sides = (old[old_span(hunk)] + new[new_span(hunk)] for hunk in self.hunks)
        return not any(line.strip() for lines in sides for line in lines)

    def line_of(self, fix: Passage) -> int:
        """Where the hunk is that has the most to do with the fix."""
        wanted = fix.put_in | fix.taken_out or set(fix.after)

        def overlap(hunk: Hunk) -> int:
            return len(wanted.intersection(tokens_of([*hunk.deleted, *hunk.added], self.path)))

        return max(1, max(self.hunks, key=overlap).start)


class FileText:
    """One changed file. Its new lines come from the patch, so they need not be in git yet."""

    def __init__(self, file: ChangedFile) -> None:
        self.file = file

    @cached_property
    def before(self) -> list[bytes]:
        return lines_of(self.file.content_before() or b"")

    @cached_property
    def after(self) -> list[bytes]:
        return _patched(self.before, self.file.hunks, 0, len(self.before))

    @cached_property
    def content(self) -> bytes:
        return b"\n".join(self.after)

    @cached_property
    def old_code(self) -> list[bytes]:
        return code_lines(self.before, self.file.path)

    @cached_property
    def code(self) -> list[bytes]:
        """The new lines without their comments."""
        return code_lines(self.after, self.file.path)

    @cached_property
    def old_phrases(self) -> Counter[int]:
        return phrases_in(tokens_of(self.before, self.file.path))

    @cached_property
    def old_functions(self) -> "list[Function]":
        from jitguard.source.functions import functions_in  # which only reasons need

        return functions_in(self.file.content_before() or b"", self.file.path)

    @cached_property
    def phrases_deleted(self) -> set[int]:
        sides = (tokens_of(hunk.deleted, self.file.path) for hunk in self.file.hunks)
        return set[int]().union(*map(phrases_in, sides))

    @cached_property
    def edits(self) -> list[EditedPassage]:
        edits = (EditedPassage(self, hunks) for hunks in _neighbours(self.file.hunks))
        return [edit for edit in edits if edit.before != edit.after]

    def new_line(self, old_index: int) -> int:
        """The number of the line that now stands where this one stood."""
        shift = 0
        for hunk in self.file.hunks:
            span = old_span(hunk)
            if span.start <= old_index < span.stop:
                return max(1, hunk.start)
            if span.stop <= old_index:
                shift += len(hunk.added) - len(hunk.deleted)
        return old_index + shift + 1


def lines_of(content: bytes) -> list[bytes]:
    return content.removesuffix(b"\n").split(b"\n") if content else []


def _patched(old_lines: list[bytes], hunks: list[Hunk], start: int, stop: int) -> list[bytes]:
    """What the hunks make of the old lines from `start` to `stop`."""
    lines = []
    for hunk in hunks:
        span = old_span(hunk)
        lines += old_lines[start : span.start] + hunk.added
        start = span.stop
    return lines + old_lines[start:stop]


def _neighbours(hunks: list[Hunk]) -> Iterator[list[Hunk]]:
    """Grouped as git groups them in a patch with CONTEXT lines."""
    group: list[Hunk] = []
    for hunk in hunks:
        if group and old_span(hunk).start - old_span(group[-1]).stop > 2 * CONTEXT:
            yield group
            group = []
        group.append(hunk)
    if group:
        yield group
