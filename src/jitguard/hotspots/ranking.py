"""Files and functions by their fixes of the last two years, and which way those are going."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from jitguard.git.dates import YEAR
from jitguard.git.repository import Repository
from jitguard.hotspots.heirs import present_names
from jitguard.hotspots.result import Fix, Hotspot, Trend, newest_first
from jitguard.hotspots.timeline import FixesByFile, Mended, Timeline
from jitguard.hotspots.tree import PresentFile

WINDOW = 2 * YEAR  # docs/methods/accuracy.md says how this and the order were chosen
_SHORTEST_PAST = 0.25  # years before the last one, without which there is nothing to compare
_BEYOND_CHANCE = 2  # standard deviations


def rank(
    repository: Repository, timeline: Timeline, repaired: FixesByFile, files: Iterable[PresentFile]
) -> tuple[list[Hotspot], list[Hotspot]]:
    """These files, and their functions."""
    changes = timeline.changes(timeline.since(timeline.commits, WINDOW))
    spots = []
    for file in files:
        path = file.path
        age = (timeline.now - timeline.created(path)) / YEAR
        for name, line, fixes in _parts(repository, repaired[path], file):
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
    repository: Repository, fixes: dict[Fix, Mended], file: PresentFile
) -> Iterator[tuple[str | None, int, set[Fix]]]:
    """The name, line and fixes of the whole file, and of each fixed function that is left."""
    yield None, 1, set(fixes)
    by_function = defaultdict(set)
    for fix, mended in fixes.items():
        for name in present_names(repository, fix.commit, mended, file):
            by_function[name].add(fix)
    for name, own in sorted(by_function.items()):
        yield name, file.starts[name], own
