"""A file's imports: which files they lead to, and its code without them.

project = Project(tree.blobs, tree.content)
[link.files for link in links_of(path, version.reading.lines, project)]
"""

import re
from functools import cache
from typing import NamedTuple

from jitguard.git.process import decode
from jitguard.source.lines import Lines
from jitguard.source.modules import EVERYTHING, Import, Modules, Project


class Link(NamedTuple):
    """An import, resolved as its language would."""

    files: list[str]  # several for a package of Go or Java; none for a library
    name: str  # what it takes from them: "" for the module itself, or EVERYTHING
    alias: str  # what the importing file calls that
    line: int


def imports_of(lines: Lines) -> list[tuple[Import, int]]:
    """Each with its line. They depend on the file alone."""
    if not lines.syntax.modules:
        return []
    text, found, done, line = "\n" + decode(lines.text), [], 0, 0
    for each in sorted(lines.syntax.modules.imports(text), key=lambda each: each.offset):
        line, done = line + text.count("\n", done, each.offset), each.offset
        found.append((each, line))
    return found


def links_of(path: str, lines: Lines, project: Project) -> list[Link]:
    """One for each of `imports_of`."""
    modules = lines.syntax.modules
    return [link_of(path, *each, modules, project) for each in imports_of(lines) if modules]


def link_of(path: str, each: Import, line: int, modules: Modules, project: Project) -> Link:
    inner = f"{each.module.removesuffix(modules.joint)}{modules.joint}{each.name}"
    may_be_module = modules.joint and each.name not in ("", EVERYTHING)
    if may_be_module and (files := modules.files(inner, path, project)):
        return Link(files, "", each.alias, line)
    return Link(modules.files(each.module, path, project), each.name, each.alias, line)


def without_imports(lines: Lines) -> Lines:
    """Their lines are left blank."""
    if not lines.text or not lines.syntax.imports:
        return lines
    text, count = _statement(lines.syntax.imports).subn(_blank, b"\n" + lines.text)
    return Lines(text[1:], lines.syntax) if count else lines


@cache
def _statement(imports: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"\n[ \t]*+(?:%s)[ \t]*+(?=\n)" % imports)


def _blank(statement: re.Match[bytes]) -> bytes:
    return b"\n" * statement[0].count(b"\n")
