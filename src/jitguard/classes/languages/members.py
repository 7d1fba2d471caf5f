"""Joins the members of a class."""

from itertools import chain
from zlib import crc32

from tree_sitter import Node

from jitguard.classes.facts import Class, Member

DEEPEST = 50
TOO_NESTED = f"nests classes more than {DEEPEST} deep"


def assemble(
    package: str, names: list[str], kind: str, node: Node, parents: list[str], members: list[Member]
) -> Class:
    """`names` are those of the classes around it, and then its own."""
    first, last = node.start_point[0] + 1, node.end_point[0] + 1
    lines, mentions, chains, statements, prints, _, fields, methods = zip(*members, strict=True)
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
