"""Kotlin, and Scala and Swift, whose comments and strings are the same."""

from jitguard.source.heads import (
    ANGLE,
    BRACE,
    BY_KEYWORD,
    DESCRIBED_TESTS,
    NAME,
    ROUND,
    SQUARE,
    WORD,
    function,
    type_,
)
from jitguard.source.languages.java import JAVA_HEADS, JAVA_MODULES
from jitguard.source.languages.pieces import (
    C_COMMENTS,
    CHARACTER,
    DOTTED_IMPORT,
    INTERPOLATED,
    NESTED_BLOCK,
    RAW_TRIPLE,
    SLASHES,
)
from jitguard.source.syntax import INDENTED, SHEBANG, SPACED, Syntax

_NAME = rb"(?P<name>%s|`[^`\n]++`)" % WORD
_KOTLIN_HEADS = JAVA_HEADS._replace(
    heads=(
        function(
            rb"fun(?<!\wfun) (?:%s ?)?(?:\w++(?:%s)?\??\.){0,4}%s"
            rb"%s[^{=\n]{0,300}+(?:%s|=)" % (ANGLE, ANGLE, _NAME, ROUND, BRACE)
        ),
        type_(
            rb"\b(?<!:)(?:class|interface|object) %s(?:[^{}(\n]++|%s|(?<=[,:])\n"
            rb"|\n(?=[\s@]{0,200}+(?:\w++ )?constructor| *+(?::|where ))){0,40}+%s?"
            % (_NAME, ROUND, BRACE)
        ),
        *DESCRIBED_TESTS,
    ),
    modifiers=b"public|protected|private|internal|override|open|abstract|suspend",
    has_semicolons=False,
)
_SCALA_HEADS = _KOTLIN_HEADS._replace(
    heads=(
        function(
            rb"def(?<!\wdef) %s(?:%s)?(?:\s*+%s){0,4}+(?:[^{=(\[\n]++|%s|%s){0,20}+"
            rb"(?:(?:= *+)?%s|=)" % (NAME, SQUARE, ROUND, ROUND, SQUARE, BRACE)
        ),
        type_(
            rb"\b(?:class|object|trait) %s(?:[^{}(\n]++|%s|\n(?= *+(?:extends|with) )){0,40}+%s?"
            % (NAME, ROUND, BRACE)
        ),
        *DESCRIBED_TESTS,
    )
)

KOTLIN = Syntax(
    "Kotlin",
    (SLASHES, NESTED_BLOCK, RAW_TRIPLE, INTERPOLATED, CHARACTER),
    C_COMMENTS,
    SPACED,
    imports=DOTTED_IMPORT,
    modules=JAVA_MODULES,
    extensions="kt kts",
    heads=_KOTLIN_HEADS,
)
SCALA = KOTLIN._replace(
    name="Scala", tokens=INDENTED, extensions="scala", other_files=".sbt .sc", heads=_SCALA_HEADS
)
SWIFT = KOTLIN._replace(
    name="Swift",
    modules=None,
    extensions="swift",
    openings=(SHEBANG, rb"// ?swift-tools-version[^\n]*+"),
    heads=BY_KEYWORD,
)
