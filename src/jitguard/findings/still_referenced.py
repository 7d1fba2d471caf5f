"""The change removes or renames a file or a definition that something else still names."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import TypeVar

from jitguard.budget import OutOfTimeError
from jitguard.findings.file_names import GoneFile
from jitguard.findings.finding import Finding, Inquiry, Rule
from jitguard.findings.tree import MOST_FILES, may_refer
from jitguard.findings.uses import GoneDefinition, deleted_definitions, may_define
from jitguard.git.process import GitError, decode, encode
from jitguard.source.conventions import is_for_tests
from jitguard.source.file_diff import FileDiff
from jitguard.source.file_version import FileVersion, version_of
from jitguard.source.kinds import Kind, kind_of
from jitguard.wording import counted

T = TypeVar("T")
Mention = tuple[str, int]  # a path and a line

_MOST_NAMES = 1000  # of files, and of definitions, that are looked for
_MOST_FINDINGS = 3
_MOST_USERS = 5  # a name that more files still use must come from somewhere else
_TEMPLATES = (".in", ".template", ".tmpl", ".j2", ".erb", ".cmake")
_LACKING = "files are not in this clone"


def _find(inquiry: Inquiry) -> list[Finding]:
    base = inquiry.change.own_merge or inquiry.change.parent
    if base is None:
        return []
    search, findings = _Search(inquiry, base), list[Finding]()
    try:
        findings += islice(chain(search.named_files(), search.used_definitions()), _MOST_FINDINGS)
    except OutOfTimeError:
        search.gaps.add("no time to search")
    except GitError:
        search.gaps.add(_LACKING)
    inquiry.left_out.extend(f"uses of what it removes: {gap}" for gap in sorted(search.gaps))
    return findings


class _Search:
    """Through the files as they will be: those of the parent, with the change laid over them."""

    def __init__(self, inquiry: Inquiry, parent: str) -> None:
        self._inquiry, self._parent = inquiry, parent
        self._files = [*inquiry.change.files, *inquiry.change.ignored]
        self._diffs = [diff for diff in inquiry.precedents.diffs if may_refer(diff.file.path)]
        self._words_in_new_code: dict[FileDiff, set[bytes]] = {}
        self.gaps: set[str] = set()

    def named_files(self) -> Iterator[Finding]:
        change = self._inquiry.change
        files = [file for file in change.files if file.status in "DR"]
        files += [f for f in change.ignored if f.path != f.old_path and self._counts(f.old_path)]
        for file in self._first([f for f in files if not self._is_replaced(f.old_path)], "files"):
            has_twin = self._names_left[posixpath.basename(file.old_path)] > 0
            if places := list(self._namings(GoneFile(file.old_path, self._paths_left, has_twin))):
                verb = "renames" if file.status == "R" else "deletes"
                yield _finding(f"{verb} {file.old_path}", places)

    def used_definitions(self) -> Iterator[Finding]:
        for diff, gone in self._first(list(self._gone_definitions()), "definitions"):
            if places := self._uses(gone, diff):
                yield _finding(f"removes `{decode(gone.name)}` from {gone.home}", places)

    def _namings(self, gone: GoneFile) -> Iterator[Mention]:
        for path, version in self._holding(gone.word, gone.path, bool):
            is_test, lines = is_for_tests(path), version.lines
            numbers = [number for number, line in enumerate(lines) if gone.word in line]
            numbers = [n for n in numbers if gone.is_named_by(lines[n][:1000], path, is_test)]
            code = version.code if numbers and self._counts(path) else []
            if numbers := [n for n in numbers if code and gone.word in code[n]]:
                yield path, numbers[0] + 1

    def _gone_definitions(self) -> Iterator[tuple[FileDiff, GoneDefinition]]:
        for diff in self._diffs:
            file = diff.file
            if file.status in "MR" and kind_of(file.path, file.is_test) is Kind.CODE:
                names = (name for edit in diff.edits for name in may_define(edit.old))
                if all(map(self._is_written, names)):
                    continue  # which spares most files an outline
                for gone in deleted_definitions(diff, file.hunks):
                    # A macro under a condition stands in for one of the system's.
                    is_stand_in = gone.is_macro and b"#if" in file.patch
                    if not is_stand_in and not self._is_written(gone.name):
                        yield diff, gone

    def _uses(self, gone: GoneDefinition, diff: FileDiff) -> list[Mention]:
        places = []
        if gone.name in diff.new.content:
            if gone.is_defined_in(diff.new):
                return []
            if line := gone.first_use(gone.home, diff.new.code):
                places.append((gone.home, line))
        if gone.is_local and not places:
            return []
        word = re.compile(rb"%s\b" % re.escape(gone.name))
        for path, version in self._holding(gone.name, gone.home, gone.is_visible_in):
            if path == gone.home or not word.search(version.content):
                continue
            code = version.code
            if gone.is_defined_in(version):
                if not gone.is_found_by_import:
                    return []
            elif not gone.is_local and (line := gone.first_use(path, code)) and self._counts(path):
                places.append((path, line))
            if len(places) > _MOST_USERS and not gone.is_found_by_import:
                return []
        return places

    def _holding(
        self, word: bytes, near: str, is_wanted: Callable[[str], bool]
    ) -> Iterator[tuple[str, FileVersion]]:
        """Each wanted file that has the word."""
        trees, budget = self._inquiry.trees, self._inquiry.budget
        for diff in self._diffs:
            if diff.file.status != "D" and is_wanted(diff.file.path) and word in diff.new.content:
                yield diff.file.path, diff.new
        paths = [p for p in trees.nearest(self._parent, near, is_wanted) if p not in self._changed]
        if budget.is_hook and len(paths) > MOST_FILES:
            self.gaps.add(f"a hook searches only the nearest {MOST_FILES:,} files")
            paths = paths[:MOST_FILES]
        for path, content in trees.holding(word, self._parent, paths, budget):
            budget.check()
            if content is None:
                self.gaps.add(_LACKING)
            else:
                yield path, version_of(path, content)

    def _counts(self, path: str) -> bool:
        return not any(self._inquiry.reader.why_left_out([path]))

    def _first(self, things: list[T], noun: str) -> list[T]:
        if len(things) > _MOST_NAMES:
            self.gaps.add(f"only {_MOST_NAMES:,} of {len(things):,} {noun} were looked for")
        return things[:_MOST_NAMES]

    def _is_replaced(self, path: str) -> bool:
        """Whether it comes back, or a build now makes it, as from "config.h.in"."""
        name = posixpath.basename(path)
        if path in self._paths_left or encode(name) in self._ignores:
            return True
        return any(self._names_left[name + ending] for ending in _TEMPLATES)

    @cached_property
    def _ignores(self) -> bytes:
        files = [file for file in self._files if file.path.endswith(".gitignore")]
        return b"\n".join(line for file in files for hunk in file.hunks for line in hunk.added)

    def _is_written(self, name: bytes) -> bool:
        """An author who writes a name has not forgotten it: it moved, or comes from elsewhere.

        A comment, such as "replaces lookup_rate", defines nothing.
        """
        for diff in self._writers.get(name, ()):
            if diff not in self._words_in_new_code:
                lines = (line for edit in diff.edits for line in edit.new.written())
                self._words_in_new_code[diff] = _words_in(lines)
            if name in self._words_in_new_code[diff]:
                return True
        return False

    @cached_property
    def _writers(self) -> dict[bytes, list[FileDiff]]:
        """By each word of the added lines. Only these files need a reading."""
        writers = defaultdict(list)
        for diff in self._diffs:
            for word in _words_in(line for hunk in diff.file.hunks for line in hunk.added):
                writers[word].append(diff)
        return writers

    @cached_property
    def _changed(self) -> set[str]:
        return {file.old_path for file in self._files}

    @cached_property
    def _paths_left(self) -> set[str]:
        kept = (file.path for file in self._files if file.status != "D")
        return (self._inquiry.trees.files(self._parent).keys() - self._changed).union(kept)

    @cached_property
    def _names_left(self) -> Counter[str]:
        return Counter(path.rpartition("/")[2] for path in self._paths_left)


def _words_in(lines: Iterable[bytes]) -> set[bytes]:
    """The name of a shell's function may have hyphens."""
    text = b"\n".join(lines)
    return {*re.findall(rb"\w+", text), *re.findall(rb"function ([\w-]+)", text)}


def _finding(action: str, places: list[Mention]) -> Finding:
    """It stands where the name is still used, which is the line to mend."""
    path, line = min(places, key=lambda place: (is_for_tests(place[0]), place))
    message = f"{action}, which this line still names"
    if len(places) > 1:
        message += f" (also in {counted(len(places) - 1, 'other file')})"
    return Finding(RULE.name, path, line, [], message)


RULE = Rule(
    "still-referenced",
    _find,
    "Something that the change removes is still named",
    "It removes or renames a file or a definition that code, a script or a setting still names.",
    "Update the line that names it, or keep the old name.",
    reads_history=False,
)
