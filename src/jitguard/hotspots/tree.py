"""The files of HEAD, and where a reader will find their functions on disk."""

from collections.abc import Sequence
from typing import NamedTuple

from jitguard.git.process import FILE_LIMIT
from jitguard.git.repository import Repository
from jitguard.git.tree import TreeFile
from jitguard.hotspots.manifests import is_manifest
from jitguard.hotspots.uncommitted import edited_content
from jitguard.source.file_version import version_of
from jitguard.source.headers import has_generated_header, is_overruled
from jitguard.source.kinds import kind_of
from jitguard.source.reader import ChangeReader


class PresentFile(NamedTuple):
    path: str
    blob: str  # in HEAD
    edited: bytes | None  # its content on disk, if that differs
    starts: dict[str, int]  # the line of each function on disk, by its name


def of_the_product(reader: ChangeReader, files: Sequence[TreeFile]) -> list[TreeFile]:
    """Those that scoring would read, as far as their paths tell, but no test, doc or manifest."""
    calls_test = reader.settings.calls_test
    files = [file for file in files if kind_of(file.path, calls_test(file.path)).is_product]
    files = [file for file in files if not is_manifest(file.path)]
    reasons = reader.why_left_out([file.path for file in files])
    return [file for file, reason in zip(files, reasons, strict=True) if not reason]


def written_by_hand(repository: Repository, files: Sequence[TreeFile]) -> dict[str, PresentFile]:
    """By path. One whose header says that a tool wrote it is left out."""
    table, found = repository.store.table("functions of files"), {}
    for file in files:
        key = f"{file.blob} {file.path}"
        if (stored := table.get(key)) is None:
            content = repository.blob(file.blob) if file.size <= FILE_LIMIT else b""
            stored = has_generated_header(content or b""), _starts_in(file.path, content or b"")
            if content is not None:
                table.put(key, stored)
        is_generated, starts = stored
        if not is_generated or is_overruled(repository, file.path):
            edited = edited_content(repository, file)
            starts = starts if edited is None else _starts_in(file.path, edited)
            found[file.path] = PresentFile(file.path, file.blob, edited, starts)
    return found


def _starts_in(path: str, content: bytes) -> dict[str, int]:
    """Of overloads, the longest one's."""
    functions = version_of(path, content).outline.functions
    by_length = sorted(functions, key=lambda function: function.end - function.start)
    return {function.qualified_name: function.start for function in by_length}
