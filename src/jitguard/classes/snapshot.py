"""A codebase that is moved from commit to commit, and kept between runs."""

from collections.abc import Sequence
from functools import cached_property

from jitguard.budget import Budget
from jitguard.classes.codebase import Codebase
from jitguard.classes.languages.language import ClassLanguage
from jitguard.classes.versions import ClassVersions, Version
from jitguard.git.change import ChangedFile
from jitguard.git.repository import Repository
from jitguard.git.tree import Trees
from jitguard.store.tables import StoredTable

_WORTH_SAVING = 16  # files; fewer are looked up one by one sooner than all are written


class Snapshot:
    def __init__(
        self, repository: Repository, language: ClassLanguage, store: StoredTable, budget: Budget
    ) -> None:
        self.versions = ClassVersions(repository, language, store, budget)
        self.commit: str | None = None  # at which the codebase stands, if at any
        self._repository, self._language = repository, language
        self._store, self._key = store, f"codebase {language.name}"
        self._unsaved = 0

    @cached_property
    def codebase(self) -> Codebase:
        """At first as an earlier run left it, which is seldom far from what this one needs."""
        codebase = self._language.codebase(self.versions.source)
        if stored := self._store.get(self._key):
            codebase.restore(stored)
        return codebase

    @property
    def lacks_files(self) -> bool:
        return any(self.codebase.blobs.get(path) == blob for path, blob in self.versions.missing)

    def jump(self, commit: str | None) -> None:
        if commit is None or commit != self.commit:
            blobs = self._listing(commit) if commit else {}
            self._change(
                list(self.codebase.blobs.keys() - blobs.keys()), list(blobs.items()), commit
            )

    def apply(self, files: Sequence[ChangedFile], commit: str | None = None) -> None:
        """Make these changes, which may lead to a commit."""
        gone = [file.old_path for file in files if file.status == "D" or file.old_path != file.path]
        kept = [file for file in files if file.status != "D" and self._language.owns(file.path)]
        self._change(gone, [(file.path, file.blob) for file in kept], commit)

    def save(self) -> None:
        if self._unsaved >= _WORTH_SAVING and not self.lacks_files:
            self._unsaved = 0
            self._store.put(self._key, self.codebase.to_stored())

    def _change(self, gone: list[str], versions: list[Version], commit: str | None) -> None:
        self.commit, codebase = None, self.codebase
        for path in gone:
            codebase.remove(path)
        new = [(path, blob) for path, blob in versions if codebase.blobs.get(path) != blob]
        for (path, blob), outline in self.versions.outlines(new):
            codebase.put(path, blob, outline)
            self._unsaved += 1
        self.commit = commit

    def _listing(self, commit: str) -> dict[str, str]:
        blobs, extension = Trees(self._repository).of(commit).blobs, self._language.extension
        return {path: blob for path, blob in blobs.items() if blob and path.endswith(extension)}
