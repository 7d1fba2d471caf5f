"""What only a fix's whole files tell: the functions that it repaired, and its tests."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitguard.budget import Track, silent
from jitguard.git.change import ChangedFile, subject_of
from jitguard.git.diffs import COMMIT_FORMAT, parse_files, split_commit
from jitguard.git.process import Unreadable, as_argument
from jitguard.git.repository import Repository
from jitguard.history.fix_code import may_hold_tests
from jitguard.settings import Settings
from jitguard.source.file_diff import Edit, FileDiff, diff_of, forget_diffs
from jitguard.source.kinds import kind_of, why_left_out
from jitguard.source.notebooks import narrow_to_code
from jitguard.source.outline import Outline
from jitguard.source.own_lines import split_at_returns

_MOST_FILES = 30  # a "fix" of more product files is a sweep, and points at nothing in particular
LONGEST_SUBJECT = 300
_PATCH = (COMMIT_FORMAT, "-p", "-U0")


class Repair(NamedTuple):
    subject: str
    functions: dict[str, list[str]]  # by each file's path in that commit


class FixTest(NamedTuple):
    path: str  # in the fix
    names: tuple[str, ...]  # of the classes or groups around it, and then its own
    is_new: bool  # or else the fix edited it


class RepairReader:
    """Each answer is worked out on first need, and then stored."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository, self._settings = repository, settings
        rules = settings.tests, repository.local_attributes
        self._repairs = repository.store.table("repairs", *rules)
        self._tests = repository.store.table("tests of fixes", *rules)

    def read(self, requests: Sequence[str], track: Track = silent) -> list[Repair | None]:
        """One for each commit, named as for `Repository.diffs`; None if git cannot show it."""
        stored = self._repairs.get_many(requests)
        repairs: dict[str, Repair | None] = {key: Repair(*each) for key, each in stored.items()}
        unread = [request for request in requests if request not in repairs]
        diffs = self._repository.diffs(unread, *_PATCH)
        for request, record in track(diffs, "Reading fixes", len(unread)):
            if repair := self._parse(record):
                self._repairs.put(request, tuple(repair))
            repairs[request] = repair or self._read_product(request)
        return [repairs[request] for request in requests]

    def tests(self, commit: str) -> list[FixTest]:
        """Those that it added or added lines to; none if git cannot show it."""
        if (tests := self._tests.get(commit)) is None:
            [(_, record)] = self._repository.diffs([commit], *_PATCH)
            if isinstance(record, Unreadable):
                return []
            tests = []
            for file in parse_files(split_commit(record)[-1], self._repository.blob):
                is_test = self._settings.calls_test(file.path)
                if file.lines_added and may_hold_tests(file.path, is_test):
                    tests += map(tuple, _tests(diff_of(file)))
            self._tests.put(commit, tests)
        return list(map(FixTest._make, tests))

    def _read_product(self, request: str) -> Repair | None:
        """For a commit that git cannot show whole: what it lacks is seldom the product's code."""
        [(_, listing)] = self._repository.diffs([request], "--no-renames")
        if isinstance(listing, Unreadable):
            return None
        paths = [as_argument(file.path) for file in self._of_product(parse_files(listing))]
        if not paths:
            return Repair("", {})
        [(_, record)] = self._repository.diffs([request], *_PATCH, "--", *paths)
        return self._parse(record)

    def _parse(self, record: bytes | Unreadable) -> Repair | None:
        if isinstance(record, Unreadable):
            return None
        *_, message, diff = split_commit(record)
        repaired = {}
        for file in self._of_product(parse_files(diff, self._repository.blob)):
            if file.patch and file.path.endswith(".ipynb"):
                narrow_to_code(file)
            split_at_returns(file)
            if edits := [edit for edit in diff_of(file).edits if edit.is_logic]:
                repaired[file.path] = _functions(diff_of(file), edits)
            forget_diffs([file])
        return Repair(subject_of(message)[:LONGEST_SUBJECT], repaired)

    def _of_product(self, files: list[ChangedFile]) -> list[ChangedFile]:
        """The product's files that were there and changed. A sweep has none."""
        files = [
            file
            for file in files
            if file.status in "MR"
            and file.blob != file.old_blob
            and kind_of(file.path, self._settings.calls_test(file.path)).is_product
        ]
        return files if sum(not why_left_out(file.path) for file in files) <= _MOST_FILES else []


def _tests(diff: FileDiff) -> Iterator[FixTest]:
    known = {test.names for test in diff.old_outline.tests}
    edits = (edit for edit in diff.edits if edit.is_logic)
    added = [n for edit in edits for n, code in enumerate(edit.new_code, edit.hunk.start) if code]
    for test in diff.outline.tests:
        is_new = test.names not in known
        if is_new or bisect_left(added, test.top) < bisect_left(added, test.end + 1):
            yield FixTest(diff.file.path, test.names, is_new)


def _functions(diff: FileDiff, edits: list[Edit]) -> list[str]:
    """Those that hold the edits. One that the fix added was never broken, and is left out."""
    known = {function.qualified_name for function in diff.old_outline.functions}
    names: set[str] = set()
    for edit in edits if known else []:
        names |= _holders(diff.old_outline, edit.hunk.old_start, edit.old_code)
        names |= _holders(diff.outline, edit.hunk.start, edit.new_code)
    return sorted(names & known)


def _holders(outline: Outline, start: int, code: list[bytes]) -> set[str]:
    holders = (outline.function_at(number) for number, line in enumerate(code, start) if line)
    return {holder.qualified_name for holder in holders if holder}
