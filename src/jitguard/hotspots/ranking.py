"""Files and functions by their fixes of the last two years, and which way those are going."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from jitguard.git.dates import YEAR
from jitguard.hotspots.result import Fix, Hotspot, Trend, newest_first
from jitguard.hotspots.timeline import FixesByFile, Timeline
from jitguard.hotspots.tree import Starts

WINDOW = 2 * YEAR  # docs/methods/accuracy.md says how this and the order were chosen
_SHORTEST_PAST = 0.25  # years before the last one, without which there is nothing to compare
_BEYOND_CHANCE = 2  # standard deviations


def rank(
    timeline: Timeline, repaired: FixesByFile, functions: dict[str, Starts]
) -> tuple[list[Hotspot], list[Hotspot]]:
    """These files, and their functions."""
    changes = timeline.changes(timeline.since(timeline.commits, WINDOW))
    spots = []
    for path, starts in functions.items():
        age = (timeline.now - timeline.created(path)) / YEAR
        for name, line, fixes in _parts(repaired[path], starts):
            recent = sum(timeline.now - fix.time < YEAR for fix in fixes)
            trend = trend_of(recent, len(fixes), age)
            commits = len(changes[path])
            spots.append(Hotspot(path, name, line, newest_first(fixes), recent, trend, commits))
    spots.sort(key=lambda spot: (-len(spot.fixes), -spot.changes, spot.path, spot.line))
    return [spot for spot in spots if not spot.function], [spot for spot in spots if spot.function]


def trend_of(last_year: int, total: int, age: float) -> Trend:
    """Whether the last year has more or fewer of the fixes than an even rate would give it."""
    if age < 1 + _SHORTEST_PAST:
        return "new"
    share = 1 / min(age, WINDOW / YEAR)
    excess = last_year - total * share
    if abs(excess) < _BEYOND_CHANCE * math.sqrt(total * share * (1 - share)):
        return "steady"
    return "rising" if excess > 0 else "falling"


def _parts(
    fixes: dict[Fix, list[str]], starts: Starts
) -> Iterator[tuple[str | None, int, set[Fix]]]:
    """The name, line and fixes of the whole file, and of each fixed function that is left."""
    yield None, 1, set(fixes)
    types = {name.rpartition(".")[0] for name in starts}
    by_function = defaultdict(set)
    for fix, names in fixes.items():
        for name in names:
            present = name if name.rpartition(".")[0] in types else _heir_of(name, starts)
            if present in starts:
                by_function[present].add(fix)
    for name, own in sorted(by_function.items()):
        yield name, starts[name], own


def _heir_of(method: str, present: Iterable[str]) -> str:
    """Its type is gone. If just one method has its name, that type was renamed."""
    _, dot, name = method.rpartition(".")
    heirs = [each for each in present if dot and each.endswith(f".{name}")]
    return heirs[0] if len(heirs) == 1 else method
