"""What one version of a file declares, in words that fit any language with classes.

A type is its name as written, without type arguments, and with "[]" for each dimension.
"""

from array import array
from collections.abc import Iterable, Sequence, Set
from functools import partial
from typing import Any, NamedTuple

# Modifiers, as written. ABSTRACT is any method without an implementation.
PUBLIC, PROTECTED, PRIVATE, STATIC, ABSTRACT, DEFAULT = (1 << bit for bit in range(6))
CONSTRUCTOR = 1 << 6
HELPER = 1 << 7  # an interface's static or private method, which no class inherits
MODULE = "<module>"  # the name of the unit that a file's own functions make up
TYPE_VARIABLE = "?"  # stands for one in a signature

# A chain such as `pool.idle[0].close(now)` is its steps between spaces: "pool idle [] close/1".
THIS, SUPER, ELEMENT = "this", "super", "[]"
OF_TYPE = "="  # "=Pool close/1" starts from a value that was declared as a Pool
CALLED_EARLIER = "|"  # the steps before it only tell the type of a variable


class UnreadableError(Exception):
    """Its text completes a sentence about a file: "it ..."."""


class Field(NamedTuple):
    name: str
    type: str
    modifiers: int


class Method(NamedTuple):
    callee: str  # "name/number of parameters"; "name/*" takes any number
    parameters: Sequence[str]  # the types that tell overloads apart, without their packages
    returns: str  # empty for nothing
    values: int  # that go in or come out
    modifiers: int
    complexity: int
    chains: str  # one on each line, as thousands of small strings are slow to load
    fingerprint: int  # of its code
    rough_fingerprint: int = 0  # of its statements' hashes, for `ClassLanguage.has_old_rules`


class Member(NamedTuple):
    """What a method, a field or a class's heading adds to its class."""

    lines: int
    mentions: Set[str] = frozenset()
    chains: Sequence[str] = ()
    statements: bytes = b""
    fingerprint: bytes = b""  # of its code, without comments and layout
    imports: Sequence[tuple[str, str]] = ()  # those inside it: each a short name and a full one
    fields: Sequence[Field] = ()
    methods: Sequence[Method] = ()


# Most members stand in a file's next version as they did in the last, and are then not read again.
Members = dict[tuple[bytes, str], Member]  # by a hash of their code, and their scope


class Class(NamedTuple):
    name: str  # in full
    outer: str  # the class around it, if any
    kind: str
    first_line: int
    last_line: int
    lines: int
    logical_lines: int  # with those of the classes inside it
    parents: Sequence[str]
    mentions: Set[str]  # the types that its own code names
    chains: Set[str]  # those outside its methods
    statements: bytes  # a hash of each of its own, without comments and layout: see `packed`
    fingerprint: int  # of its own code: it also tells apart what those hashes do not
    fields: Sequence[Field]
    methods: Sequence[Method]

    @property
    def complexity(self) -> int:
        return sum([method.complexity for method in self.methods])

    @property
    def is_unit(self) -> bool:
        """A module with no function of its own is there only to be looked into."""
        return self.kind != "module" or bool(self.methods)


# The short names that a file may declare, and those that it may extend. Too many do no harm.
Outline = tuple[Sequence[str], Sequence[str]]


class Source(NamedTuple):
    package: str  # with a final dot, unless empty
    imports: dict[str, str]  # full names, by the short name that they bring in
    wildcards: Sequence[str]  # packages and classes whose members are all brought in
    classes: Sequence[Class]
    members: Members  # stored apart, as only the next version needs them
    problem: str = ""  # why the file could not be read

    @classmethod
    def empty(cls, problem: str = "") -> "Source":
        return cls("", {}, [], [], {}, problem)

    def to_stored(self) -> tuple[Any, ...]:
        classes = list(map(_plain, self.classes))
        return self.package, self.imports, self.wildcards, classes, self.problem

    @classmethod
    def from_stored(cls, stored: tuple[Any, ...]) -> "Source":
        package, imports, wildcards, rows, problem = stored
        return cls(package, imports, wildcards, [Class(*_named(row)) for row in rows], {}, problem)


def members_to_stored(members: Members) -> dict[tuple[bytes, str], Any]:
    return {key: _plain(member) for key, member in members.items()}


def members_from_stored(stored: dict[tuple[bytes, str], Any]) -> Members:
    return {key: Member(*_named(row)) for key, row in stored.items()}


def _plain(facts: Class | Member) -> tuple[Any, ...]:
    """Both end in their fields and methods."""
    return *facts[:-2], [*map(tuple, facts.fields)], [*map(tuple, facts.methods)]


def _named(row: tuple[Any, ...]) -> tuple[Any, ...]:
    return *row[:-2], [*map(_field, row[-2])], [*map(_method, row[-1])]


# A hook restores thousands, and `_make` takes three times as long.
_field, _method = partial(tuple.__new__, Field), partial(tuple.__new__, Method)


def packed(hashes: Iterable[int]) -> bytes:
    """In this form, they are quick to join, compare and store."""
    return array("I", hashes).tobytes()


def unpacked(hashes: bytes) -> Sequence[int]:
    return array("I", hashes)


def short_name(name: str) -> str:
    return name.rpartition(".")[2]
