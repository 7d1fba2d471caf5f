"""Rust."""

import re

from jitguard.source.heads import (
    ANGLE,
    BRACE,
    LINE,
    NAME,
    ROUND,
    SQUARE,
    Head,
    Heads,
    SymbolKind,
    function,
    type_,
    variable,
)
from jitguard.source.languages.pieces import (
    C_COMMENTS,
    CHARACTER,
    LONG_DOUBLE,
    NESTED_BLOCK,
    SLASHES,
)
from jitguard.source.syntax import Grammar, Syntax, between, tokens_with

_ITEM = LINE + rb"(?:@++ |unsafe |pub(?:\([^()]*+\))? )*+"
_BRACE_OR_END = rb"(?:(?:[^{};[]{1,999}+|%s){0,6}+(?:%s|(?P<body>;)))?" % (SQUARE, BRACE)
_HEADS = Heads(
    (
        function(
            rb"fn(?<!\wfn) (?:r#)?%s(?:[^{};(\[]{1,500}+|%s|%s){1,12}+%s"
            % (NAME, ROUND, SQUARE, BRACE)
        ),
        Head(
            SymbolKind.SCOPE,
            _ITEM + rb"(?:mod|impl(?:%s)?(?:[^{};]{1,200}?\sfor)?)\s++&?(?:'\w++ )?(?:mut |dyn )?"
            rb"(?:\w++::)*+%s[^{};]{0,999}+%s" % (ANGLE, NAME, BRACE),
        ),
        type_(_ITEM + rb"(?:trait|struct|enum|union|type) %s" % NAME + _BRACE_OR_END),
        variable(_ITEM + rb"(?:const|static(?: mut)?) %s ?:" % NAME),
    ),
    decorator=rb"#\[",
    modifiers=rb"pub(?:\([^()]*+\))?|async|unsafe",
    test_mark=r"#\[(?:\w+::)*(?:test|rstest|test_case)\b",
    has_semicolons=True,
)
_TEST_MARK = rb"[\s}]*#\[(?:cfg\(test\)|(?:\w+::)?test\b)"
_TEST_MODULE = rb"mod tests?(?:_\w+)? *\{"


def _are_only_tests(lines: list[bytes], heading: bytes) -> bool:
    """Whether all that starts in the margin is marked as a test, and all else is inside a test.

    The hunk's heading stands in for an outline, which would need the whole file.
    """
    code = list(filter(bytes.strip, lines))
    is_marked, is_inside = False, re.match(_TEST_MODULE, heading) is not None
    for line in code:
        if re.match(_TEST_MARK, line):
            is_marked = is_inside = True
        elif line.lstrip().startswith((b"#[", b"}", b"\0")):
            continue
        elif is_marked or (is_inside and line[:1].isspace()):
            is_marked = False
        else:
            return False
    return not is_marked and (is_inside or not code)


RUST = Syntax(
    "Rust",
    (
        SLASHES,
        NESTED_BLOCK,
        between(rb'#(?<=r#)(?P<tag>#*+)"', rb'"#(?P=tag)'),
        rb'"(?<=r")[^"]*+"?',
        LONG_DOUBLE,
        CHARACTER,
    ),
    C_COMMENTS,
    tokens_with(rb"::|\.\.=?"),
    Grammar.RUST,
    imports=rb"(?:pub(?:\(\w++\))? )?(?:use [\w:{},*\s]{1,4000}+|mod \w++|extern crate [\w ]++);",
    extensions="rs",
    test_files=("*_test.rs", "*_tests.rs", "tests.rs"),
    inline_tests=_are_only_tests,
    heads=_HEADS,
)
