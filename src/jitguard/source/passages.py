"""An edit and the code around it, as words and signs, so that no layout or comment counts.

Two passages are compared by their phrases: each run of three tokens. The phrases that an edit
gains include those which join it to its neighbours, so they hold both what it wrote and where.
"""

import re
import string
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, compress, count
from operator import ne
from typing import TypeVar

from jitguard.source.imports import without_imports
from jitguard.source.lines import Lines
from jitguard.store.bounded import remembered

T = TypeVar("T")

CONTEXT = 3  # lines on each side of an edit
# Shares of a passage. None is all, as a neighbouring line may have changed since it was written.
SOME, HALF, MOST = 0.25, 0.5, 0.75

# Formatters add and drop braces, round brackets, commas, semicolons and quotes.
_TOKEN = re.compile(rb"\d[\w.]*|[\w\x80-\xff]+|[-=]>|[=!<>]=+|&&|\|\||[^\s{}();,\\\"'`]")
_WORD, _LONG_WORD = 1, 2  # the lowest bits of a token
_LONG = 7  # letters; no common keyword has as many
_EDGE = (0, 0)  # stands before and after the code, so that its ends are in phrases too


def _blanking_all_but(kept: str) -> bytes:
    return bytes(byte if chr(byte) in kept else ord(" ") for byte in range(256))


_WORDS = _blanking_all_but(string.ascii_letters + string.digits + "_")
_OPERATORS = _blanking_all_but("-+*/%&|^<>=!~?")


@remembered
def token_of(text: bytes) -> int:
    """A checksum, so that the cache holds none of a repository's text."""
    token = zlib.crc32(text) & ~(_WORD | _LONG_WORD)
    if text[:1].isalpha() or text.startswith(b"_"):
        token |= _WORD if len(text) < _LONG else _WORD | _LONG_WORD
    return token


def is_word(token: int) -> bool:
    return bool(token & _WORD)


CHECKS = frozenset(
    map(token_of, b"if elif elsif unless && || and or assert except catch rescue guard".split())
)
_NO_NAMES = CHECKS.union(
    map(token_of, b"else return raise throw not is in None nil null NULL self this err".split())
)


def is_name(token: int) -> bool:
    return is_word(token) and token not in _NO_NAMES


def is_long_word(token: int) -> bool:
    return bool(token & _LONG_WORD)


def tokens_of(code: Lines) -> tuple[int, ...]:
    return (*_EDGE, *chain.from_iterable(tokens_by_line(code)), *_EDGE)


def tokens_with_lines(code: Lines) -> tuple[tuple[int, ...], list[int]]:
    """As `tokens_of`, with the number of each token's line. The edges are on line 0."""
    tokens, numbers = list(_EDGE), list(_EDGE)
    for number, line in enumerate(tokens_by_line(code), 1):
        tokens += line
        numbers += [number] * len(line)
    return (*tokens, *_EDGE), [*numbers, *_EDGE]


def tokens_by_line(code: Lines) -> list[tuple[int, ...]]:
    return list(map(_tokens_in_line, without_imports(code).written()))


@remembered
def _tokens_in_line(line: bytes) -> tuple[int, ...]:
    return tuple(map(token_of, _TOKEN.findall(line)))


def occurrences(part: Sequence[int], tokens: Sequence[int]) -> int:
    """How often these tokens stand in a row among the others. Edges do not count."""
    run, whole = (array("I", filter(None, each)).tobytes() for each in (part, tokens))
    return whole.count(run)


def words_and_operators(text: bytes) -> list[bytes]:
    """Tokens where their order does not count. A regular expression takes several times as long."""
    return text.translate(_WORDS).split() + text.translate(_OPERATORS).split()


def phrases_in(tokens: Sequence[int]) -> Counter[int]:
    return Counter(phrases_in_order(tokens))


def phrases_in_order(tokens: Sequence[int]) -> list[int]:
    """One around each token but the first and the last."""
    return list(map(hash, zip(tokens, tokens[1:], tokens[2:], strict=False)))


def more_often(first: Counter[T], second: Counter[T]) -> set[T]:
    """As `set(first - second)`, but quicker."""
    return {key for key, times in first.items() if times > second.get(key, 0)}


def share(part: set[int], among: Iterable[int]) -> float:
    """How much of `part` is among the others; none of nothing."""
    common = among.keys() & part if isinstance(among, dict) else part.intersection(among)
    return len(common) / len(part) if part else 0.0


class Passage:
    def __init__(self, before: tuple[int, ...], after: tuple[int, ...]) -> None:
        self.before, self.after = before, after

    @cached_property
    def phrases_before(self) -> Counter[int]:
        return phrases_in(self.before)

    @cached_property
    def phrases_after(self) -> Counter[int]:
        return phrases_in(self.after)

    @cached_property
    def gained(self) -> set[int]:
        return more_often(*reversed(self._edited_phrases))

    @cached_property
    def lost(self) -> set[int]:
        return more_often(*self._edited_phrases)

    @cached_property
    def surroundings(self) -> set[int]:
        return self.phrases_before.keys() & self.phrases_after.keys()

    @cached_property
    def put_in(self) -> set[int]:
        """Tokens, not phrases."""
        return more_often(*map(Counter, reversed(self._edited)))

    @cached_property
    def taken_out(self) -> set[int]:
        return more_often(*map(Counter, self._edited))

    @property
    def weight(self) -> int:
        return len(self.gained) + len(self.lost)

    @cached_property
    def _edited(self) -> list[tuple[int, ...]]:
        """Before and after, without what both begin and end with, but for a phrase's reach."""
        before, after = self.before, self.after
        start = _like_start(before, after)
        end = _like_start(before[start:][::-1], after[start:][::-1])
        return [side[max(0, start - 2) : len(side) - end + 2] for side in (before, after)]

    @cached_property
    def _edited_phrases(self) -> list[Counter[int]]:
        return list(map(phrases_in, self._edited))


def _like_start(first: Sequence[int], second: Sequence[int]) -> int:
    """How many tokens both begin with."""
    return next(compress(count(), map(ne, first, second)), min(len(first), len(second)))
