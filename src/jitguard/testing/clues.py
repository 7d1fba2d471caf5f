"""Why a test may fail on an edit: it reaches the place, shares its rare words, or came with it.

Each clue has a weight, and a test's weights add up. docs/methods/accuracy.md has the study.
"""

import heapq
import math
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from jitguard.git.process import decode
from jitguard.source.paths import stem_of
from jitguard.testing.companions import Companions
from jitguard.testing.families import Families
from jitguard.testing.neighbourhood import Neighbourhood, Unit
from jitguard.testing.places import EditedPlace
from jitguard.testing.reach import Way, ways_from
from jitguard.testing.summary import words_in
from jitguard.wording import short_id

_EDITED = 2.0
_IN_NAMESAKE = 0.3
_ROUNDING = 1e-9
_CAME_WITH_LINES, _CAME_WITH_NEARBY_LINES = 0.5, 0.25
# A word counts by where it stands: in the function's name, its type's, the edit, or near that.
_NAME, _OWNER, _LINES, _AROUND, _CALLER = 1.0, 0.5, 0.7, 0.4, 0.5
_CLOSE_CALLER = 0.2  # the chance of a way, from which on its function's name counts


class TestClue(NamedTuple):
    weight: float
    text: str  # reads on from the test's name


class Leads(NamedTuple):
    clues: dict[Unit, list[TestClue]]  # by test
    is_reached: bool


class Detective:
    def __init__(self, code: Neighbourhood, companions: Companions) -> None:
        self._code, self._companions = code, companions
        self._families = Families(code)
        self._by_names: dict[tuple[str, ...], list[tuple[str, int]]] = defaultdict(list)
        for path, summary in code.summaries.items():
            for number, names in summary.tests.items():
                self._by_names[names].append((path, number))
        self.count = sum(map(len, self._by_names.values()))
        self._units: list[Unit] = []  # of all files with tests, as arrays of weights have them
        self._starts: dict[str, int] = {}  # of each file's, in that list
        for path in (path for path, summary in code.summaries.items() if summary.tests):
            self._starts[path] = len(self._units)
            self._units += code.units(path)
        self._having = cache(self._tests_having)

    def evidence(self, place: EditedPlace, top: int) -> Leads:
        """For at least the `top` tests whose clues weigh most."""
        if self._code.is_test(place.unit):
            classes = self._families.running(place.unit)
            tests = [place.unit] if classes is None else [_in(each, place.unit) for each in classes]
            return Leads({test: [TestClue(_EDITED, "is new or edited")] for test in tests}, True)
        if place.unit.kind == "test":  # it is gone or skipped, which fails no other
            return Leads({}, True)
        ways = ways_from(place.unit, self._code, self._families)
        reaching = {test: way for test, way in ways.items() if self._code.is_test(test)}
        came_with, shared = self._came_with(place), self._sharing_words(place, ways)
        weights = shared.copy()
        for test, way in reaching.items():
            weights[self._starts[test.path] + test.number] += way.weight
        for test, clue in came_with.items():
            weights[self._starts[test.path] + test.number] += clue.weight

        # Thousands of tests share some word, so only those that can be among the best get clues.
        found: dict[Unit, list[TestClue]] = {}
        best = [0.0] * min(top, self.count)  # a heap
        for position in np.argsort(-weights)[: np.count_nonzero(weights)].tolist():
            if weights[position] + _IN_NAMESAKE + _ROUNDING < best[0]:
                break
            test = self._units[position]
            if run := self._as_run(test, ways):
                clues = [
                    _reaching(reaching[test]) if test in reaching else None,
                    came_with.get(test),
                    _sharing(place, float(shared[position])),
                    _namesake(place, run),
                ]
                found[run] = [clue for clue in clues if clue]
                heapq.heappushpop(best, sum(clue.weight for clue in found[run]))
        return Leads(found, bool(reaching))

    def _as_run(self, test: Unit, ways: dict[Unit, Way]) -> Unit | None:
        """Of the classes that run one test, that which is closest to the edit stands for all."""
        classes = self._families.running(test)
        if not classes:
            return test if classes is None else None
        return _in(max(classes, key=lambda each: ways[each].chance if each in ways else 0), test)

    def _came_with(self, place: EditedPlace) -> dict[Unit, TestClue]:
        found: dict[Unit, TestClue] = {}
        for lines, weight, where in (
            (place.lines, _CAME_WITH_LINES, "an edited line"),
            (place.around, _CAME_WITH_NEARBY_LINES, "a line near the edit"),
        ):
            for commit, tests in self._companions.tests_of(place.unit.path, lines):
                for path, number in (each for n in tests for each in self._by_names.get(n, ())):
                    share = weight / math.sqrt(len(tests))
                    clue = TestClue(share, f"came with {where}, in {short_id(commit)}")
                    test = self._code.units(path)[number]
                    found[test] = max(clue, found.get(test, clue))
        return found

    def _sharing_words(self, place: EditedPlace, ways: dict[Unit, Way]) -> np.ndarray:
        """The test that shares the most has a weight of 1."""
        texts = [(_NAME, place.unit.name), (_OWNER, place.unit.owner)]
        texts += [(_LINES, decode(b" ".join(place.lines)))]
        texts += [(_AROUND, decode(b" ".join(place.around)))]
        close = (way for way in ways.values() if way.chance > _CLOSE_CALLER)
        callers = (way for way in close if way.units[-1].kind == "function")
        texts += [(_CALLER * way.chance, way.units[-1].name) for way in callers]
        weights = {word: weight for weight, text in sorted(texts) for word in words_in(text)}
        sums = np.zeros(len(self._units))
        for word, weight in weights.items():
            for tests in self._having(word):
                rarity = math.log((self.count - len(tests) + 0.5) / (len(tests) + 0.5))
                sums[tests] += weight * max(0, rarity)  # a word of most tests says nothing
        return sums / (sums.max() or 1)

    def _tests_having(self, word: str) -> tuple[list[int], list[int]]:
        """Their positions, for those that have it in their code and in their names."""
        in_code: list[int] = []
        in_name: list[int] = []
        for path, start in self._starts.items():
            summary = self._code.summaries[path]
            if word in summary.words:
                in_code += map(start.__add__, summary.words[word])
            if word in summary.title_words:
                in_name += map(start.__add__, summary.title_words[word])
        return in_code, in_name


def _sharing(place: EditedPlace, weight: float) -> TestClue | None:
    return TestClue(weight, f"shares words with {place.unit.qualified_name}") if weight else None


def _namesake(place: EditedPlace, test: Unit) -> TestClue | None:
    stem = stem_of(place.unit.path)
    if (words := set(words_in(stem))) and words.issubset(words_in(stem_of(test.path))):
        return TestClue(_IN_NAMESAKE, f"is in a file named after {stem}")
    return None


def _in(holder: Unit, test: Unit) -> Unit:
    """An inherited test stands at the head of its heir."""
    if (holder.path, holder.number) == (test.path, test.parent):
        return test
    return holder._replace(number=-1, kind=test.kind, name=test.name, parent=holder.number)


def _reaching(way: Way) -> TestClue:
    changed, *between, _ = way.units
    steps = [unit.qualified_name for unit in reversed(between) if unit.kind != "group"]
    text = f"may reach {changed.qualified_name} through {', then '.join(steps)}"
    direct = f"{'is set up with' if between or changed.kind == 'group' else 'uses'} "
    return TestClue(way.weight, text if steps else direct + changed.qualified_name)
