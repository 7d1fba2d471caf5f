"""C#."""

from jitguard.source.heads import (
    ANGLE,
    BRACE,
    CLASS,
    LINE,
    NAME,
    NO_KEYWORD,
    ROUND,
    WORD_START,
    Heads,
    function,
)
from jitguard.source.languages.c import hide_directives
from jitguard.source.languages.java import JAVA
from jitguard.source.languages.pieces import BLOCK, DOUBLE, HOLE, RAW_TRIPLE, SINGLE, SLASHES
from jitguard.source.switches import Switches
from jitguard.source.syntax import Grammar, with_holes

_HEADS = Heads(
    (
        function(
            WORD_START
            + rb"(?<!record )(?<!class )(?!(?:using|lock|fixed|typeof|is|or|and|not)\b)"
            + rb"%s(?:I\w++\.)?%s(?:%s)? ?%s\s*+" % (NO_KEYWORD, NAME, ANGLE, ROUND)
            + rb"(?:: ?(?:base|this) ?%s\s*+|where [^{};=]{1,300}+)?(?:%s|=>)" % (ROUND, BRACE)
        ),
        CLASS,
    ),
    decorator=LINE + rb"\[(?=[A-Z])",
    modifiers=b"public|protected|private|internal|static|abstract|virtual|override|async",
    test_name=r"test(?![a-z])",
    test_mark=r"\[(?:Fact|Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)\b",
    has_semicolons=True,
    hide=hide_directives,
)

C_SHARP = JAVA._replace(
    name="C#",
    pieces=(
        *(SLASHES, BLOCK, RAW_TRIPLE, rb'@\$?"(?:[^"]++|"")*+"?'),
        *(rb'\$(?!""")' + with_holes(HOLE, ends_with_line=True), DOUBLE, SINGLE),
    ),
    grammar=Grammar.C,
    imports=rb"using [\w. ]++;",
    modules=None,
    naming=None,
    switches=Switches(skip_mark=r'\[(?:Ignore|Explicit)\b|\[.*\bSkip="'),
    extensions="cs vala",
    other_files=".csx",
    heads=_HEADS,
)
