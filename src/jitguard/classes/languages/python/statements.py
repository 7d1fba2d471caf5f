"""Python code as its statements, in a form that comments and formatters leave alone."""

import re
from collections.abc import Iterator
from zlib import crc32

from tree_sitter import Node

from jitguard.classes.languages.parsing import parts

_LITERAL_OR_COMMENT = re.compile(
    rb'("""(?:[^\\"]++|\\.?|"(?!""))*+(?:"""|\Z)|"(?:[^\\"\n]++|\\.?)*+"?'
    rb"|'''(?:[^\\']++|\\.?|'(?!''))*+(?:'''|\Z)|'(?:[^\\'\n]++|\\.?)*+'?)|#[^\n]*",
    re.DOTALL,
)
_LAST_COMMA = re.compile(rb",(?=[])}])")
_WITH_CODE = (b"f", b"fr", b"t", b"tr")  # the prefixes of such strings
_LAYOUT = b" \t\r\n\f\\"
_COMPOUND = frozenset(
    """if_statement for_statement while_statement try_statement with_statement match_statement
    function_definition class_definition decorated_definition elif_clause else_clause except_clause
    finally_clause case_clause""".split()
)


def statements(text: bytes, root: Node) -> Iterator[tuple[int, int]]:
    """The hash and the depth of each. A compound statement's heading is one."""
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if node.type == "block":
            waiting += ((child, depth + 1) for child in reversed(parts(node)))
        elif node.type in _COMPOUND:
            inside = [one for one in parts(node) if one.type == "block" or one.type in _COMPOUND]
            end = inside[0].start_byte if inside else node.end_byte
            yield fingerprint(text[node.start_byte : end]), depth
            waiting += ((child, depth) for child in reversed(inside))
        elif not is_docstring(node):
            yield fingerprint(text[node.start_byte : node.end_byte]), depth


def is_docstring(node: Node) -> bool:
    first = node.child(0) if node.type == "expression_statement" else None
    return first is not None and first.type in ("string", "concatenated_string")


def fingerprint(code: bytes) -> int:
    pieces = _LITERAL_OR_COMMENT.split(code)  # code, a literal or None, code, and so on
    if len(pieces) == 1:
        return crc32(_LAST_COMMA.sub(b"", code.translate(None, _LAYOUT)))
    outside = b"".join(b'"' if number % 2 else one for number, one in enumerate(pieces) if one)
    literals = b"\0".join(
        _content(literal, before)
        for before, literal in zip(pieces[::2], pieces[1::2], strict=False)
        if literal
    )
    return crc32(_LAST_COMMA.sub(b"", outside.translate(None, _LAYOUT)) + literals)


def _content(literal: bytes, before: bytes) -> bytes:
    """The same between either kind of quotes. Those inside an f-string change with the outer."""
    quotes = 3 if literal.startswith((b'"""', b"'''")) else 1
    inside = literal[quotes:-quotes].replace(b"\r\n", b"\n")
    inside = inside.replace(b"\\'", b"'").replace(b'\\"', b'"')
    has_code = b"{" in inside and before.lower().endswith(_WITH_CODE)
    return inside.replace(b"'", b'"') if has_code else inside


def without_literals(text: bytes) -> bytes:
    """Of the same length: a literal becomes zeros, and a comment number signs."""
    return _LITERAL_OR_COMMENT.sub(lambda it: (b"0" if it[1] else b"#") * len(it[0]), text)
