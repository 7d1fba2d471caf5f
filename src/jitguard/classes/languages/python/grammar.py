"""Python's grammar, and what to do where it lags behind the language."""

import re

import tree_sitter_python
from tree_sitter import Node

from jitguard.classes.facts import UnreadableError
from jitguard.classes.languages.parsing import SYNTAX_ERROR, TreeGrammar, blank, nested
from jitguard.classes.languages.python.statements import without_literals

_DEFINITION = re.compile(rb"^[ \t]*+(?:async +)?(?:def|class) ", re.MULTILINE)
# Few files need these, so a hook does not compile them in advance.
_TYPE_PARAMETERS = rb"\b((?:def|class|type) ++\w++)(%b)(?= *[(:=])" % nested(b"[", b"]")
_LAZY_IMPORT = rb"\blazy (import|from)\b"
_KEYWORD_AS_NAME = rb"\basync\b(?!\s++(?:def|for|with)\b)|\bawait(?=\s*+[=,.:)])"
_BRACKET_OR_BREAK = rb"[][(){}]|#*+\r?\n ?"
_COMMENT_LINES = rb"(?:\n[ \t]*+#(?![^\n]*(?:\"\"\"|'''))[^\n]*+(?:\n\r?(?=\n))*+)++"
_MOST_COMMENT_LINES = 200
# As the parser reads it: a backslash carries it on to the next line.
_INDENTATION = re.compile(rb"\n([ \t\r\f]*+(?:\\\r?\n[ \t\r\f]*+)*+)")
_MOST_INDENTATIONS = 380  # from 383 open blocks on, the parser can write past its 1,024 bytes
_MOST_EMPTY_CONTINUATIONS = 200  # in a row; its time grows with their square
_COMMENTS_IN_A_ROW = rb"#[^\n]*+(?:\s++#[^\n]*+)*+"
_MOST_KEPT_COMMENT_LINES = 3000  # those with quotes may end a string, and so are not left out


def _check(text: bytes) -> None:
    """Each open block has an indentation of its own. For the parser, a NUL ends a comment too."""
    indentations = set(_INDENTATION.findall(text.replace(b"\0", b"\n")))
    if len(indentations) > _MOST_INDENTATIONS:
        raise UnreadableError(f"has more than {_MOST_INDENTATIONS} different indentations")
    if any(each.count(b"\n") > _MOST_EMPTY_CONTINUATIONS for each in indentations):
        raise UnreadableError(f"continues a line more than {_MOST_EMPTY_CONTINUATIONS} times")
    if text.count(b"#") > _MOST_KEPT_COMMENT_LINES:
        longest = max(run.count(b"\n") for run in re.findall(_COMMENTS_IN_A_ROW, text))
        if longest > _MOST_KEPT_COMMENT_LINES:
            raise UnreadableError(f"has over {_MOST_KEPT_COMMENT_LINES:,} comment lines in a row")


def _without_long_comments(text: bytes) -> bytes:
    """The parser's time grows with the square of the comment lines in a row."""

    def shortened(found: re.Match[bytes]) -> bytes:
        lines = found[0].count(b"\n")
        return b"\n" * lines if lines > _MOST_COMMENT_LINES else found[0]

    has_many = text.count(b"#") > _MOST_COMMENT_LINES
    return re.sub(_COMMENT_LINES, shortened, text) if has_many else text


def _respell(text: bytes, _: list[Node]) -> bytes:
    """The grammar lacks lazy imports, defaults for type parameters, and `async` as a name."""
    text = re.sub(_TYPE_PARAMETERS, lambda found: found[1] + _emptied(found[2], b"T"), text)
    text = re.sub(_KEYWORD_AS_NAME, lambda found: found[0].title(), text)
    return re.sub(_LAZY_IMPORT, lambda found: found[1].ljust(len(found[0])), text)


def _emptied(brackets: bytes, name: bytes) -> bytes:
    """With one name in place of all that is between them."""
    return brackets[:1] + blank(brackets[1:-1]).replace(b" ", name, 1) + brackets[-1:]


def _join_lines(text: bytes, _: list[Node]) -> bytes:
    """In brackets, the grammar takes a line that is indented too little for the block's end."""
    repaired, depth = bytearray(text), 0
    for mark in re.finditer(_BRACKET_OR_BREAK, without_literals(text)):
        depth += (mark[0] in b"([{") - (mark[0] in b")]}")
        if depth > 0 and len(mark[0]) > 1:
            repaired[mark.start() : mark.end()] = b"\\\n".rjust(len(mark[0]))
    return text if depth else bytes(repaired)


def _drop_statements(text: bytes, errors: list[Node]) -> bytes:
    repaired = bytearray(text)
    for statement in map(_statement_around, errors):
        code = text[statement.start_byte : statement.end_byte]
        if statement.type == "parameters":
            repaired[statement.start_byte : statement.end_byte] = _emptied(code, b"_")
            continue
        if _DEFINITION.search(code):
            raise UnreadableError(SYNTAX_ERROR)
        # A block may not be empty, so something must stand in for the statement.
        repaired[statement.start_byte : statement.end_byte] = b"0"[: len(code)] + blank(code[1:])
    return bytes(repaired)


def _statement_around(node: Node) -> Node:
    """Or else the list of parameters.

    Between statements, the parser may have joined an error to the definition around them.
    """
    if node.parent and node.parent.type.endswith("_definition") and _starts_a_line(node):
        return node
    while node.parent and node.parent.type not in ("block", "module"):
        if node.type == "parameters":
            break
        node = node.parent
    return node


def _starts_a_line(node: Node) -> bool:
    before = node.prev_sibling
    return before is not None and before.type in (":", "comment")


GRAMMAR = TreeGrammar(
    tree_sitter_python.language(),
    _without_long_comments,
    _check,
    [_respell, _join_lines, _drop_statements],
)
