"""JavaScript and TypeScript."""

from jitguard.source.heads import (
    ANGLE,
    ANNOTATION,
    BRACE,
    CURLY,
    LINE,
    NAME,
    ROUND,
    WORD,
    Heads,
    brackets,
    function,
    group,
    test,
    type_,
    variable,
)
from jitguard.source.languages.pieces import (
    APPLIED_REGEX,
    BLOCK,
    C_COMMENTS,
    DOUBLE,
    REGEX,
    SINGLE,
    SLASHES,
    TEMPLATE_STRING,
)
from jitguard.source.syntax import Grammar, Syntax, each_with, tokens_with

_NO_KEYWORD = rb"(?!(?:if|for|while|switch|function|await)\b|(?<=} )catch|catch )"
_RETURNS = rb"(?:: ?(?:%s(?=[ \[]))?(?:[^{};=<(\n]++|%s|%s|\n(?= *\|)){0,20}+)?" % (
    CURLY,
    ANGLE,
    ROUND,
)
_PARAMETERS = rb"(?:%s)? ?%s%s\s*+" % (ANGLE, ROUND, _RETURNS)
_ARROW = rb"(?:%s|%s ?)=>" % (_PARAMETERS, WORD)
_EXPORTED = rb"\n(?:export )?(?:declare )?"
_TABLE = brackets(rb"\(", rb"\)", 8) + b'|"++'  # of `it.each`


def _declared_by(callee: bytes) -> bytes:
    """A call with a name and a function. A hook such as `test.beforeEach` takes no name."""
    return (
        rb"(?<![\w$.])(?P<mark>(?:%s)(?:\s*+\.(?!step|describe)\w++(?:(?:<[^()]*>)?(?:%s)(?=\s*+[.(]))?){0,6}+)"
        rb'\s*+(?P<open>\()\s*+(?:(?P<name>"++(?=\s*+[,)])|(?P<computed>(?:[^(),]++|%s){1,20}+)'
        rb"(?=,\s*+(?:async|function|\(|\w++ ?=>))))(?:,\s*+(?P<options>%s))?"
    ) % (callee, _TABLE, ROUND, CURLY)


_HEADS = Heads(
    (
        group(_declared_by(rb"(?:test\.)?[xf]?describe|x?context|suite")),
        test(_declared_by(rb"[xf]?it|(?:Deno\.|t\.|QUnit\.)?x?test|x?specify")),
        function(
            rb"(?<![\w$.@])(?<!extends )%s(?P<name>#?%s)%s%s"
            % (_NO_KEYWORD, WORD, _PARAMETERS, BRACE)
        ),
        function(
            rb"(?<![\w$])%s ?[:=]\s*+(?:async ?)?(?:function ?\*? ?%s|%s\s*+)%s"
            % (NAME, _PARAMETERS, _ARROW, BRACE)
        ),
        function(
            rb"\b(?:const|let|var) %s(?:: [^=\n;]{1,200}+| )?=\s*+(?:async ?)?%s(?:\s*+%s)?"
            % (NAME, _ARROW, BRACE)
        ),
        type_(rb"\bclass (?!extends )%s[^{};]{0,300}+%s" % (NAME, BRACE)),
        type_(_EXPORTED + rb"(?:interface|type|(?:const )?enum) " + NAME),
        variable(_EXPORTED + rb"(?:const|let|var) " + NAME),
        variable(rb"\n(?:module\.)?exports\.%s =" % NAME),
    ),
    decorator=LINE + ANNOTATION,
    modifiers=b"exports?|default|declare|async|public|protected|private|static|abstract|get|set",
)
_TEST_FILES = each_with(
    "*.test *.spec *.cy *.e2e *.e2e-spec *.test-d *_test", "js jsx mjs cjs ts tsx mts cts coffee"
)

TYPESCRIPT = Syntax(
    "TypeScript",
    (SLASHES, BLOCK, DOUBLE, SINGLE, TEMPLATE_STRING, REGEX, APPLIED_REGEX),
    C_COMMENTS,
    tokens_with(rb"\+\+|--|\*\*=?|\?\?=?|\?\.(?!\d)|&&=|\|\|="),
    Grammar.JAVASCRIPT,
    directives=(b"/// <reference", b"/** @jsx", b"/* @jsx", b"/* webpack", b"// @ts-"),
    imports=rb"import [\w$, *]*+(?:\{[\w$,\s]*+\} ?from ?)?(?<!import )\0[^\0]*+\0;?",
    has_plain_blocks=True,
    extensions="ts mts cts",
    test_files=(*_TEST_FILES, "test.js", "test.ts", "*.snap"),
    heads=_HEADS,
)
JAVASCRIPT = TYPESCRIPT._replace(  # the text between tags may hold an address
    name="JavaScript",
    pieces=(rb":(?<=[a-z]:)//[^\s<]*+", *TYPESCRIPT.pieces),
    has_jsx=True,
    extensions="js jsx mjs cjs tsx",
    other_files="node nodejs deno bun",
)
