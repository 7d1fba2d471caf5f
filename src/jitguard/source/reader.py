"""Reads changes from git: commits, and what is staged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from time import time as now
from typing import NamedTuple

from jitguard.budget import UNLIMITED, Budget
from jitguard.git.change import MERGE, Change, ChangedFile, Skipped
from jitguard.git.dates import seconds_in
from jitguard.git.diffs import COMMIT_FORMAT, parse_files, split_commit, split_names
from jitguard.git.merges import Merger, Replay
from jitguard.git.process import OVERSIZED, GitError, Unreadable, as_argument, decode
from jitguard.git.repository import CONTENTS, DIFF_OPTIONS, DIFF_TREE, Repository
from jitguard.settings import Settings
from jitguard.source.contents import Contents
from jitguard.source.file_diff import forget_diffs
from jitguard.source.kinds import UNSPECIFIED, is_media, may_be_script, why_left_out
from jitguard.source.unreadable import find_lines, make_binary, may_be_code
from jitguard.store.bounded import BoundedCache

UNKNOWN_AUTHOR = " <>"
SHALLOW_BOUNDARY = "shallow boundary"

_PATCH_OPTIONS = ("-p", "-U0")
_AUTHOR = ("var", "GIT_AUTHOR_IDENT")
_ATTRIBUTES = ("linguist-generated", "linguist-vendored", "diff")
_FIRST_SQUASHED = r".*\n\ncommit ([0-9a-f]+)"
_REMEMBERED = 100_000  # paths
_MERGES_REMEMBERED = 1000


class _Rule(NamedTuple):
    why_left_out: str | None
    is_by_hand: bool  # by its attributes, whatever its header says
    is_binary: bool
    is_test: bool | None


class ChangeReader:
    """Gives changes as they are scored: without ignored files, and with each file's length."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self.repository = repository
        self.settings = settings
        self._rules: dict[str, _Rule] = {}  # by path
        self._contents = Contents()
        self._merges = BoundedCache[str, bytes](_MERGES_REMEMBERED)  # their records, just read
        self.merger = Merger(repository)

    def commits(
        self, commits: Sequence[str], budget: Budget = UNLIMITED
    ) -> Iterator[Change | Skipped]:
        """One answer for each commit, in order. "ID BASE" is all that changed since BASE."""
        records = self.repository.diffs(commits, COMMIT_FORMAT, *_PATCH_OPTIONS, budget=budget)
        for request, record in records:
            commit, _, base = request.partition(" ")
            if not base and commit in self.repository.shallow_boundary:
                yield Skipped(commit, SHALLOW_BOUNDARY)
            elif isinstance(record, Unreadable):
                yield Skipped(commit, record.value)
            else:
                parents, author, time, message, diff = split_commit(record)
                if len(parents) > 1:
                    self._merges.keep(commit, record)
                    yield Skipped(commit, MERGE)
                else:
                    parent = parents[0] if parents else None
                    files = parse_files(diff)
                    yield self._finish(Change(commit, parent, author, time, message, files))
                    forget_diffs(files)

    def staged(
        self, message: str | None = None, onto: Sequence[str] = ()
    ) -> Change | Skipped | None:
        """None when nothing is staged. `onto` has other parents to read it against than HEAD."""
        repository = self.repository
        if not repository.has_work_tree:
            raise GitError("there is no work tree here, so nothing is staged: name a commit")
        parents = [*onto] or self.parents_being_merged() or repository.tips
        if parents[1:]:
            return self.staged_resolution(parents, message)
        if message is None:
            message = self._message_of_revert()
        parent = parents[0] if parents else None
        diff = repository.diff(*self._staged_diff(*_PATCH_OPTIONS, base=parent))
        if isinstance(diff, Unreadable):
            return Skipped(None, diff.value)
        if not diff:
            return None
        author, time = self._author_and_time()
        return self._finish(Change(None, parent, author, time, message, parse_files(diff)))

    def with_unstaged(
        self, change: Change | None, reasons: dict[str, str], message: str | None
    ) -> Change:
        """The staged change, with the files that could not be staged for these reasons."""
        change = change or Change(None, self.repository.head, *self._author_and_time(), message, [])
        change.files = [file for file in change.files if file.path not in reasons]
        for path, left_out in zip(reasons, self.why_left_out([*reasons]), strict=True):
            reason = left_out or (None if is_media(path) else reasons[path])
            file = ChangedFile("M", path, path, "", "", has_lines=False, why_unread=reason)
            file.is_test = self.settings.calls_test(path)
            has_text = reason != OVERSIZED
            file.hides_code = bool(reason) and not left_out and may_be_code(file, has_text)
            (change.ignored if left_out else change.files).append(file)
        return change

    def parents_being_merged(self) -> list[str]:
        listing = self.repository.git_dir / "MERGE_HEAD"
        return [*self.repository.tips, *listing.read_text().split()] if listing.exists() else []

    def tip_being_squashed(self) -> str | None:
        """Git notes it only in the message that it prepares, which outlasts a `git restore`."""
        path, head = self.repository.git_dir / "SQUASH_MSG", self.repository.head
        if not (head and path.exists()) or self.parents_being_merged():
            return None
        first = re.match(_FIRST_SQUASHED, decode(path.read_bytes()))
        tip = self.repository.commit_id(first[1]) if first else None
        return tip if tip and self._is_partly_staged(head, tip) else None

    def _is_partly_staged(self, head: str, tip: str) -> bool:
        """Whether the index differs from `head` in a file that a merge of `tip` changes."""
        tree = self.merger.own_merge([head, tip])
        if isinstance(tree, Unreadable):  # the checks will say so
            return True
        merged = self.repository.text("diff-tree", "-r", "-z", "--name-only", head, tree, "--")
        staged = self.repository.text("diff-index", "--cached", "-z", "--name-only", head, "--")
        return not set(merged.split("\0")[:-1]).isdisjoint(staged.split("\0"))

    def resolution_of(self, merge: str, until: str | None = None) -> Change | Skipped:
        """What a merge changed against git's own merge of its parents, or all since, `until`."""
        record: bytes | Unreadable | None = self._merges.get(merge)
        if record is None:
            [(_, record)] = self.repository.diffs([merge], COMMIT_FORMAT)
        if isinstance(record, Unreadable):
            return Skipped(merge, record.value)
        return self._resolution(until or merge, *split_commit(record)[:4])

    def staged_resolution(self, parents: list[str], message: str | None = None) -> Change | Skipped:
        return self._resolution(None, parents, *self._author_and_time(), message)

    def resolution_of_replay(self, replay: Replay) -> Change | Skipped:
        """What a rebased commit changed against git's own replay of its originals."""
        commit, onto, originals, author, time, message = replay
        tree = self.merger.own_replay(originals, onto)
        return self._resolution(commit, [onto, *originals], author, time, message, tree)

    def _resolution(
        self,
        commit: str | None,
        parents: list[str],
        author: str,
        time: int,
        message: str | None,
        tree: str | Unreadable | None = None,
    ) -> Change | Skipped:
        tree = tree or self.merger.own_merge(parents)
        if isinstance(tree, Unreadable):
            return Skipped(commit, tree.value)
        diff = self._diff_between(tree, commit)
        if isinstance(diff, Unreadable):
            return Skipped(commit, diff.value)
        change = Change(commit, parents[0], author, time, message, parse_files(diff))
        change.merged = parents[1:]
        return self._finish(change)

    def against(self, base: str, change: Change, paths: Iterable[str]) -> Change | Skipped:
        """How these files differ between another commit and what the change leaves."""
        diff = self._diff_between(base, change.commit, *map(as_argument, paths))
        if isinstance(diff, Unreadable):
            return Skipped(change.commit, diff.value)
        return self._finish(replace(change, parent=base, files=parse_files(diff), ignored=[]))

    def _diff_between(self, base: str, commit: str | None, *paths: str) -> bytes | Unreadable:
        if commit is None:
            return self.repository.diff(*self._staged_diff(*_PATCH_OPTIONS, base=base), *paths)
        options = (*DIFF_OPTIONS, *_PATCH_OPTIONS)
        return self.repository.diff("diff-tree", *options, base, commit, "--", *paths)

    def _message_of_revert(self) -> str | None:
        """Git prepares one that names the commit which is meant to be undone."""
        path = self.repository.git_dir / "MERGE_MSG"
        is_revert = path.exists() and self.repository.commit_id("REVERT_HEAD")
        return decode(path.read_bytes()) if is_revert else None

    def have_more_files_than(self, most: int, commits: Sequence[str] | None) -> list[bool]:
        """For each commit, or else what is staged. Git lists names far sooner than it diffs."""
        if commits is None:
            diffs = [self.repository.diff(*self._staged_diff("--no-renames"))]
        else:
            diffs = [diff for _, diff in self.repository.diffs(commits, "--no-renames")]
        return [isinstance(diff, bytes) and self._names_more_than(most, diff) for diff in diffs]

    def _names_more_than(self, most: int, diff: bytes) -> bool:
        paths = [decode(path) for _, _, path in split_names(diff)[0]]
        return len(paths) > most and self.why_left_out(paths).count(None) > most

    def commands(self, staged: bool) -> list[tuple[str, ...]]:
        """Those that it is going to run."""
        commands = [(*self.repository.check_attr, *_ATTRIBUTES), CONTENTS]
        commands.append((*DIFF_TREE, COMMIT_FORMAT, *_PATCH_OPTIONS))
        return [self._staged_diff(*_PATCH_OPTIONS), _AUTHOR, *commands] if staged else commands

    def _staged_diff(self, *options: str, base: str | None = None) -> tuple[str, ...]:
        repository = self.repository
        base = base or repository.head or repository.empty_tree
        options = ("--cached", "--ita-invisible-in-index", "--diff-filter=u", *options)
        return ("diff-index", *DIFF_OPTIONS, *options, base, "--")

    def is_live(self, path: str, commit: str | None) -> bool:
        """Whether the commit has this file, and changes to it would count."""
        if any(self.why_left_out([path])) or not path.isprintable():
            return False
        return next(self.repository.sizes([f"{commit}:{path}"])) is not None

    def _author_and_time(self) -> tuple[str, int]:
        try:
            author, time, _ = self.repository.text(*_AUTHOR).rsplit(" ", 2)
        except GitError:  # git does not know the user yet
            return UNKNOWN_AUTHOR, int(now())
        return author, seconds_in(time)

    def why_left_out(self, paths: list[str]) -> list[str | None]:
        """By its path, its attributes and the settings."""
        return [rule.why_left_out for rule in self._rules_for(paths)]

    def _finish(self, change: Change) -> Change | Skipped:
        files, change.files = change.files, []
        for file, rule in zip(files, self._rules_for([file.path for file in files]), strict=True):
            file.read_blob, file.is_test = self.repository.blob, rule.is_test
            file.why_unread = rule.why_left_out
            if file.why_unread:
                change.ignored.append(file)
                continue
            if rule.is_binary:
                make_binary(file)
            else:
                find_lines(file, change, self.repository)
            if file.has_lines and not self._contents.measure(file):
                return Skipped(change.commit, Unreadable.MISSING.value)
            if file.has_lines and may_be_script(file.path, file.is_test):
                file.is_script = self._contents.has_shebang(file)
            if file.has_lines and not rule.is_by_hand and self._contents.is_generated(file):
                file.why_unread = "generated"
                change.ignored.append(file)
            else:
                change.files.append(file)
        return change

    def _rules_for(self, paths: list[str]) -> list[_Rule]:
        rules, settings = self._rules, self.settings
        if len(rules) > _REMEMBERED:
            rules.clear()
        new = [path for path in paths if path not in rules]
        for path, values in zip(new, self.repository.attributes(new, *_ATTRIBUTES), strict=True):
            generated, vendored, diff = values
            ignored = "the setting ignore" if settings.ignores(path) else None
            rules[path] = _Rule(
                why_left_out=why_left_out(path, generated, vendored) or ignored,
                is_by_hand=generated != UNSPECIFIED,
                is_binary=diff == b"unset",
                is_test=settings.calls_test(path),
            )
        return [rules[path] for path in paths]
