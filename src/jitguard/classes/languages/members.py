"""A class is read member by member, as most stand in a new version as they did in the last."""

from collections.abc import Sequence, Set
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from tree_sitter import Node

from jitguard.classes.facts import Class, Field, Method

DEEPEST = 50
TOO_NESTED = f"nests classes more than {DEEPEST} deep"


class Member(NamedTuple):
    """What a method, a field or a class's heading adds to its class."""

    lines: int
    mentions: Set[str] = frozenset()
    chains: Sequence[str] = ()
    statements: bytes = b""
    fingerprint: bytes = b""  # of its code, without comments and layout
    fields: Sequence[Field] = ()
    methods: Sequence[Method] = ()
    imports: Sequence[tuple[str, str]] = ()  # those inside it: each a short name and a full one


def assemble(
    package: str, names: list[str], kind: str, node: Node, parents: list[str], members: list[Member]
) -> Class:
    """`names` are those of the classes around it, and then its own."""
    first, last = node.start_point[0] + 1, node.end_point[0] + 1
    lines, mentions, chains, statements, prints, fields, methods, _ = zip(*members, strict=True)
    return Class(
        name=package + ".".join(names),
        outer=package + ".".join(names[:-1]) if names[1:] else "",
        kind=kind,
        first_line=first,
        last_line=last,
        lines=last - first + 1,
        logical_lines=sum(lines),
        parents=parents,
        fields=list(chain.from_iterable(fields)),
        methods=list(chain.from_iterable(methods)),
        mentions=set().union(*mentions),
        chains=set().union(*filter(None, chains)),
        statements=b"".join(statements),
        fingerprint=crc32(b"".join(prints)),
    )


def moved_to(node: Node, classes: list[Class]) -> list[Class]:
    """A class and those inside it, with the line numbers of the place where it stands now."""
    shift = node.start_point[0] + 1 - classes[0].first_line
    return [
        one._replace(first_line=one.first_line + shift, last_line=one.last_line + shift)
        for one in classes
    ]
