"""What a stretch of history did to each class, under whichever names it had."""

from collections import defaultdict
from typing import NamedTuple

from jitguard.classes.history import ClassHistory, Step
from jitguard.classes.revisions import Key


class Course(NamedTuple):
    old_names: list[Key]  # it began under the first of these that existed then, if under any
    steps: list[Step]  # oldest first


class _Name(NamedTuple):
    """Another class may have had it before, or may have taken it since."""

    key: Key
    given_by: int | None  # the position of the commit from which on it was this class's
    taken_by: int | None


def courses_of(classes: ClassHistory, commits: list[str], units: list[Key]) -> dict[Key, Course]:
    """For those of the units, by their names today, that these commits changed."""
    stretch = _Stretch(classes, commits)
    return {unit: course for unit in units if (course := stretch.course_of(unit)).steps}


class _Stretch:
    def __init__(self, classes: ClassHistory, commits: list[str]) -> None:
        self._classes, self._leads = classes, classes.leads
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

    def course_of(self, unit: Key) -> Course:
        names = self._names_of(unit)
        keys = {position: name.key for name in names for position in self._revisions(name)}
        steps = [
            self._classes.step(self._records[position].revisions[keys[position]], position)
            for position in sorted(keys, key=self._order.__getitem__)
        ]
        first = names[-1]
        if first.given_by is not None:  # it is new, under a name that another class gave up
            return Course([], steps)
        if any(self._is_new(first.key, position) for position in self._revisions(first)):
            return Course([first.key], steps)
        # A rename may be the backport of one from before the stretch.
        return Course([name.key for name in reversed(names)], steps)

    def _names_of(self, key: Key) -> list[_Name]:
        """From today's back to the first."""
        names: list[_Name] = []
        taken_by = None
        while True:
            renames = self._before(taken_by, self._given[key])
            births = self._before(taken_by, self._births_of_namesakes(key))
            given_by = max(renames + births, key=self._order.__getitem__, default=None)
            names.append(_Name(key, given_by, taken_by))
            if given_by is None or given_by in births:
                return names
            key, taken_by = self._records[given_by].origins[key], given_by

    def _births_of_namesakes(self, key: Key) -> list[int]:
        """Other new classes of this name may be the old one, deleted and restored."""
        births = [position for position in self._revised[key] if self._is_new(key, position)]
        return [position for position in births if self._before(position, self._given_up[key])]

    def _revisions(self, name: _Name) -> list[int]:
        """Also those on a branch beside the rename, as a backport gives a name twice."""
        revised = self._revised[name.key]
        too_early = [] if name.given_by is None else self._before(name.given_by, revised)
        return [
            position
            for position in revised
            if position not in too_early
            and not (name.taken_by is not None and self._leads(name.taken_by, position))
        ]

    def _is_new(self, key: Key, position: int) -> bool:
        return bool(self._records[position].revisions[key].edit.is_new)

    def _before(self, later: int | None, positions: list[int]) -> list[int]:
        """Those that are its ancestors. None stands for the stretch's end."""
        return [one for one in positions if one != later and self._leads(one, later)]
