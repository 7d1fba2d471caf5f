"""Why a test may fail on an edit: it reaches the place, shares its rare words, or came with it.

Each clue has a weight, and a test's weights add up. docs/methods/accuracy.md has the study.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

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
        with_tests = ((path, each) for path, each in code.summaries.items() if each.tests)
        self._files = [(summary, code.units(path).__getitem__) for path, summary in with_tests]
        self._having = cache(self._tests_having)

    def evidence(self, place: EditedPlace) -> Leads:
        if self._code.is_test(place.unit):
            classes = self._families.running(place.unit)
            tests = [place.unit] if classes is None else [_in(each, place.unit) for each in classes]
            return Leads({test: [TestClue(_EDITED, "is new or edited")] for test in tests}, True)
        if place.unit.kind == "test":  # it is gone or skipped, which fails no other
            return Leads({}, True)
        ways = ways_from(place.unit, self._code, self._families)
        reaching = [
            (test, _reaching(way)) for test, way in ways.items() if self._code.is_test(test)
        ]
        found = defaultdict(list)
        for test, clue in [*reaching, *self._came_with(place), *self._sharing_words(place, ways)]:
            found[test].append(clue)
        clues = {run: each for test, each in found.items() if (run := self._as_run(test, ways))}
        stem = set(words_in(stem_of(place.unit.path)))
        paths = {test.path for test in clues} if stem else ()
        namesakes = {path for path in paths if stem.issubset(words_in(stem_of(path)))}
        namesake = TestClue(_IN_NAMESAKE, f"is in a file named after {stem_of(place.unit.path)}")
        for test in (test for test in clues if test.path in namesakes):
            clues[test].append(namesake)
        return Leads(clues, bool(reaching))

    def _as_run(self, test: Unit, ways: dict[Unit, Way]) -> Unit | None:
        """Of the classes that run one test, that which is closest to the edit stands for all."""
        classes = self._families.running(test)
        if not classes:
            return test if classes is None else None
        return _in(max(classes, key=lambda each: ways[each].chance if each in ways else 0), test)

    def _came_with(self, place: EditedPlace) -> Iterator[tuple[Unit, TestClue]]:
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
        yield from found.items()

    def _sharing_words(
        self, place: EditedPlace, ways: dict[Unit, Way]
    ) -> Iterator[tuple[Unit, TestClue]]:
        """The test that shares the most has a weight of 1."""
        texts = [(_NAME, place.unit.name), (_OWNER, place.unit.owner)]
        texts += [(_LINES, decode(b" ".join(place.lines)))]
        texts += [(_AROUND, decode(b" ".join(place.around)))]
        close = (way for way in ways.values() if way.chance > _CLOSE_CALLER)
        callers = (way for way in close if way.units[-1].kind == "function")
        texts += [(_CALLER * way.chance, way.units[-1].name) for way in callers]
        weights = {word: weight for weight, text in sorted(texts) for word in words_in(text)}
        sums: dict[Unit, float] = defaultdict(float)
        for word, weight in weights.items():
            for tests in self._having(word):
                rarity = math.log((self.count - len(tests) + 0.5) / (len(tests) + 0.5))
                for test in tests if rarity > 0 else ():  # a word of most tests says nothing
                    sums[test] += weight * rarity
        text, most = f"shares words with {place.unit.qualified_name}", max(sums.values(), default=1)
        return ((test, TestClue(each / most, text)) for test, each in sums.items())

    def _tests_having(self, word: str) -> tuple[list[Unit], list[Unit]]:
        """In their code, and in their names."""
        in_code: list[Unit] = []
        in_name: list[Unit] = []
        for summary, unit_at in self._files:
            if word in summary.words:
                in_code += map(unit_at, summary.words[word])
            if word in summary.title_words:
                in_name += map(unit_at, summary.title_words[word])
        return in_code, in_name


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
    return TestClue(math.sqrt(way.chance), text if steps else direct + changed.qualified_name)
