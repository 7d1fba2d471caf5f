"""What a stretch of history did to each class, under whichever names it had."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jitguard.classes.history import ClassHistory, Step
from jitguard.classes.revisions import Key, Record


class Course(NamedTuple):
    first_name: Key
    steps: list[Step]  # oldest first


class _Name(NamedTuple):
    """Another class may have had it before, or may have taken it since."""

    key: Key
    given_by: int | None  # the position of the commit that renamed the class to it
    taken_by: int | None


def courses_of(classes: ClassHistory, commits: list[str], units: list[Key]) -> dict[Key, Course]:
    """For those of the units, by their names today, that these commits changed."""
    records = list(classes.newest_first(commits))[::-1]
    revised, renamed = defaultdict(list), defaultdict(list)
    for position, record in records:
        for key in record.revisions:
            revised[key].append((position, record))
        for key in record.origins:
            renamed[key].append((position, record))
    order = {position: number for number, (position, _) in enumerate(records)}
    courses = {}
    for unit in units:
        names = _names_of(unit, renamed, classes)
        steps = {
            order[position]: classes.step(record.revisions[name.key], position)
            for name in names
            for position, record in revised[name.key]
            if classes.leads(name.given_by, position)
            and not (name.taken_by is not None and classes.leads(name.taken_by, position))
        }
        if steps:
            courses[unit] = Course(names[-1].key, [steps[number] for number in sorted(steps)])
    return courses


def _names_of(
    key: Key, renamed: Mapping[Key, Sequence[tuple[int, Record]]], classes: ClassHistory
) -> list[_Name]:
    """From today's back to the first."""
    names: list[_Name] = []
    taken_by = None
    while renames := [
        (position, record)
        for position, record in renamed.get(key, ())
        if position != taken_by and classes.leads(position, taken_by)
    ]:
        position, record = renames[-1]
        names.append(_Name(key, position, taken_by))
        key, taken_by = record.origins[key], position
    return [*names, _Name(key, None, taken_by)]
