"""The repository's own settings and models, also where a clone has not checked them out."""

import os
import posixpath
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.files import Folder, check_size
from jitguard.git.process import Git, as_argument

_LINK = "120000"  # git's mode
_MOST_LINKS = 8  # in a row


class _StoredFile(NamedTuple):
    path: PurePosixPath
    is_link: bool
    blob: str


class Checkout(Folder):
    """A file that is not on disk is read from `revision`, where "" stands for the index."""

    def __init__(self, root: Path, git: Git, revision: str) -> None:
        super().__init__(root)
        self._git, self._revision = git, revision

    def has(self, name: str) -> bool:
        return super().has(name) or self._entry(name) is not None

    def read(self, name: str, limit: int) -> bytes:
        """Stored links are followed, as they would be on disk."""
        for _ in range(_MOST_LINKS):
            entry = None if (self.root / name).exists() else self._entry(name)
            if entry is None:
                return super().read(name, limit)
            content = self._content(entry, limit)
            if not entry.is_link:
                return content
            rest = PurePosixPath(posixpath.normpath(name)).relative_to(entry.path)
            name = posixpath.normpath(entry.path.parent / os.fsdecode(content) / rest)
        raise JitguardError(f"{name} leads through too many symbolic links")

    def _entry(self, name: str) -> _StoredFile | None:
        """The stored file, or else a link on the way to it."""
        path = PurePosixPath(posixpath.normpath(name))
        steps = [str(step) for step in (path, *path.parents[:-1])]
        if self._revision:
            command, id_field = ("ls-tree", "-z", self._revision), 2
        else:
            command, id_field = ("ls-files", "-z", "--stage"), 1
        for line in (self._git.attempt(*command, "--", *steps) or "").split("\0")[:-1]:
            details, _, stored = line.partition("\t")
            fields, stored = details.split(), as_argument(stored)
            is_link = fields[0] == _LINK
            if stored == str(path) or (is_link and stored in steps):
                return _StoredFile(PurePosixPath(stored), is_link, fields[id_field])
        return None

    def _content(self, entry: _StoredFile, limit: int) -> bytes:
        size = self._git.attempt("cat-file", "-s", entry.blob)
        if size is None:
            raise JitguardError(
                f"this clone has not fetched {entry.path}: `git cat-file -e {entry.blob}` does that"
            )
        check_size(str(entry.path), int(size), limit)
        return self._git.run("cat-file", "blob", entry.blob)
