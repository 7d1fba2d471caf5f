"""How a language names other files: what an import is, and what its resolver may ask."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

EVERYTHING = "*"
QUOTED = r"\x00[\"'](?P<module>[^\x00]*)[\"']\x00"  # a string, as `Lines.text` marks it


class Import(NamedTuple):
    """One name that a file takes in. Go's and Java's `package` takes in its own package."""

    module: str  # as written: "..rates", "./rates.js", "shop.Rates", "crate::rates"
    name: str  # what it takes from there: "" for the module itself, or EVERYTHING
    alias: str  # what the file then calls it
    offset: int  # in the text that was read


class Project:
    """The paths of one commit, and a way to read its settings."""

    def __init__(self, paths: Collection[str], read: Callable[[str], bytes | None]) -> None:
        self.paths, self._read = paths, read
        self._parsed: dict[str, Any] = {}

    def first_of(self, paths: Iterable[str]) -> list[str]:
        """The first that exists, or none."""
        return next(([path] for path in map(posixpath.normpath, paths) if path in self.paths), [])

    def ending_with(self, end: str) -> list[str]:
        """In whole names."""
        return _ending_with(end, self._by_name)

    def folders_ending_with(self, end: str) -> list[str]:
        return _ending_with(end, self._folders_by_name)

    def in_folder(self, folder: str, extension: str | tuple[str, ...]) -> list[str]:
        return [path for path in self._by_folder.get(folder, []) if path.endswith(extension)]

    def parsed(self, path: str, parse: Callable[[bytes], T]) -> T:
        if path not in self._parsed:
            self._parsed[path] = parse(self._read(path) or b"")
        known: T = self._parsed[path]
        return known

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return _grouped(self.paths, 0)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _grouped(self.paths, 2)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        return _grouped(self._by_folder, 2)


def _ending_with(end: str, by_name: dict[str, list[str]]) -> list[str]:
    namesakes, tail = by_name.get(end.rpartition("/")[2], ()), f"/{end}"
    return [path for path in namesakes if path.endswith(tail) or path == end]


def _grouped(paths: Iterable[str], part: int) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for path in sorted(paths):
        groups[path.rpartition("/")[part]].append(path)
    return groups


class Modules(NamedTuple):
    imports: Callable[[str], Iterator[Import]]  # in `Lines.text`, after a line break
    files: Callable[[str, str, Project], list[str]]  # of a module, for the file that imports it
    joint: str = ""  # if what is taken from a module may be a module: what stands between them
    folder_file: str = ""  # the stem of the file that stands for its folder
    imports_folders: bool = False  # and never a single file


def folders_above(path: str) -> Iterator[str]:
    """Its own first, and last the root, which is ""."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def nearest(paths: list[str], importer: str) -> list[str]:
    """The one that shares the most folders with the importer, or none."""
    if len(paths) < 2:
        return paths
    return sorted(paths, key=lambda path: -len(posixpath.commonpath([path, importer])))[:1]
