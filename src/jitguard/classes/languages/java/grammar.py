"""Java's grammar, and what to do where it lags behind the language."""

import re

import tree_sitter_java
from tree_sitter import Node

from jitguard.classes.facts import UnreadableError
from jitguard.classes.languages.parsing import SYNTAX_ERROR, TreeGrammar, blank, nested

# What is never closed runs to the end of its line or of the text, so that no match is retried.
_LITERAL = (
    rb'"""(?:[^\\"]++|\\.?|"(?!""))*+(?:"""|\Z)|"(?:[^\\"\n]++|\\.?)*+"?'
    rb"|'(?:[^\\'\n]++|\\.?)*+'?"
)
_COMMENT = rb"//[^\n]*|/\*.*?(?:\*/|\Z)"
_LITERAL_OR_COMMENT = b"(?s)%b|%b" % (_LITERAL, _COMMENT)
_CODE = re.compile(rb"((?:[^\"'/]++|%b|/(?![/*]))++)|%b" % (_LITERAL, _COMMENT), re.DOTALL)
# Few files need these, so a hook does not compile them in advance.
_ANNOTATED_DOTS = rb"(?:@\w++(?:\.\w++)*+\s*+(?:\([^()@]*+\)\s*+)?){1,9}(?=\.\.\.)"
_PATTERN = rb"\b(?:instanceof|case)\s[\w\s.<>]{1,200}+" + nested(b"(", b")")
_QUALIFIER = rb"(?<![\w.])(?:\w++\.)++(?=\w++\s*+[(<])"
_OTHER_CONSTRUCTOR = rb"\b(?:super|this)(?=\s*\()"
_PUNCTUATION = re.compile(rb"[;{]|}(?:\s*+[),;.])?")
_MOST_ANGLES = 1000
_DECLARES_A_CLASS = re.compile(rb"[^{(=;]*\b(?:class|interface|enum|record)\s")


def _check(text: bytes) -> None:
    """Each "<" may open type arguments, and the parser's time grows with the square of those."""
    if text.count(b"<") > _MOST_ANGLES:
        code = _blanked(_LITERAL_OR_COMMENT, text).replace(b"<<", b"")
        if any(part.count(b"<") > _MOST_ANGLES for part in _PUNCTUATION.split(code)):
            raise UnreadableError(f"has a statement with more than {_MOST_ANGLES:,} '<'")


def without_comments(text: bytes) -> bytes:
    return b"".join(_CODE.findall(text)) if b"/" in text else text


def _respell(text: bytes, _: list[Node]) -> bytes:
    """Three valid forms are known to fail, and lose nothing when put in other words."""
    code = _blanked(_LITERAL_OR_COMMENT, text)
    if code.count(b"{") != code.count(b"}"):
        raise UnreadableError(SYNTAX_ERROR)
    text = _blanked(_ANNOTATED_DOTS, text)
    text = re.sub(_PATTERN, lambda found: _blanked(_QUALIFIER, found[0]), text)
    return re.sub(_OTHER_CONSTRUCTOR, lambda found: found[0].replace(b"s", b"$"), text)


def _drop_tokens(text: bytes, errors: list[Node]) -> bytes:
    """Often it is enough to leave out what the parser skipped, unless that upsets a bracket."""
    repaired = bytearray(text)
    for error in errors:
        skipped = text[error.start_byte : error.end_byte]
        if b"{" in skipped or b"}" in skipped or skipped.count(b"(") != skipped.count(b")"):
            return text
        repaired[error.start_byte : error.end_byte] = blank(skipped)
    return bytes(repaired)


def _drop_statements(text: bytes, errors: list[Node]) -> bytes:
    """The first error's, and those of errors with no brace: others may be mere consequences."""
    code, repaired = _blanked(_LITERAL_OR_COMMENT, text), bytearray(text)
    for error in sorted(errors, key=lambda error: error.start_byte):
        start = 1 + max(code.rfind(mark, 0, error.start_byte) for mark in (b";", b"{", b"}"))
        if _DECLARES_A_CLASS.match(code, start):
            raise UnreadableError(SYNTAX_ERROR)
        end = _end_of_statement(code, error.start_byte)
        repaired[start:end] = blank(text[start:end])
        if b"{" in code[start : max(end, error.end_byte)]:
            break
    return bytes(repaired)


def _end_of_statement(code: bytes, position: int) -> int:
    depth = 0
    for mark in _PUNCTUATION.finditer(code, position):
        depth += mark[0].count(b"{") - mark[0].count(b"}")
        if depth < 0:
            return mark.start()
        if depth == 0 and mark[0].endswith((b";", b"}")):
            return mark.end()
    return position


def _blanked(pattern: bytes, text: bytes) -> bytes:
    return re.sub(pattern, lambda found: blank(found[0]), text)


def _with_comments_closed(text: bytes) -> bytes:
    """Else the parser would seek the end of each open one anew."""
    return text + b"/**/\n"


GRAMMAR = TreeGrammar(
    tree_sitter_java.language(),
    _with_comments_closed,
    _check,
    [_respell, _drop_tokens, _drop_statements],
)
