"""What a stretch of history did to each class, under whichever names it had."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from jitguard.classes.history import ClassHistory, Step
from jitguard.classes.revisions import Key


class ClassPast(NamedTuple):
    first_name: Key | None  # None if it is new, under a name that another class gave up
    steps: list[Step]  # oldest first


class _Name(NamedTuple):
    """Another class may have had it before, or may have taken it since."""

    key: Key
    given_by: int | None  # the position of the commit from which on it was this class's
    taken_by: int | None


def pasts_of(
    classes: ClassHistory, commits: list[str], units: list[Key], existed: Callable[[Key], bool]
) -> dict[Key, ClassPast]:
    """For those of the units, by their names today, that these commits changed.

    `existed` says whether a class had a name before them.
    """
    stretch = _Stretch(classes, commits, existed)
    return {unit: past for unit in units if (past := stretch.past_of(unit)).steps}


class _Stretch:
    def __init__(
        self, classes: ClassHistory, commits: list[str], existed: Callable[[Key], bool]
    ) -> None:
        self._classes, self._leads, self._existed = classes, classes.leads, existed
        self._records = dict(list(classes.newest_first(commits))[::-1])  # by position, oldest first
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

    def past_of(self, unit: Key) -> ClassPast:
        names = self._names_of(unit)
        keys = {position: name.key for name in names for position in self._revisions(name)}
        steps = [
            self._classes.step(self._records[position].revisions[keys[position]], position)
            for position in sorted(keys, key=self._order.__getitem__)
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
            is_born = any(self._is_new(origin, position) for position in self._revised[origin])
            is_known = is_born or self._given[origin] or self._existed(origin)
            return not is_known and self._existed(key)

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

    def _is_new(self, key: Key, position: int) -> bool:
        return bool(self._records[position].revisions[key].edit.is_new)

    def _before(self, later: int | None, positions: list[int]) -> list[int]:
        """Those that are its ancestors. None stands for the stretch's end."""
        return [one for one in positions if one != later and self._leads(one, later)]
