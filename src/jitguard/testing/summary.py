"""What the ranking needs to know of one file. It depends on that file alone, and is stored."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

from jitguard.git.process import decode
from jitguard.source.file_version import FileVersion
from jitguard.source.heads import SymbolKind
from jitguard.source.imports import imports_of
from jitguard.source.lines import MARK
from jitguard.source.outline import Symbol
from jitguard.source.syntax import Grammar

_MENTION = re.compile(r"(\.|::|->)?([^\W\d]\w*+)(?=(\()?)")
_WORD = re.compile(r"[A-Z]?[a-z]{2,}+|[A-Z]{2,}(?![a-z])|\d{3}")
_ENDING = re.compile(r"(?<=...)(?:ing|e[sd]?|(?<!s)s)$")
_SKIPS = re.compile(r"(?:.*\.)?(?:skip|todo|Disabled|Ignore|ignore|xit|xtest|xdescribe|xcontext)")
_CLASS_HEAD = re.compile(r"\b(class|interface|trait) \w++(.*)")
_NO_BASE = re.compile(r"<.*?>|\[.*?\]|\w+ ?= ?[\w.]+|\w+\.|\b(?:extends|implements|with)\b")
_LONGEST_HEAD = 8  # lines
_IN_PRODUCT = {SymbolKind.TEST: SymbolKind.FUNCTION, SymbolKind.GROUP: SymbolKind.TYPE}

Numbers = tuple[int, ...]  # places in a summary's `symbols`


class Summary(NamedTuple):
    symbols: list[tuple[str, str, str, int, int, int, int]]  # as `Unit` has them
    tests: dict[int, tuple[str, ...]]  # the names of those that are not skipped
    bases: dict[int, tuple[str, ...]]  # what each class among the tests inherits from, by name
    idle: set[int]  # those classes that are abstract or skipped
    mentions: dict[str, Numbers]  # by name; with a dot in front where it is called or a member
    words: dict[str, Numbers]  # of the tests' code and strings
    title_words: dict[str, Numbers]  # of the tests' names, and of their groups'
    imports: list[tuple[Any, ...]]  # each an `Import`


def summary_of(version: FileVersion, may_hold_tests: bool) -> Summary:
    symbols = [symbol for symbol in version.outline.symbols if _stands_alone(symbol)]
    numbers = {symbol: number for number, symbol in enumerate(symbols)}
    rows, holders = [], {}
    for number, symbol in enumerate(symbols):
        parent = next((numbers[each] for each in symbol.nesting[-2::-1] if each in numbers), -1)
        span = symbol.top, symbol.start, symbol.end
        kind = kind_in(symbol, may_hold_tests)
        rows.append((kind, symbol.name, symbol.qualified_name, *span, parent))
        holders.update(dict.fromkeys(range(symbol.top, symbol.end + 1), number))
    own_lines = defaultdict(list)
    for line, text in enumerate(version.marked, 1):
        if line in holders:
            own_lines[holders[line]].append(text)

    tests, bases, idle = {}, {}, set()
    mentions, words, title_words = defaultdict(list), defaultdict(list), defaultdict(list)
    for number, symbol in enumerate(symbols):
        text = b"\n".join(own_lines[number])
        for name in _mentions(text, symbol):
            mentions[name].append(number)
        if may_hold_tests and (head := _class_head(symbol, version)):
            bases[number] = tuple(re.findall(r"\w+", _NO_BASE.sub(" ", head[2])))
            if head[1] != "class" or symbol.has_mark("abstract") or _is_skipped(symbol):
                idle.add(number)
        if may_hold_tests and symbol.kind is SymbolKind.TEST and not _is_skipped(symbol):
            tests[number] = tuple(each.name for each in symbol.nesting if _is_in_id(each))
            for word in words_in(decode(text)):
                words[word].append(number)
            for word in words_in(" ".join(tests[number])):
                title_words[word].append(number)
    imports = [tuple(each) for each, _ in imports_of(version.reading.lines)]
    indexes = _shared(mentions), _shared(words), _shared(title_words)
    return Summary(rows, tests, bases, idle, *indexes, imports)


def kind_in(symbol: Symbol, may_hold_tests: bool) -> str:
    """In the product, `test_connection` is a function like any other."""
    plain = {} if may_hold_tests else _IN_PRODUCT
    return plain.get(symbol.kind, symbol.kind).value


def _shared(index: dict[str, list[int]]) -> dict[str, Numbers]:
    """Equal values become one object, which the store then loads only once."""
    known: dict[Numbers, Numbers] = {}
    return {key: known.setdefault(tuple(each), tuple(each)) for key, each in index.items()}


def words_in(text: str) -> list[str]:
    """Each once, so that `maxRetries` and "max retry" come close."""
    return list(dict.fromkeys(map(_without_ending, _WORD.findall(text))))


@lru_cache(1 << 16)
def _without_ending(word: str) -> str:
    return _ENDING.sub("", word.lower().replace("ies", "y"))


def _mentions(text: bytes, symbol: Symbol) -> set[str]:
    code = decode(b" ".join(text.split(MARK)[::2])).replace(symbol.name or "\0", "", 1)
    return {f".{name}" if dot or call else name for dot, name, call in _MENTION.findall(code)}


def _stands_alone(symbol: Symbol) -> bool:
    """What is local counts as part of its function, unless it is a group of tests or in one."""
    if any(each.kind is SymbolKind.TEST for each in symbol.nesting[:-1]):
        return False
    in_group = symbol.parent is not None and symbol.parent.kind is SymbolKind.GROUP
    return not symbol.is_local or in_group or symbol.kind is SymbolKind.GROUP


def _is_in_id(symbol: Symbol) -> bool:
    return symbol.kind in (SymbolKind.GROUP, SymbolKind.TEST)


def _is_skipped(symbol: Symbol) -> bool:
    return any(_SKIPS.fullmatch(mark.name) for each in symbol.nesting for mark in each.marks)


def _class_head(symbol: Symbol, version: FileVersion) -> re.Match[str] | None:
    """Its keyword, and what follows its name."""
    if symbol.kind not in (SymbolKind.TYPE, SymbolKind.GROUP):
        return None
    lines = version.code[symbol.start - 1 : symbol.end][:_LONGEST_HEAD]
    opening = b":" if version.syntax.grammar is Grammar.PYTHON else b"{"
    return _CLASS_HEAD.search(decode(b" ".join(lines).partition(opening)[0]))
