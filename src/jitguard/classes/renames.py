"""What a stretch of history did to each class, under whichever names it had.

Records tell most renames. None tells of one inside a merge, or of one while the file could not be
read: then a class vanishes, and another turns up that nobody wrote. Those are paired by their code.
"""

import posixpath
from collections import defaultdict
from typing import NamedTuple

from jitguard.classes.facts import Class, short_name
from jitguard.classes.history import ClassHistory, Step
from jitguard.classes.revisions import Key, by_statements


class ClassPast(NamedTuple):
    first_name: Key | None  # None if it is new, under a name that another class gave up
    steps: list[Step]  # oldest first


class _Name(NamedTuple):
    """Another class may have had it before, or may have taken it since."""

    key: Key
    given_by: int | None  # the position of the commit from which on it was this class's
    taken_by: int | None


class Stretch:
    """`commits` lead from where the recorder's snapshot stands to `end`, which has these blobs."""

    def __init__(
        self, classes: ClassHistory, commits: list[str], end: str, blobs: dict[str, str]
    ) -> None:
        self._classes, self._leads, self._end, self._blobs = classes, classes.leads, end, blobs
        self._snapshot = classes.recorder.snapshot
        self._records = dict(classes.oldest_first(commits))  # by position
        self._order = {position: number for number, position in enumerate(self._records)}
        self._revised = defaultdict[Key, list[int]](list)  # each holds positions, by name
        self._given = defaultdict[Key, list[int]](list)  # by a rename
        self._given_up = defaultdict[Key, list[int]](list)
        for position, record in self._records.items():
            for key in record.revisions:
                self._revised[key].append(position)
            for key, origin in record.origins.items():
                self._given[key].append(position)
                self._given_up[origin].append(position)

    def pasts_of(self, units: list[Key]) -> dict[Key, ClassPast]:
        """For those of the units, by their names at the end, that the stretch changed."""
        pasts = {unit: self._past_of(unit) for unit in units}
        vanished = self._vanished() if self._unexplained(pasts) else {}
        while vanished and (origins := _origins(self._unexplained(pasts), vanished)):
            for unit, origin in origins.items():
                del vanished[origin]
                first_name, steps = self._past_of(origin)
                pasts[unit] = ClassPast(first_name, steps + pasts[unit].steps)
        return {unit: past for unit, past in pasts.items() if past.steps}

    def _past_of(self, unit: Key) -> ClassPast:
        names = self._names_of(unit)
        keys = {position: name.key for name in names for position in self._revisions(name)}
        steps = [
            self._classes.step(self._records[position].revisions[keys[position]], position)
            for position in self._in_order(list(keys))
        ]
        return ClassPast(names[-1].key if names[-1].given_by is None else None, steps)

    def _names_of(self, key: Key) -> list[_Name]:
        """From today's back to the first."""
        names: list[_Name] = []
        taken_by = None
        while True:
            renames = self._before(taken_by, self._renames_to(key))
            births = self._before(taken_by, self._births_of_namesakes(key))
            given_by = max(renames + births, key=self._order.__getitem__, default=None)
            names.append(_Name(key, given_by, taken_by))
            if given_by is None or given_by in births:
                return names
            key, taken_by = self._records[given_by].origins[key], given_by

    def _renames_to(self, key: Key) -> list[int]:
        """Without the backports of a rename from before the stretch."""

        def is_backport(origin: Key) -> bool:
            return not self._is_known(origin) and self._snapshot.codebase.has(key)

        return [one for one in self._given[key] if not is_backport(self._records[one].origins[key])]

    def _births_of_namesakes(self, key: Key) -> list[int]:
        """Other new classes of this name may be the old one, deleted and restored."""
        births = [position for position in self._revised[key] if self._is_new(key, position)]
        return [position for position in births if self._before(position, self._given_up[key])]

    def _revisions(self, name: _Name) -> list[int]:
        starts = [name.given_by]
        if name.given_by is not None:  # a backport makes the same rename on another branch
            origin = self._records[name.given_by].origins.get(name.key)
            renames = self._given[name.key]
            starts += [one for one in renames if self._records[one].origins[name.key] == origin]
        return [
            position
            for position in self._revised[name.key]
            if any(self._leads(start, position) for start in starts)
            and not (name.taken_by is not None and self._leads(name.taken_by, position))
        ]

    def _unexplained(self, pasts: dict[Key, ClassPast]) -> dict[Key, Class]:
        """The units that were neither there at the start nor written since, as they turned up."""
        found = {}
        for unit, (key, _) in pasts.items():
            if key and not self._is_known(key):
                first = self._in_order(self._revised[key] + self._given_up[key])[:1]
                parents = [self._records[position].parent for position in first]
                if facts := self._facts(key, [*parents, *self._ids(first), self._end]):
                    found[unit] = facts
        return found

    def _vanished(self) -> dict[Key, Class]:
        """The classes that the end lacks though no commit renamed them, as they were last seen."""
        codebase, found = self._snapshot.codebase, {}
        paths = {path for path, _ in codebase.blobs.items() - self._blobs.items()}
        at_start = {(path, name) for path in paths for name in codebase.types_in(path)}
        for key in sorted(at_start.union(self._revised, self._given)):
            if not self._given_up[key] and not self._facts(key, [self._end]):
                last = self._in_order(self._revised[key] + self._given[key])[-1:]
                if facts := self._facts(key, [*self._ids(last), self._snapshot.commit]):
                    found[key] = facts
        return found

    def _facts(self, key: Key, commits: list[str | None]) -> Class | None:
        """The class in the first of these commits that has it."""
        path, name = key
        for commit in filter(None, commits):
            blob = self._blobs.get(path) if commit == self._end else f"{commit}:{path}"
            for facts in self._snapshot.versions.source(path, blob).classes if blob else ():
                if facts.name == name:
                    return facts
        return None

    def _is_known(self, key: Key) -> bool:
        """Whether a class of this name was there at the start, or a commit tells how it came."""
        is_born = any(self._is_new(key, position) for position in self._revised[key])
        return is_born or bool(self._given[key]) or self._snapshot.codebase.has(key)

    def _in_order(self, positions: list[int]) -> list[int]:
        return sorted(positions, key=self._order.__getitem__)

    def _ids(self, positions: list[int]) -> list[str]:
        return list(map(self._classes.history.index.commit_id, positions))

    def _is_new(self, key: Key, position: int) -> bool:
        return bool(self._records[position].revisions[key].edit.is_new)

    def _before(self, later: int | None, positions: list[int]) -> list[int]:
        """Those that are its ancestors. None stands for the stretch's end."""
        return [one for one in positions if one != later and self._leads(one, later)]


def _origins(arrived: dict[Key, Class], vanished: dict[Key, Class]) -> dict[Key, Key]:
    """By their statements, or else by their own names and those of their files."""
    origins = by_statements(vanished, arrived, {})
    namesakes = defaultdict(list)
    for key in vanished.keys() - origins.values():
        namesakes[_without_place(key)].append(key)
    for key in sorted(arrived.keys() - origins.keys()):
        if len(found := namesakes.pop(_without_place(key), [])) == 1:
            origins[key] = found[0]
    return origins


def _without_place(key: Key) -> tuple[str, str]:
    return posixpath.basename(key[0]), short_name(key[1])
