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
from jitguard.source.syntax import Syntax, each_with, tokens_with

_NO_KEYWORD = rb"(?!(?:if|for|while|switch|function|await)\b|(?<=} )catch|catch )"
_RETURNS = rb"(?:: ?(?:%s(?=[ \[]))?(?:[^{};=<(\n]++|%s|%s|\n(?= *\|)){0,20}+)?" % (
    CURLY,
    ANGLE,
    ROUND,
)
_PARAMETERS = rb"(?:%s)? ?%s%s\s*+" % (ANGLE, ROUND, _RETURNS)
_ARROW = rb"(?:%s|%s ?)=>" % (_PARAMETERS, WORD)
_EXPORTED = rb"(?:export )?(?:declare )?"
_MODIFIER = (
    rb"only|skip|todo|fixme|fails|failing|concurrent|sequential|serial|parallel|shuffle|ignore"
    rb"|(?:each|for|skipIf|runIf|if)(?:<[^()]{1,300}>)?(?:%s|\"++)" % brackets(rb"\(", rb"\)", 8)
)


def _declared_by(callee: bytes) -> bytes:
    return LINE + (
        rb"(?:await |return )?(?P<mark>(?:%s)(?:\s*+\.(?:%s)){0,4}+)\s*+(?P<open>\()\s*+"
        rb'(?P<name>"++(?=\s*+[,)])|(?P<computed>(?:[^(),]++|%s){1,20}+)(?=,\s*+%s))'
        rb"(?:,\s*+(?P<options>%s))?"
    ) % (callee, _MODIFIER, ROUND, rb"(?:async|function|\(|\w++ ?=>)", CURLY)


_HEADS = Heads(
    (
        group(_declared_by(rb"(?:test\.)?[xf]?describe|x?context|suite")),
        test(_declared_by(rb"[xf]?it|(?:Deno\.|t\.|QUnit\.)?x?test|x?specify")),
        test(rb"\nfunction (?P<name>test[A-Z_]\w*+) ?\(\) *+" + BRACE),  # Closure
        function(
            rb"(?<![\w$.@])(?<!extends )%s(?P<name>#?%s)%s%s"
            % (_NO_KEYWORD, WORD, _PARAMETERS, BRACE)
        ),
        function(
            rb"(?:const|let|var) %s(?:: [^=\n;]{1,200}+| )?=\s*+(?:async ?)?%s(?:\s*+%s)?"
            % (NAME, _ARROW, BRACE)
        ),
        function(
            rb"(?<![\w$])%s(?:(?:: [^=\n;(),{]{1,200}+| )?=| ?:)\s*+"
            rb"(?:async ?)?(?:function ?\*? ?%s|%s\s*+)%s" % (NAME, _PARAMETERS, _ARROW, BRACE)
        ),
        type_(
            rb"class (?<!\wclass )(?!extends )%s(?:[^{};<]{1,300}+|%s){0,9}+%s"
            % (NAME, ANGLE, BRACE)
        ),
        type_(LINE + _EXPORTED + rb"(?:interface|type|(?:const )?enum) %s(?=\s*+[{<=e])" % NAME),
        variable(rb"\n" + _EXPORTED + rb"(?:const|let|var) " + NAME),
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
