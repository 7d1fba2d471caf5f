"""Rust."""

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
_BRACE_OR_END = rb"(?:(?:[^{};[]{1,999}+|%s){0,20}+(?:%s|(?P<body>;)))?" % (SQUARE, BRACE)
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
    has_inline_tests=True,
    heads=_HEADS,
)
