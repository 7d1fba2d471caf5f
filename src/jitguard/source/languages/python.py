"""Python, and the languages that are written like it."""

from jitguard.source.heads import LINE, NAME, Heads, function, type_, variable
from jitguard.source.languages.pieces import (
    DECLARED_ENCODING,
    DOUBLE,
    HASH,
    HOLE,
    JOINT,
    SINGLE,
    TRIPLE,
)
from jitguard.source.syntax import SHEBANG, Grammar, Lookalike, Syntax, tokens_with


def _f_string(quote: bytes) -> bytes:
    """Python allows its own quote inside the braces."""
    start = rb"%s(?:(?<=\W[fFtT].)|(?<=\W[fF][rR].)|(?<=\W[rR][fF].))" % quote
    return rb"%s(?:[^%s\\{\n]++|\\[^{]|\{\{|%s|[\\{])*+%s?" % (start, quote, HOLE, quote)


_TRIPLE_QUOTED = b"(%s|%s)" % TRIPLE
_LOOKALIKES = (
    Lookalike(rb"(# /// \w++\r?\n(?:#(?! ///)[^\n]*+\n)*+(?:# ///)?)"),  # a script's dependencies
    # The module reads its own docstring, or reads others and does not just hand them on.
    Lookalike(rb"\A(?:\s++|#[^\n]*+)*+[rRuU]?" + _TRIPLE_QUOTED, (rb"__doc__(?<!\.__doc__)",)),
    Lookalike(
        b"|".join([_TRIPLE_QUOTED, HASH, DOUBLE, SINGLE]),
        (rb"\.__doc__", rb"(?m)^(?![^\n]*__doc__ = )[^\n]*\.__doc__"),
    ),
)
_HEADS = Heads(
    (
        function(LINE + rb"(?:async |cp)?def +" + NAME),
        type_(LINE + rb"class +" + NAME),
        variable(rb"\n(?!(?:else|try|except|finally)\b)%s *+(?::[^\n=]++)?=(?!=)" % NAME),
    ),
    decorator=LINE + rb"@[\w.]++\(?",
    modifiers=b"async",
    test_name="test",
)

PYTHON = Syntax(
    "Python",
    (HASH, *TRIPLE, _f_string(b'"'), _f_string(b"'"), DOUBLE, SINGLE, JOINT),
    (b"#",),
    tokens_with(rb"\*\*=?|//=?|:=|(?<![^\n])[ \t]++(?=\S)"),
    Grammar.PYTHON,
    directives=(b"#!", b"# cython:", b"# distutils:"),
    imports=rb"(?:from [\w.]++ )?import (?:\([\w,\s]*+\)|[\w., ]*+(?:\\\n[\w., ]++){0,40}+)",
    extensions="py pyi pyx pxd pyw mojo ipynb",
    other_files=".bzl .bazel .star BUILD WORKSPACE SConstruct SConscript Tiltfile python pypy uv",
    test_files=("test_*.py", "*_test.py", "conftest.py", "tests.py"),
    openings=(SHEBANG, DECLARED_ENCODING),
    lookalikes=_LOOKALIKES,
    heads=_HEADS,
)
