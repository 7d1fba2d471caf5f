"""The versions of one language's files: each is fetched, outlined and parsed at most once."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence

from jitguard.budget import Budget
from jitguard.classes.facts import (
    Outline,
    Source,
    UnreadableError,
    members_from_stored,
    members_to_stored,
)
from jitguard.classes.languages.language import ClassLanguage
from jitguard.git.repository import Repository
from jitguard.source.headers import has_generated_header
from jitguard.store.tables import StoredTable

SIZE_LIMIT = 1 << 20
MISSING = "is missing from this clone"
_TOO_LARGE = f"is larger than {SIZE_LIMIT >> 20} MiB"
_REMEMBERED = 4096
_BATCH = 64
_NOT_UTF_8 = "[\udc80-\udcff\ufffd]"  # a stray byte, or the mark that an editor left for one

Version = tuple[str, str]  # a path and a blob


class ClassVersions:
    def __init__(
        self, repository: Repository, language: ClassLanguage, store: StoredTable, budget: Budget
    ) -> None:
        self._repository, self._language = repository, language
        self._store, self._budget = store, budget
        self._fetched: dict[str, bytes] = {}  # the last batch, which is often parsed next
        self._sources: dict[str, Source] = {}  # the latest last
        self.missing: set[Version] = set()
        self._is_storing = True

    def outlines(self, versions: Sequence[Version]) -> Iterator[tuple[Version, Outline]]:
        unknown = []
        for version in versions:
            if self._is_storing and (stored := self._store.get(f"outline {self._key(*version)}")):
                yield version, stored
            else:
                unknown.append(version)
        for start in range(0, len(unknown), _BATCH):
            self._budget.check()
            batch = unknown[start : start + _BATCH]
            self._fetch(batch)
            for path, blob in batch:
                outline = self._language.outline(path, self._fetched.get(blob, b""))
                if self._is_storing and (path, blob) not in self.missing:
                    self._store.put(f"outline {self._key(path, blob)}", outline)
                yield (path, blob), outline

    def source(self, path: str, blob: str, earlier: Version | None = None) -> Source:
        """It is read sooner if most of its members stand in a stored `earlier` version."""
        key = self._key(path, blob)
        source = self._sources.pop(key, None) or self._load(path, blob, earlier)
        self._sources[key] = source
        if len(self._sources) > _REMEMBERED:
            del self._sources[next(iter(self._sources))]
        return source

    def says_generated(self, path: str, blob: str) -> bool:
        """Whether the file's header says that a tool wrote it."""
        return has_generated_header(self._content(path, blob) or b"")

    @contextlib.contextmanager
    def without_storing(self) -> Iterator[None]:
        """A pass over the whole history would store much that is never read."""
        self._is_storing = False
        try:
            yield
        finally:
            self._is_storing = True

    def keep(self, versions: Iterable[Version]) -> None:
        """Store those that are at hand, with their members: these are likely to change next."""
        for key in (self._key(*version) for version in versions if version not in self.missing):
            if source := self._sources.get(key):
                self._store.put(f"source {key}", source.to_stored())
                if source.members:
                    self._store.put(f"members {key}", members_to_stored(source.members))

    def _key(self, path: str, blob: str) -> str:
        place = ascii(path) if self._language.names_follow_paths else ""
        return f"{self._language.name} {blob}{place}"

    def _load(self, path: str, blob: str, earlier: Version | None) -> Source:
        self._budget.check()
        key = self._key(path, blob)
        if stored := self._store.get(f"source {key}"):
            return Source.from_stored(stored)
        if (content := self._content(path, blob)) is None:
            return Source.empty(MISSING if (path, blob) in self.missing else _TOO_LARGE)
        known = self._is_storing and earlier and self._store.get(f"members {self._key(*earlier)}")
        try:
            source = self._language.read(path, content, members_from_stored(known or {}))
        except UnreadableError as error:
            source = Source.empty(str(error))
        if self._is_storing:
            self._store.put(f"source {key}", source.to_stored())
        return source

    def _content(self, path: str, blob: str) -> bytes | None:
        """None for one that is missing or too large."""
        self._budget.check()
        if blob not in self._fetched:
            self._fetch([(path, blob)])
        return self._fetched.get(blob)

    def _fetch(self, versions: list[Version]) -> None:
        if len(self._fetched) > _BATCH:
            self._fetched.clear()
        sizes = list(self._repository.sizes([blob for _, blob in versions]))
        small = [
            one for one, size in zip(versions, sizes, strict=True) if (size or 0) <= SIZE_LIMIT
        ]
        contents = self._repository.objects([blob for _, blob in small])
        for (path, blob), content in zip(small, contents, strict=True):
            if content is None:
                self.missing.add((path, blob))
            else:
                self._fetched[blob] = as_utf8(content)


def as_utf8(content: bytes) -> bytes:
    """A byte of another encoding becomes a letter, which suits a name and a character alike."""
    if not content.isascii():
        text = content.decode("utf-8-sig", "surrogateescape")
        content = re.sub(_NOT_UTF_8, _as_letter, text).encode()
    # A lone CR ends a line too, but not for the parsers.
    return content if b"\n" in content else content.replace(b"\r", b"\n")


def _as_letter(stray: re.Match[str]) -> str:
    """Each byte has its own: that of Latin-1, or else one from the next block, of letters alone."""
    byte = ord(stray[0]) & 0xFF
    return chr(byte if chr(byte).isalpha() else byte + 0x80)
