"""Measures the classes that commits changed in one language. The records are cached."""

import contextlib
import posixpath
from collections.abc import Iterable, Sequence, Set
from itertools import filterfalse

from jitguard.budget import Budget
from jitguard.classes.facts import Source, UnreadableError
from jitguard.classes.languages.language import ClassLanguage
from jitguard.classes.metrics import measure
from jitguard.classes.revisions import FilePair, Key, Record, compare
from jitguard.classes.snapshot import Snapshot
from jitguard.classes.versions import MISSING, Version
from jitguard.git.change import Change, ChangedFile
from jitguard.git.diffs import COMMIT_FORMAT, parse_files, split_commit
from jitguard.git.process import Unreadable
from jitguard.git.repository import Repository
from jitguard.settings import Settings
from jitguard.source.kinds import kind_of, why_left_out
from jitguard.source.own_lines import with_stored_blobs
from jitguard.store.bounded import BoundedCache
from jitguard.store.version import digest

_REMEMBERED = 4096  # commits


class Recorder:
    """Raises OutOfTimeError when time is up. `save` then keeps what was done."""

    def __init__(
        self, repository: Repository, settings: Settings, language: ClassLanguage, budget: Budget
    ) -> None:
        self.language, self.settings = language, settings
        self.repository, self.budget = repository, budget
        self.store = repository.store.table("classes")
        self.snapshot = Snapshot(repository, language, self.store, budget)
        self._prefix = f"record {language.name} {digest(settings.tests)} "
        self._records = BoundedCache[str, Record](_REMEMBERED)
        self._followed: set[str] = set()
        self.incomplete: dict[str | None, Record] = {}  # made without some object: never stored

    def record(self, commit: str) -> Record | None:
        """None for a commit that has not been read."""
        if record := self.incomplete.get(commit) or self._records.get(commit):
            return record
        if (stored := self.store.get(self._prefix + commit)) is None:
            return None
        return self._records.keep(commit, Record.from_stored(stored))

    def has_whole(self, commit: str) -> bool:
        return (record := self.record(commit)) is not None and record.is_whole

    def read(self, commits: Sequence[str]) -> None:
        """Record many commits. In the order of history, the steps between them are smallest."""
        if new := [commit for commit in commits if not self.has_whole(commit)]:
            try:
                with self.snapshot.versions.without_storing():
                    self._walk(new, None)
            finally:
                self.repository.store.save()

    def keep_files(self) -> None:
        """After `read`: store the last version of each file, as that is what a hook will need."""
        self.snapshot.versions.keep(self.snapshot.codebase.blobs.items())

    def follow(self, paths: Iterable[str]) -> None:
        """Have `fetch` measure the classes in files of these names, in whichever folder."""
        self._followed.update(map(posixpath.basename, paths))

    def fetch(self, key: Key, commit: str, likely_next: Iterable[str]) -> Record:
        """A record with the class's metrics. If git must be started, the others are made too."""

        def is_ready(commit: str) -> bool:
            record = self.record(commit)
            revision = record and record.revisions.get(key)
            return bool(revision.metrics if revision else record)

        if not is_ready(commit):
            self.follow([key[0]])
            self._walk([commit, *filterfalse(is_ready, likely_next)], self._followed)
        record = self.record(commit)
        assert record
        return record

    def of_change(self, change: Change) -> Record:
        """Also for what is staged or squashed, which no commit's record describes."""
        record = self.record(change.commit) if change.commit else None
        if record and record.is_whole and record.parent == change.parent:
            return record
        files = self._sources([*map(with_stored_blobs, change.files + change.ignored)])
        self.snapshot.jump(change.parent)
        self.snapshot.apply(files)
        record = self._measure(None, change.parent, files, None)
        self.snapshot.versions.keep((file.path, file.blob) for file in files)
        return record

    def is_product(self, path: str) -> bool:
        return kind_of(path, self.settings.calls_test(path)).is_product

    def is_own(self, path: str) -> bool:
        """Whether the file is the product's, and is written by hand here."""
        return self.is_product(path) and not (why_left_out(path) or self.settings.ignores(path))

    def save(self) -> None:
        self.snapshot.save()
        self.repository.store.save()

    def _walk(self, commits: list[str], names: Set[str] | None) -> None:
        """Git gives two diffs for each commit: its own, and that from the one read before it."""
        previous = commits[:1] + commits[:-1]
        ranges = [f"{commit} {last}" for commit, last in zip(commits, previous, strict=True)]
        own = self.repository.diffs(commits, COMMIT_FORMAT, budget=self.budget)
        moves = self.repository.diffs(ranges, "--no-renames", budget=self.budget)
        with contextlib.closing(own), contextlib.closing(moves):
            tracked = self.budget.track(own, "Measuring classes", len(commits))
            for (commit, output), (_, move), last in zip(tracked, moves, previous, strict=True):
                if isinstance(output, Unreadable):
                    self.incomplete[commit] = Record(None, {}, {}, {})
                    continue
                if isinstance(move, bytes) and self.snapshot.commit == last:
                    self.snapshot.apply(self._sources(parse_files(move)), commit)
                else:
                    self.snapshot.jump(commit)
                parents, _, _, _, diff = split_commit(output)
                files = self._sources(parse_files(diff))
                record = self._measure(commit, next(iter(parents), None), files, names)
                if commit not in self.incomplete:
                    self.store.put(self._prefix + commit, record.to_stored())
                    self._records.pop(commit, None)

    def _sources(self, files: list[ChangedFile]) -> list[ChangedFile]:
        """A submodule may be named like a source file, but its id is no object here."""
        return [
            file
            for file in files
            if (self.language.owns(file.path) or self.language.owns(file.old_path))
            and (file.has_lines or any(self.repository.sizes([file.old_blob, file.blob])))
        ]

    def _measure(
        self,
        commit: str | None,
        parent: str | None,
        files: list[ChangedFile],
        names: Set[str] | None,
    ) -> Record:
        """The snapshot stands just after these files changed.

        If `names` are given, only the classes in files of those names get their metrics.
        """
        pairs, unread_tests = [], 0
        for file in files:
            is_product = self.is_product(file.path)
            if is_product or self.language.has_old_rules:
                old = self._version(file.old_path, file.old_blob)
                new = self._version(file.path, file.blob, (file.old_path, file.old_blob))
                pairs.append(FilePair(file.old_path, old, file.path, new, is_product))
            elif file.status != "D" and file.blob != file.old_blob:
                unread_tests += 1
        unmeasured, origins = compare(pairs, unread_tests, self.language.has_old_rules)
        problems = {pair.path: pair.new.problem for pair in pairs if pair.new.problem}
        codebase, revisions = self.snapshot.codebase, {}
        earlier = self.record(commit) if commit else None
        for (path, name), revision in unmeasured.items():
            self.budget.check()
            known = earlier.revisions.get((path, name)) if earlier else None
            metrics = known.metrics if known else ()
            if not metrics and (names is None or posixpath.basename(path) in names):
                try:
                    metrics = tuple(measure(codebase, codebase.types_in(path)[name]).values())
                except UnreadableError as error:
                    problems[path] = str(error)
                    continue
            revisions[path, name] = revision._replace(metrics=metrics)
        record = Record(parent, revisions, origins, problems)
        lacks_old = any(pair.old.problem == MISSING for pair in pairs)
        if lacks_old or self.snapshot.lacks_files or commit in self.incomplete:
            self.incomplete[commit] = record
        return record

    def _version(self, path: str, blob: str, earlier: Version | None = None) -> Source:
        if self.language.owns(path) and blob.strip("0"):
            return self.snapshot.versions.source(path, blob, earlier)
        return Source.empty()
