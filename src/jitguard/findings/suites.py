"""One version of a file of tests: which of them run, and what each asserts."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from jitguard.git.process import decode
from jitguard.source.file_version import FileVersion
from jitguard.source.heads import SymbolKind
from jitguard.source.lines import indent_of
from jitguard.source.outline import Symbol

_STRING = r"\0[^\0]*+\0"
_LITERAL = (
    rf"\w*{_STRING}|(?<![\w\]]\[)-?\b\d[\w.]*+"  # an index is no value
    r"|\b(?i:true|false|none|nil|null|undefined)\b|(?<=assert)(?:True|False)"
)
_NEGATION = r"\bnot\b\.?|!|Not(?=[A-Z])"
_SENTENCE = r"\x01[^\x01]++\x01|\x03"  # three words or several lines, as `Lines.text` spells them
_TOKEN = r"\w+|[^\s,;()]"  # formatters change the others
_SAYS_NOTHING = r"(?i)\W*(?:\w+\.)?(?:assert\w*|expect)\W+true\b"


class Assertion(NamedTuple):
    first: int  # its lines
    last: int
    shape: str  # without its literals and layout
    values: tuple[str, ...]

    @property
    def words(self) -> set[int]:
        return set(map(hash, [*re.findall(r"\w+", self.shape), *filter(None, self.values)]))

    def expects_otherwise(self, other: "Assertion") -> bool:
        """Of one with the same shape. A sentence that is only worded anew expects the same."""
        pairs = (
            pair for pair in zip(self.values, other.values, strict=False) if len(set(pair)) > 1
        )
        return not all(re.search(_SENTENCE, value) for pair in pairs for value in pair)


class Suite:
    def __init__(self, version: FileVersion) -> None:
        self.version, self._switches = version, version.syntax.switches
        # Of two with one name, the first: a copy that is pasted below is not the fix's.
        tests = [test for test in version.outline.tests if test.has_own_name]
        self.tests = {test.names: test for test in reversed(tests)}
        self._copies = Counter(test.names for test in tests)

    def why_idle(self, test: Symbol) -> str | None:
        """What keeps it from running, as a verb."""
        switches, nesting = self._switches, test.nesting
        marks = [mark.text for symbol in nesting for mark in symbol.marks]
        heads = [decode(self.version.code[symbol.start - 1]).strip() for symbol in nesting]
        if any(re.match(switches.unseen_head, head) for head in heads):
            return "disables"
        if switches.can_shadow and self._copies[test.names] > 1:
            return "shadows"
        is_marked = any(re.match(switches.skip_mark, mark) for mark in marks)
        if is_marked or not self._skipped_scopes.isdisjoint([None, *nesting]):
            return "skips"
        if self._focused and self._focused.isdisjoint(nesting):
            return "focuses on another test, which skips"
        return None

    def code_of(self, test: Symbol) -> list[bytes]:
        """Below its name."""
        return self.version.code[test.start - (test.start == test.end) : test.end]

    def assertions(self, test: Symbol) -> list[Assertion]:
        found: list[Assertion] = []
        text = decode(b"\n".join(self.version.marked[test.start : test.end]))
        lines, number, done = text.split("\n"), 0, 0
        for start in re.finditer(rf"(?m)^[ \t]*+(?:{self._switches.assertion})", text):
            number, done = number + text.count("\n", done, start.start()), start.start()
            if found and found[-1].last > test.start + number:
                continue  # it lies inside the last one
            last = _end_of_statement(lines, number)
            statement = "\n".join(lines[number : last + 1]).replace("'", '"')
            holder = self.version.outline.function_at(test.start + number + 1)
            is_of_subtest = holder and holder is not test and holder.kind is SymbolKind.TEST
            if not is_of_subtest and not re.match(_SAYS_NOTHING, statement):
                first = test.start + number + 1
                found.append(Assertion(first, first + last - number, *_shape_and_values(statement)))
        return found

    def inputs(self, test: Symbol) -> set[str]:
        """The literals outside its assertions."""
        checks = {n for each in self.assertions(test) for n in range(each.first, each.last + 1)}
        lines = (
            self.version.marked[n - 1]
            for n in range(test.start + 1, test.end + 1)
            if n not in checks
        )
        return set(re.findall(_LITERAL, decode(b"\n".join(lines)).replace("'", '"')))

    @cached_property
    def _focused(self) -> set[Symbol]:
        return {
            symbol
            for symbol in self.version.outline.symbols
            if any(re.match(self._switches.focus_mark, mark.text) for mark in symbol.marks)
        }

    @cached_property
    def _skipped_scopes(self) -> set[Symbol | None]:
        """None stands for the file."""
        text, scopes = decode(self.version.reading.lines.text), set[Symbol | None]()
        pattern = rf"(?m)^(?P<indent>[ \t]*+)(?:{self._switches.skip_statement})"
        number, done = 1, 0
        for statement in re.finditer(pattern, text):
            number, done = number + text.count("\n", done, statement.start()), statement.start()
            scope = self.version.outline.symbol_at(number)
            if scope and scope.kind is SymbolKind.VARIABLE:
                scope = scope.parent
            if len(statement["indent"]) == self._indent_inside(scope):
                is_set_up = scope and re.fullmatch(self._switches.set_up, scope.name)
                scopes.add(scope.parent if scope and is_set_up else scope)
        return scopes

    def _indent_inside(self, scope: Symbol | None) -> int | None:
        """Of the statements that stand directly in it."""
        if scope is None:
            return 0
        head, *body = filter(bytes.strip, self.version.marked[scope.start - 1 : scope.end])
        indents = (indent_of(line) for line in body)
        return min((indent for indent in indents if indent > indent_of(head)), default=None)


@lru_cache(1024)  # an edited test keeps most of its assertions
def _shape_and_values(statement: str) -> tuple[str, tuple[str, ...]]:
    """Whether it is negated counts as one of its values."""
    plain, negations = re.subn(_NEGATION, "", re.sub(_LITERAL, "?", statement))
    values = (*re.findall(_LITERAL, statement), "not" * (negations % 2))
    return " ".join(re.findall(_TOKEN, re.sub("=+", "=", plain))), values


def _end_of_statement(lines: list[str], first: int) -> int:
    depth = 0
    for number in range(first, len(lines)):
        code = re.sub(_STRING, "", lines[number])
        depth += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
        if depth <= 0:
            return number
    return first
