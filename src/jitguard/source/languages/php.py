"""PHP, and Hack."""

from jitguard.source.heads import BRACE, CLASS, DESCRIBED_TESTS, NAME, ROUND, Heads, function
from jitguard.source.languages.java import JAVA
from jitguard.source.languages.pieces import BLOCK, C_COMMENTS, HOLE, LONG_SINGLE
from jitguard.source.switches import Switches
from jitguard.source.syntax import Lookalike, between, heredoc, with_holes

_HEADS = Heads(
    (
        function(rb"function &?%s\s*+%s[^{};]{0,200}+%s" % (NAME, ROUND, BRACE)),
        CLASS,
        *DESCRIBED_TESTS,
    ),
    decorator=rb"#\[",
    modifiers=b"public|protected|private|static|final|abstract",
    test_name=r"test\w",
    test_mark=r"#\[Test\b",
    has_semicolons=True,
)
# With its arguments: @Route("/a") or @ORM\Id, but not @param or @TODO.
_ANNOTATION_IN_COMMENT = Lookalike(rb"\* ?(@[A-Z]++[a-z\\][\w\\]*+(?:\((?:[^*]++|\*(?!/))*+)?)")

PHP = JAVA._replace(
    name="PHP",
    pieces=(
        *(rb"//(?:[^\n?]++|\?(?!>))*+", rb"#(?!\[)(?:[^\n?]++|\?(?!>))*+", BLOCK),
        *(
            with_holes(rb"(?=\{\$)" + HOLE),
            LONG_SINGLE,
            heredoc(b"<<< ?", rb"\w++"),
            between(rb"\?>", rb"<\?"),
        ),
    ),
    comments=(*C_COMMENTS, b"#"),
    imports=rb"use [\w\\ ]++;",
    modules=None,
    naming=None,
    switches=Switches(skip_statement=r"(?:\$this->|self::)markTest(?:Skipped|Incomplete)\("),
    code_tags=(b"<?", b"?>"),
    extensions="php hack",
    other_files="php",
    test_files=("*.phpt",),
    lookalikes=(_ANNOTATION_IN_COMMENT,),
    heads=_HEADS,
)
