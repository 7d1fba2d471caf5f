"""The Unix shells."""

from jitguard.source.heads import BRACE, LINE, Heads, function, test
from jitguard.source.languages.pieces import (
    CALL,
    ESCAPE,
    HOLE,
    SHELL_HEREDOC,
    SPACED_HASH,
    TIGHT_JOINT,
)
from jitguard.source.naming import Naming
from jitguard.source.switches import Switches
from jitguard.source.syntax import TRIMMED, Syntax, each_with, with_holes

_HEADS = Heads(
    (
        function(LINE + rb"function ++(?P<name>[\w:.-]++)(?:(?: ?\(\))?\s*+%s)?" % BRACE),
        function(LINE + rb"(?P<name>[\w:.-]++) *+\( ?\)\s*+(?:%s|(?=\())" % BRACE),
        test(LINE + rb'(?P<mark>@test) (?P<name>"++) *+' + BRACE),  # Bats
    ),
    test_name="test_",
)

SHELL = Syntax(
    "Shell",
    (
        *(
            SPACED_HASH,
            TIGHT_JOINT,
            ESCAPE,
            with_holes(rb"\$(?:%s|%s)" % (CALL, HOLE)),
            rb"'[^']*+'?",
            rb"\r",
        ),
        rb"\$\{[^{}#\n]*+#[^{}\n]*+\}",
        SHELL_HEREDOC,
    ),
    (b"#",),
    TRIMMED,
    directives=(b"#!", b"#SBATCH", b"#PBS", b"#compdef"),
    keeps_returns=True,
    naming=Naming(declaration=rb"\s*(?:function |alias )NAME\b", is_global=True),
    switches=Switches(skip_statement=r"skip(?: \0[^\0]*\0)?$"),
    extensions="sh bash zsh ksh fish",
    other_files=".bats .ebuild .eclass PKGBUILD APKBUILD sh bash zsh ksh dash ash fish",
    test_files=(*each_with("test_* *_test *.test", "sh bash"), "*.bats"),
    heads=_HEADS,
)
