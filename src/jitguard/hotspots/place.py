"""The folder, file, function or lines that is asked about."""

import os
import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.pathspecs import from_root
from jitguard.git.process import FILE_LIMIT, is_binary
from jitguard.git.repository import Repository
from jitguard.git.tree import TreeFile
from jitguard.hotspots.uncommitted import edited_content, new_lines
from jitguard.source.file_version import FileVersion, version_of
from jitguard.source.outline import Outline, Symbol
from jitguard.wording import counted

_NUMBER = "[0-9]{1,18}"
_LINE = re.compile(rf"(-?{_NUMBER})(?::[0-9]+)?:?")  # as compilers write it
_LINES = re.compile(rf"({_NUMBER})-({_NUMBER})")
_MOST_NAMESAKES = 5


class AskedPlace(NamedTuple):
    path: str  # from the root, which is ""
    files: list[TreeFile]
    version: FileVersion | None = None  # of a file, as it is on disk; None for a folder
    span: range | None = None  # its lines, unless all are meant
    function: str | None = None
    is_new: bool = False  # none of `span` is committed yet


def find_place(
    repository: Repository, files: dict[str, TreeFile], named: str, part: str | None, start: Path
) -> AskedPlace:
    """`named` is a path from the folder `start`. `part` is a line, lines as A-B, or a function.

    Without `part`, the path may end in a colon and one.
    """
    path = from_root(repository.root, named, start)
    if path == ".":
        path = ""
    if path in files:
        return _in_file(repository, files[path], named, part)
    folder = f"{path}/" if path else ""
    if (inside := [file for file in files.values() if file.path.startswith(folder)]) or not path:
        if part is not None:
            what = f"line {part}" if _LINE.fullmatch(part) else f"'{part}'"
            raise JitguardError(f"'{named}' is a folder, which has no {what}: name a file")
        return AskedPlace(path, inside)
    if part is None and (colons := [at for at, sign in enumerate(named) if at and sign == ":"]):
        # A file's name may hold a colon, and so may a function's.
        is_file = (at for at in colons if from_root(repository.root, named[:at], start) in files)
        at = max(is_file, default=colons[0])
        return find_place(repository, files, named[:at], named[at + 1 :] or None, start)
    advice = _did_you_mean(repository.root, files, named, start)
    raise JitguardError(f"HEAD has no file or folder '{path}'{advice}")


def _did_you_mean(root: Path, files: Iterable[str], named: str, start: Path) -> str:
    """People type a file's name alone, or copy a path from the root while in another folder."""
    meant = [path for path in files if f"/{path}".endswith(f"/{named}")]
    if len(meant) != 1:
        return ""
    return f"; did you mean '{Path(os.path.relpath(root / meant[0], start)).as_posix()}'?"


def _in_file(repository: Repository, file: TreeFile, named: str, part: str | None) -> AskedPlace:
    if file.size > FILE_LIMIT:
        raise JitguardError(f"'{named}' is over the limit of {FILE_LIMIT >> 20} MiB")
    content = repository.blob(file.blob)
    if content is None:
        raise JitguardError(f"this clone lacks the content of '{named}'")
    if is_binary(content):
        raise JitguardError(f"'{named}' is binary, so it has no lines to trace")
    edited = edited_content(repository, file)
    version = version_of(file.path, content if edited is None else edited)
    if part is None:
        return AskedPlace(file.path, [file], version)
    span, function = _span_of(part, version, named)
    is_new = edited is not None and new_lines(repository, file, edited).issuperset(span)
    return AskedPlace(file.path, [file], version, span, function, is_new)


def _span_of(part: str, version: FileVersion, named: str) -> tuple[range, str | None]:
    """The lines, and the function's full name if it is one."""
    if not (numbers := _LINE.fullmatch(part) or _LINES.fullmatch(part)):
        symbol = _symbol(part, version.outline, named)
        return range(symbol.top, symbol.end + 1), symbol.qualified_name
    first, last, count = int(numbers[1]), int(numbers.groups()[-1]), len(version.lines)
    if first > last:
        raise JitguardError(f"the lines {part} end before they start: write {last}-{first}")
    for line in first, last:
        if not 1 <= line <= count:
            raise JitguardError(f"'{named}' has no line {line}: it has {counted(count, 'line')}")
    return range(first, last + 1), None


def _symbol(name: str, outline: Outline, named: str) -> Symbol:
    """A function, or else a type or a variable."""
    symbols = outline.named(name)
    symbols = [each for each in symbols if each in outline.functions] or symbols
    if not symbols:
        names = {n for each in outline.functions for n in (each.name, each.qualified_name)}
        alike = get_close_matches(name, sorted(names), 1)
        advice = f"did you mean '{alike[0]}'?" if alike else "name one, a line, or lines as 10-20"
        raise JitguardError(f"'{named}' has no function '{name}'; {advice}")
    if len(symbols) > 1:
        full_names = [each.qualified_name for each in symbols]
        ways = [
            full if full != name and full_names.count(full) == 1 else f"{each.top}-{each.end}"
            for each, full in zip(symbols[:_MOST_NAMESAKES], full_names, strict=False)
        ]
        choices = ", ".join(ways) + (", ..." if symbols[_MOST_NAMESAKES:] else "")
        times = f"{len(symbols)} times" if symbols[2:] else "twice"
        raise JitguardError(f"'{named}' defines '{name}' {times}: name one of {choices}")
    return symbols[0]
