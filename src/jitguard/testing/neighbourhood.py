"""The files around a change, and which of their symbols use which.

A use is a name in the code. Where several symbols have that name, the user's own file, its imports
and the other names in it say which one is meant, and how surely.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from jitguard.budget import Track
from jitguard.git.repository import Repository
from jitguard.git.tree import Tree
from jitguard.history.fix_code import may_hold_tests
from jitguard.settings import Settings
from jitguard.source.detection import syntax_of
from jitguard.source.file_version import version_of
from jitguard.source.imports import link_of
from jitguard.source.kinds import Kind, is_source, kind_of, why_left_out
from jitguard.source.languages import CODE_EXTENSIONS
from jitguard.source.modules import EVERYTHING, Import, Project
from jitguard.source.paths import stem_of
from jitguard.testing.summary import Numbers, Summary, summary_of

_MOST_FILES = 200  # of tests, and as many of the product; a larger repository is read in part
_LARGEST_FILE = 1 << 20

# How surely a name means a symbol, before its namesakes take their share.
_IN_SIGHT, _OWNER_IN_SIGHT, _ELSEWHERE, _IN_OTHER_TESTS = 1.0, 0.5, 0.1, 0.01
_OTHERS = 0.05  # the claim of libraries and local variables on any name


class Unit(NamedTuple):
    """A symbol, together with all that is local to it."""

    path: str
    number: int  # in its file's summary; -1 for what is in none
    kind: str
    name: str
    qualified_name: str
    top: int = 0
    start: int = 0
    end: int = 0
    parent: int = -1

    @property
    def owner(self) -> str:
        """The name of its type, if it has one."""
        return self.qualified_name.removesuffix(self.name).rstrip(".:").rpartition(".")[2]


def nearest_files(
    tree: Tree, settings: Settings, changed: Iterable[str], partners: Counter[str]
) -> tuple[list[str], bool]:
    """The files to read, and whether they are all. `partners` changed with these in the past."""
    changed = set(changed)
    folders = {name for path in changed for name in path.split("/")[:-1]}
    stems = {stem_of(path).lower() for path in changed}

    @cache
    def distance(folder: str) -> float:
        own = set(folder.split("/"))
        return -len(own & folders) / len(own | folders)

    def order(path: str) -> tuple[bool, bool, int, float]:
        folder, _, name = path.rpartition("/")
        is_namesake = any(map(name.lower().__contains__, stems))
        return path not in changed, not is_namesake, -partners[path], distance(folder)

    kept: dict[bool, list[str]] = {True: [], False: []}
    code = (path for path in tree.blobs if path.rpartition(".")[2] in CODE_EXTENSIONS)
    for path in sorted(code, key=order):
        is_test = settings.calls_test(path)
        alike = kept[may_hold_tests(path, is_test)]
        is_wanted = len(alike) <= _MOST_FILES and tree.blobs[path]
        if is_wanted and is_source(path, is_test) and not why_left_out(path):
            alike.append(path)
            if min(map(len, kept.values())) > _MOST_FILES:
                break
    is_all = max(map(len, kept.values())) <= _MOST_FILES
    return kept[True][:_MOST_FILES] + kept[False][:_MOST_FILES], is_all


class _LastRead(dict[str, Summary]):
    """The summaries of the last call, by blob and path. An agent asks for the same again."""


def summaries_of(
    repository: Repository, settings: Settings, blobs: Mapping[str, str], track: Track
) -> dict[str, Summary]:
    """By path. A file that the clone lacks has none."""
    table = repository.store.table("summaries for tests", settings.tests)
    keys = {path: f"{blob} {path}" for path, blob in blobs.items()}
    last = repository.last_values.get(_LastRead, settings.tests) or _LastRead()
    known = _LastRead({key: last[key] for key in keys.values() if key in last})
    stored = table.get_many(key for key in keys.values() if key not in known)
    known.update((key, Summary(*values)) for key, values in stored.items())
    unread = [path for path, key in keys.items() if key not in known]
    contents = repository.objects([blobs[path] for path in unread])
    for path, content in track(zip(unread, contents, strict=True), "Reading tests", len(unread)):
        if content is not None and len(content) <= _LARGEST_FILE:
            has_tests = may_hold_tests(path, settings.calls_test(path))
            known[keys[path]] = summary_of(version_of(path, content), has_tests)
            table.put(keys[path], tuple(known[keys[path]]))
    repository.last_values.put(known, settings.tests)
    return {path: known[key] for path, key in keys.items() if key in known}


class Neighbourhood:
    def __init__(self, summaries: dict[str, Summary], tree: Tree) -> None:
        self.summaries, self._project = summaries, Project(tree.blobs, tree.content)
        self._namesakes: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for path, summary in summaries.items():
            for number, (kind, name, *_) in enumerate(summary.symbols):
                if kind != "test":
                    self._namesakes[name].append((path, number))
        self._mentions = {path: summary.mentions for path, summary in summaries.items()}
        self.units, self.users = cache(self._units), cache(self._users)
        self._homes, self._claimed = cache(self._homes_of), cache(self._all_claims)
        self.imported, self._by_parent = cache(self._files_imported), cache(self._units_by_parent)

    def named(self, name: str) -> list[Unit]:
        return [self.units(path)[number] for path, number in self._namesakes.get(name, ())]

    def members(self, holder: Unit) -> list[Unit]:
        return self._by_parent(holder.path).get(holder.number, []) if holder.number >= 0 else []

    def set_up_by(self, path: str) -> Iterator[Unit]:
        """The outermost tests and groups for which a runner calls the file's code unasked."""
        homes = self.summaries if kind_of(path) is Kind.TEST else ()
        for home in (each for each in homes if each == path or _shares_fixtures(path, each)):
            outermost = (unit for unit in self.units(home) if unit.parent < 0)
            yield from (unit for unit in outermost if unit.kind == "group" or self.is_test(unit))

    def names_of(self, unit: Unit) -> tuple[str, ...]:
        """As `Symbol.names`, from which a runner makes a test's id."""
        if unit.number in self.summaries[unit.path].tests:
            return self.summaries[unit.path].tests[unit.number]
        outer = self.names_of(self.units(unit.path)[unit.parent]) if unit.parent >= 0 else ()
        return (*outer, unit.name)

    def is_test(self, unit: Unit) -> bool:
        return unit.number >= 0 and unit.number in self.summaries[unit.path].tests

    def _units(self, path: str) -> list[Unit]:
        rows = self.summaries[path].symbols if path in self.summaries else []
        return [Unit(path, number, *row) for number, row in enumerate(rows)]

    def _units_by_parent(self, path: str) -> dict[int, list[Unit]]:
        found = defaultdict(list)
        for unit in self.units(path):
            found[unit.parent].append(unit)
        return found

    def _users(self, unit: Unit) -> dict[Unit, float]:
        """Each with how sure it is that its mention means this one."""
        owner = unit.owner
        is_gone = (unit.path, owner) not in self._homes(unit.name)
        found: dict[Unit, float] = {}
        for path, numbers in self._mentioning(unit):
            claim = self._claim(unit.name, unit.path, owner, path)
            share = claim / (self._claimed(unit.name, path) + (claim if is_gone else 0))
            naming_owner, units = self._numbers(owner, path), self.units(path)
            found |= {units[each]: 1.0 if each in naming_owner else share for each in numbers}
        return found

    def _homes_of(self, name: str) -> set[tuple[str, str]]:
        """The file and the owner of each symbol with that name."""
        return {(each.path, each.owner) for each in self.named(name)}

    def _all_claims(self, name: str, user: str) -> float:
        return _OTHERS + math.fsum(self._claim(name, *home, user) for home in self._homes(name))

    def _mentioning(self, unit: Unit) -> Iterator[tuple[str, Numbers]]:
        """A member is called or follows a dot, so a variable of its name is not taken for it."""
        is_member = bool(unit.owner) and unit.kind == "function"
        member, bare = f".{unit.name}", "" if is_member else unit.name
        for path, mentions in self._mentions.items():
            if member in mentions or (bare and bare in mentions):
                yield path, mentions.get(member, ()) + mentions.get(bare, ())

    def _numbers(self, name: str, path: str) -> set[int]:
        mentions = self._mentions[path]
        return {*mentions.get(name, ()), *mentions.get(f".{name}", ())}

    def _claim(self, name: str, home: str, owner: str, user: str) -> float:
        """How likely a name in the file `user` is to mean the symbol in the file `home`."""
        mentions = self._mentions[user]
        if home == user:
            return _IN_SIGHT
        if owner and (owner in mentions or f".{owner}" in mentions):
            return _OWNER_IN_SIGHT
        if not owner and (home in self.imported(user, name) or _shares_fixtures(home, user)):
            return _IN_SIGHT
        return (
            _IN_OTHER_TESTS if home in self.summaries and self.summaries[home].tests else _ELSEWHERE
        )

    def _files_imported(self, path: str, name: str) -> set[str]:
        """Those from which the file may have the name."""
        modules, wanted = syntax_of(path).modules, (name, "", EVERYTHING)
        imports = (Import._make(each) for each in self.summaries[path].imports if each[1] in wanted)
        links = (link_of(path, each, 0, modules, self._project) for each in imports if modules)
        return {file for link in links for file in link.files}


def _shares_fixtures(path: str, user: str) -> bool:
    return path.endswith("conftest.py") and user.startswith(path.removesuffix("conftest.py"))
