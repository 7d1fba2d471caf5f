"""The folder, file or line that is asked about."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.pathspecs import from_root
from jitguard.git.process import FILE_LIMIT
from jitguard.git.repository import Repository
from jitguard.hotspots.tree import TreeFile
from jitguard.hotspots.uncommitted import edited_content, is_binary, lines_of, numbers_in_head
from jitguard.wording import counted

_WITH_LINE = re.compile(r"(.+?):(-?[0-9]{1,18})(?::[0-9]+)?:?", re.DOTALL)  # as compilers write it


class PresentLine(NamedTuple):
    text: bytes
    number_in_head: int | None  # None if it is not committed yet


class AskedPlace(NamedTuple):
    path: str  # from the root, which is ""
    files: list[TreeFile]
    lines: list[PresentLine] | None = None  # of a file, as it is on disk; None for a folder
    line: int | None = None


def find_place(
    repository: Repository, files: dict[str, TreeFile], named: str, line: int | None, start: Path
) -> AskedPlace:
    """`named` is a path from the folder `start`, and may end in ":LINE"."""
    path = from_root(repository.root, named, start)
    if path == ".":
        path = ""
    folder = f"{path}/" if path else ""
    inside = [file for file in files.values() if file.path.startswith(folder)]
    if path in files:
        return _in_file(repository, files[path], named, line)
    if inside or not path:
        if line is not None:
            raise JitguardError(f"'{named}' is a folder, which has no line {line}: name a file")
        return AskedPlace(path, inside)
    if line is None and (parts := _WITH_LINE.fullmatch(named)):
        return find_place(repository, files, parts[1], int(parts[2]), start)
    file, colon, rest = path.rpartition(":")
    if line is None and colon and file in files:
        raise JitguardError(f"'{rest}' is not a line number: name one line, or the file alone")
    advice = _did_you_mean(repository.root, files, named, start)
    raise JitguardError(f"HEAD has no file or folder '{path}'{advice}")


def _did_you_mean(root: Path, files: Iterable[str], named: str, start: Path) -> str:
    """People type a file's name alone, or copy a path from the root while in another folder."""
    meant = [path for path in files if f"/{path}".endswith(f"/{named}")]
    if len(meant) != 1:
        return ""
    return f"; did you mean '{Path(os.path.relpath(root / meant[0], start)).as_posix()}'?"


def _in_file(repository: Repository, file: TreeFile, named: str, line: int | None) -> AskedPlace:
    if file.size > FILE_LIMIT:
        raise JitguardError(f"'{named}' is over the limit of {FILE_LIMIT >> 20} MiB")
    content = repository.blob(file.blob)
    if content is None:
        raise JitguardError(f"this clone lacks the content of '{named}'")
    if is_binary(content):
        raise JitguardError(f"'{named}' is binary, so it has no lines to trace")
    if (edited := edited_content(repository, file)) is None:
        lines = [PresentLine(text, number) for number, text in enumerate(lines_of(content), 1)]
    else:
        lines = list(map(PresentLine, lines_of(edited), numbers_in_head(repository, file, edited)))
    if line is not None and not 1 <= line <= len(lines):
        raise JitguardError(f"'{named}' has no line {line}: it has {counted(len(lines), 'line')}")
    return AskedPlace(file.path, [file], lines, line)
