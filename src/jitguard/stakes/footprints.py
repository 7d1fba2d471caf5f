"""Where the code that a fix wrote stands in a later version of a file.

Each passage of the fix is laid over the place that shares the most phrases with it. So no history
is walked, and no reformat, move or small edit since then hides the fix.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from jitguard.history.fix_code import FixedFile
from jitguard.source.file_version import FileVersion
from jitguard.source.passages import Passage, phrases_in_order, tokens_with_lines

_STILL_STANDS = 0.5  # the share of what a passage wrote that must be left
_ENOUGH_TO_TELL = 16  # phrases; in a shorter passage, half of them tell its place from any other
_DRIFT = 60  # tokens that later edits may have put inside a passage, beyond its own length
_COMMONPLACE = 50  # a phrase that a file holds more often says nothing of a place


class Footprint(NamedTuple):
    """One token that a fix wrote."""

    line: int
    token: int
    phrase: int  # the token between its neighbours


@lru_cache(2)  # the stakes and each hunk's reasons ask for the same
def ground_of(version: FileVersion) -> "Ground":
    return Ground(version)


class Ground:
    """A version of a file, in which fixes are looked for."""

    def __init__(self, version: FileVersion) -> None:
        tokens, lines = tokens_with_lines(version.reading.lines)
        self._phrases, self._tokens, self._lines = phrases_in_order(tokens), tokens[1:], lines[1:]
        self._places: dict[int, list[int]] = {}  # of each phrase
        for place, phrase in enumerate(self._phrases):
            self._places.setdefault(phrase, []).append(place)

    def footprints(self, files: Iterable[FixedFile]) -> list[Footprint]:
        """Of a fix's passages from any of its files, since code moves. In the file's order."""
        places = set(self._places_among(files, range(len(self._phrases))))
        return [
            Footprint(self._lines[n], self._tokens[n], self._phrases[n]) for n in sorted(places)
        ]

    def holds(self, files: Iterable[FixedFile], lines: range) -> bool:
        """Whether any of a fix's footprints is on these lines. It is quicker than finding all."""
        end = len(self._phrases) - 1  # the last is the edge's, which has no line
        first, stop = (bisect_left(self._lines, n, hi=end) for n in (lines.start, lines.stop))
        return next(self._places_among(files, range(first, stop)), None) is not None

    def _places_among(self, files: Iterable[FixedFile], wanted: range) -> Iterator[int]:
        for file in files:
            for passage, written in zip(file.passages, file.written, strict=True):
                yield from (n for n in self._places_of(passage, written, wanted) if n in wanted)

    def _places_of(self, passage: Passage, written: bytes, wanted: range) -> list[int]:
        phrases = phrases_in_order(passage.after)
        own = [n for n, phrase in enumerate(phrases) if written[n + 1] and phrase in passage.gained]
        needed = max(1, _STILL_STANDS * len(own))
        if sum(phrases[n] in self._places for n in own) < needed:
            return []
        if not any(place in wanted for n in own for place in self._places.get(phrases[n], ())):
            return []
        laid = dict(self._laid_over(phrases, own, wanted))
        standing = [laid[n] for n in own if n in laid]
        is_the_place = len(laid) >= min(_ENOUGH_TO_TELL, len(phrases) / 2)
        return standing if is_the_place and len(standing) >= needed else []

    def _laid_over(
        self, phrases: list[int], own: list[int], wanted: range
    ) -> Iterator[tuple[int, int]]:
        """Each phrase that is still there, by its number, with its place, if near those wanted."""
        telling = [self._places.get(phrase, []) for phrase in phrases]
        telling = [places if len(places) <= _COMMONPLACE else [] for places in telling]
        votes: dict[int, float] = defaultdict(float)  # for the place where the passage begins
        for number, places in enumerate(telling):
            for place in places:
                votes[place - number] += 1 / len(places)
        if not (starts := {place - number for number in own for place in telling[number]}):
            return
        start = max(sorted(starts), key=votes.__getitem__)
        slack = _DRIFT + len(phrases) // 2
        first, stop = max(0, start - slack), start + len(phrases) + slack
        if stop <= wanted.start or wanted.stop <= first:
            return
        nearby = self._phrases[first:stop]
        for number, place, size in SequenceMatcher(None, phrases, nearby).get_matching_blocks():
            for step in range(size):
                yield number + step, first + place + step
