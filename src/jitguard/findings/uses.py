"""The lines that still use a removed definition, and not just something else of its name.

A use is stale if its import leads to files that had the name and have it no more. A method, and a
name that needs no import, is stale if nothing else defines it.
"""

import re
from collections.abc import Iterator

from jitguard.findings.definitions import GoneDefinition
from jitguard.findings.survivors import Survivors, may_refer
from jitguard.git.process import decode
from jitguard.source.detection import language_of
from jitguard.source.imports import Link
from jitguard.source.kinds import Kind, kind_of
from jitguard.source.modules import EVERYTHING

Mention = tuple[str, int]  # a path and a line


def may_use(path: str, gone: GoneDefinition) -> bool:
    if language_of(path) is language_of(gone.home):
        return path.startswith(gone.scope)
    return gone.naming.has_entry_points and kind_of(path) is Kind.SETTINGS


def uses_of(gone: GoneDefinition, files: Survivors) -> list[Mention]:
    paths = [path for path in files.holding(gone.name) if may_use(path, gone)]
    if gone.owner or gone.naming.is_global:
        paths = [path for path in paths if language_of(path) is language_of(gone.home)]
        return _uses_of_unique_name(gone, paths, files) or list(_on_its_class(gone, paths, files))
    lines = ((path, _use_in(path, gone, files)) for path in paths if may_refer(path))
    return [(path, line) for path, line in lines if line]


def _uses_of_unique_name(gone: GoneDefinition, paths: list[str], files: Survivors) -> list[Mention]:
    if any(gone.is_declared_in(files.version(path)) for path in paths):
        return []
    users = [gone.home] if gone.is_private else filter(may_refer, paths)
    use = gone.use_as_member if gone.owner else gone.bare_use
    lines = ((path, use(files.version(path), path == gone.home)) for path in users)
    uses = [(path, line) for path, line in lines if line]
    return [] if uses and any(gone.is_defined_in(files.version(path)) for path in paths) else uses


def _on_its_class(gone: GoneDefinition, paths: list[str], files: Survivors) -> Iterator[Mention]:
    """As in `Rates.find`, where an import shows which class is meant."""
    owner = decode(gone.owner)
    for path in filter(may_refer, paths if gone.has_one_home else []):
        if line := gone.use_through(owner, files.version(path)):
            links = files.links(path, files.project)
            meant = [each for each in links if each.alias == owner]
            meant = meant or [each for each in links if each.name == EVERYTHING]
            if any(gone.home in link.files for link in meant):
                yield path, line


def _use_in(path: str, gone: GoneDefinition, files: Survivors) -> int | None:
    version, name = files.version(path), decode(gone.name)
    if language_of(path) is not language_of(gone.home):
        return next(_entry_points(path, gone, files), None)
    links = files.links(path, files.with_gone_files)
    if path == gone.home and not gone.naming.has_packages:
        links = [*links, Link([path], EVERYTHING, "", 0)]
    for link in links:
        if link.name == name:
            line: int | None = link.line
        elif link.name == EVERYTHING:
            is_hidden = any(each.alias == name for each in links)
            line = None if is_hidden else gone.bare_use(version, path == gone.home)
            line = line if line and not gone.is_defined_in(version) else None
        else:
            line = gone.use_through(link.alias, version) if link.files and not link.name else None
        if line and _have_lost(link.files, gone, files):
            return line
    return None


def _have_lost(paths: list[str], gone: GoneDefinition, files: Survivors) -> bool:
    """Whether the name came from these files, or from those whose names they pass on, and went."""
    reached, name = list(paths), decode(gone.name)
    for path in reached:
        version = files.version(path)
        if gone.is_defined_in(version) or re.search(gone.naming.makes_names, version.content):
            return False
        for link in [] if gone.naming.has_packages else files.links(path, files.with_gone_files):
            if link.alias == name or (link.name == EVERYTHING and not link.files):
                return False  # if that import is stale, it is the line to mend
            if link.name == EVERYTHING:
                reached += [each for each in link.files if each not in reached]
    # A deleted module that is still imported is a finding of its own.
    is_told = gone.home not in files.project.paths and not gone.naming.has_packages
    return gone.home in reached and not is_told


def _entry_points(path: str, gone: GoneDefinition, files: Survivors) -> Iterator[int]:
    language = language_of(gone.home)
    assert language and language.modules
    for number, line in enumerate(files.version(path).code, 1):
        for module in re.findall(rb"(?<![\w.])(\w[\w.]*)[:.]%s\b" % re.escape(gone.name), line):
            homes = language.modules.files(decode(module), path, files.with_gone_files)
            if _have_lost(homes, gone, files):
                yield number
