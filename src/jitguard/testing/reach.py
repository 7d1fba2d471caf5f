"""Follows a changed symbol out to the tests: through its users, their users, and so on.

Each step makes it less likely that the test gets there, and the likeliest way is its reason.
"""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

from jitguard.testing.families import Families
from jitguard.testing.neighbourhood import Neighbourhood, Unit

_CALL = 0.6
_ROUND_TYPE = 0.15  # a test that uses a type may get to any of its methods, and so with a file
_BY_LANGUAGE = 0.6  # and more likely to one that nobody has to name, such as a constructor
_SET_UP = 0.5  # what a group does outside its tests may be for any of them
_FAINTEST = 0.002
_MOST_STEPS = 150


class Way(NamedTuple):
    chance: float
    units: tuple[Unit, ...]  # from the changed one on

    @property
    def weight(self) -> float:
        """As a clue."""
        return math.sqrt(self.chance)


def ways_from(start: Unit, code: Neighbourhood, families: Families) -> dict[Unit, Way]:
    ways = {start: Way(1.0, (start,))}
    waiting = [(-1.0, start)]
    for _ in range(_MOST_STEPS):
        if not waiting:
            break
        unit = heapq.heappop(waiting)[1]
        way = ways[unit]
        for user, chance in _steps(unit, code, families):
            chance *= way.chance
            if chance > (ways[user].chance if user in ways else _FAINTEST):
                ways[user] = Way(chance, (*way.units, user))
                if user.kind != "test":
                    heapq.heappush(waiting, (-chance, user))
    return ways


def _steps(unit: Unit, code: Neighbourhood, families: Families) -> Iterator[tuple[Unit, float]]:
    if unit.kind == "test":
        return
    if unit.kind in ("group", "type") and unit.number >= 0:
        inside = [each for each in code.members(unit) if each.kind in ("test", "group")]
        family = [*families.tests_in(unit), *families.heirs(unit)]
        yield from ((each, _SET_UP) for each in inside + family)
    if unit.kind == "group":
        return
    if unit.kind == "file":
        yield from ((each, _ROUND_TYPE) for each in code.units(unit.path) if each.parent < 0)
    is_special = unit.name.endswith("__") or unit.name == "constructor"
    users = {} if is_special else code.users(unit)
    yield from ((user, _CALL * sureness) for user, sureness in users.items())
    if not users and unit.parent < 0 and unit.kind in ("function", "file"):
        yield from ((each, _SET_UP * _BY_LANGUAGE) for each in code.set_up_by(unit.path))
    is_implied = not users or unit.name == unit.owner
    for holder in _holders(unit, code):
        yield holder, _BY_LANGUAGE if is_implied else _ROUND_TYPE


def _holders(unit: Unit, code: Neighbourhood) -> list[Unit]:
    """Go and C++ declare a method outside its type."""
    if unit.parent >= 0:
        return [code.units(unit.path)[unit.parent]]
    folder = unit.path.rpartition("/")[0]
    return [each for each in code.named(unit.owner) if each.path.rpartition("/")[0] == folder]
