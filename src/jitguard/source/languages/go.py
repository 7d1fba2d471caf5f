"""Go."""

from jitguard.source.heads import (
    BRACE,
    CURLY,
    LINE,
    NAME,
    ROUND,
    SQUARE,
    Heads,
    function,
    test,
    type_,
    variable,
)
from jitguard.source.languages.pieces import BLOCK, C_COMMENTS, DOUBLE, SINGLE, SLASHES
from jitguard.source.syntax import Lookalike, Syntax, between, tokens_with

_HEADS = Heads(
    (
        function(
            rb"\nfunc (?:\((?:\w++ )?\*?(?P<owner>\w++)[^)\n]*+\) ?)?%s(?:%s)?%s"
            rb"(?:(?:interface|struct) ?%s|%s|[^{(\n])*+%s"
            % (NAME, SQUARE, ROUND, CURLY, ROUND, BRACE)
        ),
        test(
            rb"(?P<mark>\b(?:t|s|suite)\.Run)(?P<open>\()\s*+"
            rb'(?P<name>"++(?=,)|(?P<computed>(?:[^(),]++|%s){1,20}+)(?=,\s*+func))' % ROUND
        ),
        type_(LINE + rb"type " + NAME),
        type_(rb"\n\t" + NAME, inside=between(rb"\ntype \((?!\))", rb"\n\)")),
        variable(rb"\n(?:var|const) " + NAME),
        variable(rb"\n\t" + NAME, inside=between(rb"\n(?:var|const) \((?!\))", rb"\n\)")),
    ),
    test_name=r"(?:Test|Fuzz)(?![a-z]|Main$)",
)
_CGO_PREAMBLE = Lookalike(rb'\A(?>.*?(?m:^)package [^\n]*+\n)(.*(?:import |\n\t)"C")')

GO = Syntax(
    "Go",
    (SLASHES, BLOCK, DOUBLE, SINGLE, rb"`[^`]*+`?"),
    C_COMMENTS,
    tokens_with(rb"\+\+|--|:=|<-|&\^=?"),
    directives=(b"//go:", b"// +", b"//export ", b"// #cgo", b"// #include", b"/*\n#"),
    imports=rb"(?:import |(?<=\n\t)(?!return ))(?:[\w.]++ )?\0\"[^\0\1]*+\0",
    extensions="go",
    test_files=("*_test.go", "*_tests.go"),
    lookalikes=(_CGO_PREAMBLE,),
    heads=_HEADS,
)
