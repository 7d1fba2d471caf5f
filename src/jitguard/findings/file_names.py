"""The lines that still name a removed file, and not just another file of the same name."""

import posixpath
import re
from collections.abc import Iterator

from jitguard.findings.survivors import Survivors, may_refer
from jitguard.git.process import decode, encode
from jitguard.source.conventions import is_for_tests
from jitguard.source.detection import language_of
from jitguard.source.imports import imports_of
from jitguard.source.kinds import is_source
from jitguard.source.lines import MARK, as_written

_TEMPLATES = (".in", ".template", ".tmpl", ".j2", ".erb", ".cmake")
_ADDRESS = r"://\S+"
_SENTENCE = rb"[\x00\x01](?:[A-Za-z]++\x01){4}"  # plain words in a string, as `Lines.text` has them
_PATH = r"[\w.@+/\\<$-]+"


class GoneFile:
    def __init__(self, path: str, files: Survivors) -> None:
        self.path, self._files, self._project = path, files, files.project
        folder, self._name = posixpath.split(path)
        language, stem = language_of(path), self._name.partition(".")[0]
        self._modules = language.modules if language else None
        self._has_twin = bool(self._project.ending_with(self._name))
        self.words = {encode(self._name)}  # each line that names it has one of them
        if self._modules:
            is_folder = stem == self._modules.folder_file or self._modules.imports_folders
            self.words.add(encode(posixpath.basename(folder) if is_folder else stem) or b"import")

    @property
    def is_replaced(self) -> bool:
        """Whether it comes back, or a build now makes it, as from "config.h.in"."""
        templates = (self._project.ending_with(self._name + ending) for ending in _TEMPLATES)
        return self.path in self._project.paths or any(templates)

    def mentions(self) -> Iterator[tuple[str, int]]:
        """The first line of each file."""
        holders = {path for word in self.words for path in self._files.holding(word)}
        for path in sorted(filter(may_refer, holders)):
            if line := next(self._imports_in(path), None) or next(self._paths_in(path), None):
                yield path, line

    def _imports_in(self, path: str) -> Iterator[int]:
        """Those that led to it, and now lead nowhere or to a package that lacks the name."""
        files, language = self._files, language_of(path)
        if not self._modules or not language or language.modules != self._modules:
            return
        for number, old in enumerate(files.links(path, files.with_gone_files)):
            if self.path in old.files:
                new = files.links(path, files.project)[number]
                defined = (files.version(each).outline.named(new.name) for each in new.files)
                if not new.files or (new.name != old.name and not any(defined)):
                    yield old.line

    def _paths_in(self, path: str) -> Iterator[int]:
        """The paths in a test are mostly made up, and one in a message is only prose.

        <name> is a header that the system may have.
        """
        version, name = self._files.version(path), encode(self._name)
        if is_for_tests(path) or name not in version.content:
            return
        if self._has_twin and not self._may_tell_from_twin(path, version.content):
            return
        is_alike = self._modules and version.syntax.modules == self._modules
        imports = {line for _, line in imports_of(version.reading.lines)} if is_alike else ()
        for number, line in enumerate(version.marked, 1):
            if name in as_written(line) and number not in imports:
                line = _without_messages(line) if is_source(path) else line
                words = re.findall(_PATH, re.sub(_ADDRESS, "", decode(as_written(line))))
                if any(self._is_path(word.rstrip("."), path) for word in words if "<" not in word):
                    yield number

    def _may_tell_from_twin(self, place: str, content: bytes) -> bool:
        """Only a file in or below its folder can mean it without naming that folder."""
        folder = posixpath.dirname(self.path)
        return place.startswith(folder) or encode(posixpath.basename(folder)) in content

    def _is_path(self, word: str, place: str) -> bool:
        """From the line's folder, from the root, or from a folder that some tool searches."""
        if posixpath.basename(word) != self._name or not re.search("[./]", word):
            return False
        paths, has_twin = self._project.paths, self._has_twin
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(place), word.lstrip("/")))
        is_rooted = word == f"/{self._name}"  # as a web page is, which no tool searches for
        word = word.lstrip("./") if word.startswith(("./", "../", "/")) else word
        if beside in paths or word in paths:
            return False
        if word.startswith("$"):  # a variable that holds a folder
            word = word.partition("/")[2]
        if self.path in (beside, word) and ("/" in self.path or not has_twin):
            return "/" in self.path or "." in self._name or beside == self.path
        return "." in self._name and not (has_twin or is_rooted) and self.path.endswith(f"/{word}")


def _without_messages(line: bytes) -> bytes:
    parts = line.split(MARK)
    parts[1::2] = [b"" if re.search(_SENTENCE, MARK + text) else text for text in parts[1::2]]
    return b"".join(parts)
