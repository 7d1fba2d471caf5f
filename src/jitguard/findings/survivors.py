"""The files as the change leaves them, as far as they hold a word that is looked for."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache

from jitguard.findings.finding import Inquiry
from jitguard.git.tree import words_among
from jitguard.source.file_version import FileVersion, version_of
from jitguard.source.imports import Link, links_of
from jitguard.source.kinds import Kind, is_source, kind_of, why_left_out
from jitguard.source.modules import Project

_RECORDS = (".ipynb", ".patch", ".diff", ".out", ".output", ".sarif", ".har", ".golden")
_LISTS = ("ignore", "attributes", "CODEOWNERS")  # a name there may well match nothing


@lru_cache(1 << 16)
def may_refer(path: str) -> bool:
    """Prose, logs and data may speak of what is gone."""
    if why_left_out(path) or path.endswith(_RECORDS + _LISTS):
        return False
    return is_source(path) if kind_of(path) is Kind.TEST else kind_of(path).is_product


class Survivors:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._tree = inquiry, inquiry.trees.of(inquiry.change.commit)
        self._versions: dict[str, FileVersion] = {}
        self._links: dict[tuple[str, Project], list[Link]] = {}
        self._holders: dict[bytes, list[str]] = defaultdict(list)
        self.lacks_files = False

    @cached_property
    def project(self) -> Project:
        return Project(self._tree.blobs, self._tree.content)

    @cached_property
    def with_gone_files(self) -> Project:
        """In which an import still leads to the file that it was written for."""
        change = self._inquiry.change
        old_paths = (file.old_path for file in change.files + change.ignored)
        return Project({*self._tree.blobs, *old_paths}, self._tree.content)

    def search(self, words: Collection[bytes], is_wanted: Callable[[str], bool]) -> None:
        words, paths = frozenset(words), list(filter(is_wanted, self._tree.blobs))
        for path, content in self._tree.holding(words, paths, self._inquiry.budget):
            if content is None:
                self.lacks_files = True
                continue
            self._versions[path] = version_of(path, content)
            for word in words_among(words, content):
                self._holders[word].append(path)

    def holding(self, word: bytes) -> list[str]:
        return self._holders[word]

    def version(self, path: str) -> FileVersion:
        self._inquiry.budget.check()
        if path not in self._versions:
            self._versions[path] = version_of(path, self._tree.content(path) or b"")
        return self._versions[path]

    def links(self, path: str, project: Project) -> list[Link]:
        if (path, project) not in self._links:
            self._links[path, project] = links_of(path, self.version(path).reading.lines, project)
        return self._links[path, project]
