"""The languages of programs of which little more is known than comments and strings."""

from jitguard.source.heads import BY_KEYWORD, DESCRIBED_TESTS
from jitguard.source.languages.java import JAVA_HEADS
from jitguard.source.languages.pieces import (
    BLOCK,
    C_COMMENTS,
    C_TOKENS,
    CALL,
    CHARACTER,
    DASHES,
    DATA_SECTION,
    DOUBLE,
    HASH,
    HASH_IN_DOUBT,
    HOLE,
    INTERPOLATED,
    LONG_DOUBLE,
    NESTED_BLOCK,
    PASSED_REGEX,
    RAW_TRIPLE,
    REGEX,
    SCRIPT,
    SINGLE,
    SLASHES,
    SPACED_HASH,
    TRIPLE,
    UPPER_HEREDOC,
)
from jitguard.source.syntax import (
    INDENTED,
    SPACED,
    TRIMMED,
    Grammar,
    Lookalike,
    Syntax,
    after_space,
    between,
    delimited,
    each_with,
    first_on_line,
    nested,
    to_line_end,
    tokens_with,
    with_holes,
)

_RAW_IN_R = between(
    rb"(?P<quote>[\"'])(?<=\W[rR].)(?P<dashes>-*+)[(\[{]", rb"[])}](?P=dashes)(?P=quote)"
)

DART = Syntax(
    "Dart",
    (SLASHES, NESTED_BLOCK, *TRIPLE, INTERPOLATED, with_holes(rb"\$" + HOLE, True, b"'")),
    C_COMMENTS,
    C_TOKENS,
    Grammar.FREE,
    extensions="dart",
    test_files=each_with("*_test *_tests *_SUITE", "dart"),
    heads=JAVA_HEADS._replace(heads=(*DESCRIBED_TESTS, *JAVA_HEADS.heads)),
)
BRACES = Syntax(  # the other relatives of C, of which little is assumed
    "Braces",
    (SLASHES, BLOCK, to_line_end(rb"\\\\"), *TRIPLE, LONG_DOUBLE, SINGLE, rb"`[^`]*+`?"),
    C_COMMENTS,
    TRIMMED,
    has_plain_blocks=True,
    extensions="zig d v sv hx res re gleam odin y move cairo",
    other_files=".thrift .jsonnet .libsonnet .prisma .bicep .cue .qml go.mod go.work",
    test_files=each_with("*_test *_tests *_SUITE", "zig"),
    heads=BY_KEYWORD,
)
PERL = Syntax(
    "Perl",
    (
        *(between(first_on_line(b"=") + b"[a-z]", rb"\n=cut"), *SCRIPT, UPPER_HEREDOC),
        *(b"//", REGEX, PASSED_REGEX, HASH_IN_DOUBT),
        delimited(rb"(?<=[\s(\[{~!=,.])(?:q[qwrx]?(?: (?=[(\[{/]))?|m)", b"/|!#,"),
        delimited(rb"(?<=[\s({~!])(?:s|tr|y)", b"/|!#,:", parts=2),
    ),
    (b"#", b"="),
    TRIMMED,
    directives=(b"#!",),
    extensions="pl pm raku",
    other_files="perl",
    test_files=("t/*.t",),
    lookalikes=(DATA_SECTION,),
    heads=BY_KEYWORD,
)
ELIXIR = Syntax(
    "Elixir",
    (
        *(between(rb'@(?:module|type)?doc (?:~[sS])?"""', b'"""'), *TRIPLE, *SCRIPT),
        delimited(b"~[a-zA-Z]", b"/|"),
    ),
    (b"#", b"@"),
    SPACED,
    extensions="ex exs",
    other_files="elixir",
    test_files=each_with("*_test *_tests *_SUITE", "exs"),
    heads=BY_KEYWORD,
)
JULIA = Syntax(
    "Julia",
    (nested(b"#=", b"=#"), HASH, TRIPLE[0], with_holes(rb"\$" + CALL), CHARACTER),
    (b"#",),
    SPACED,
    extensions="jl",
    other_files="julia",
    heads=BY_KEYWORD,
)
HASHED = Syntax(
    "Hashed",
    (_RAW_IN_R, *TRIPLE, *SCRIPT, HASH_IN_DOUBT),
    (b"#",),
    TRIMMED,
    directives=(b"#!",),
    extensions="r tcl awk pp",
    other_files=".graphql .gql .gn .gni meson.build meson.options meson_options.txt Rscript awk "
    "tclsh",
)
HASHED_BLOCKS = HASHED._replace(
    name="Hashed, with indented blocks",
    pieces=HASHED.pieces[1:],
    tokens=INDENTED,
    extensions="nim coffee gd",
    other_files="justfile Justfile",
)
POWERSHELL = Syntax(
    "PowerShell",
    (
        between(b"<#", b"#>"),
        SPACED_HASH,
        between(rb"@[\"']\n", rb"\n[\"']@"),
        rb'"(?:[^"`$]++|`.|\$(?:%s)?)*+"?' % CALL,
        rb"'[^']*+'?",
    ),
    (b"#", b"<#"),
    TRIMMED,
    directives=(b"#!", b"#Requires", b"#requires"),
    extensions="ps1 psm1",
    other_files=".psd1 pwsh",
)
LUA = Syntax(
    "Lua",
    (
        between(rb"--\[(?P<level>=*+)\[", rb"\](?P=level)\]"),
        between(rb"\[(?P<tag>=*+)\[", rb"\](?P=tag)\]"),
        *(DASHES, DOUBLE, SINGLE),
    ),
    (b"--",),
    tokens_with(rb"\.\.|~=|::|//"),
    Grammar.FREE,
    extensions="lua",
    other_files=".rockspec lua",
    test_files=(*each_with("*_test *_tests *_SUITE", "lua"), "spec/*.lua"),
    heads=BY_KEYWORD,
)
SQL = Syntax(
    "SQL",
    (
        DASHES,
        BLOCK,
        rb"'[^']*+'?",
        rb'"[^"]*+"?',
        rb"`[^`\n]*+`?",
        between(rb"\$(?P<tag>\w*+)\$", rb"\$(?P=tag)\$"),
    ),
    (b"--", b"/*"),
    tokens_with(rb"<>|::|:=|@++\w*+"),
    Grammar.FREE,
    directives=(
        b"/*!",
        b"/*+",
        b"-- +",
        b"-- migrate:",
        b"-- name:",
        b"--changeset",
        b"--rollback",
    ),
    extensions="sql",
    other_files=".ddl .psql .cql .hql",
    # Only some databases end a string there, so all that follows may be inside one.
    lookalikes=(Lookalike(rb"(\\'.*)"),),
)
HASKELL = Syntax(
    "Haskell",
    (
        nested(rb"\{-", rb"-\}"),
        to_line_end(rb"--++(?![!#$%&*+./<=>?@^~])"),
        TRIPLE[0],
        DOUBLE,
        CHARACTER,
    ),
    (b"--", b"{-"),
    INDENTED,
    directives=(b"{-#",),
    extensions="hs elm purs",
    other_files=".cabal",
)
ADA = Syntax(
    "Ada",
    (DASHES, rb'"[^"\n]*+"?', CHARACTER),
    (b"--",),
    SPACED,
    extensions="ada adb ads vhd vhdl",
)
OCAML = Syntax(
    "OCaml",
    (
        nested(rb"\(\*(?!\))", rb"\*\)"),
        LONG_DOUBLE,
        CHARACTER,
        between(rb"\{[a-z_]*+\|", rb"\|[a-z_]*+\}"),
    ),
    (b"(*",),
    SPACED,
    extensions="ml mli",
)
F_SHARP = Syntax(
    "F#",
    (SLASHES, RAW_TRIPLE, *OCAML.pieces[:3]),
    (b"(*", b"//"),
    INDENTED,
    extensions="fs fsx",
    other_files=".fsi",
)
PASCAL = Syntax(
    "Pascal",
    (SLASHES, between(rb"\(\*", rb"\*\)"), rb"\{[^}]*+\}?", rb"'[^'\n]*+'?"),
    (b"//", b"(*", b"{"),
    SPACED,
    directives=(b"{$", b"(*$"),
    extensions="pas dpr",
)
LISP = Syntax(
    "Lisp",
    (to_line_end(b";"), rb"\\[^\n]", LONG_DOUBLE),
    (b";",),
    TRIMMED,
    extensions="clj cljs cljc el lisp scm rkt",
    other_files=".edn",
)
ERLANG = Syntax(
    "Erlang",
    (to_line_end(b"%"), rb"\$\\?[^\n]", LONG_DOUBLE, SINGLE),
    (b"%",),
    SPACED,
    extensions="erl hrl",
    other_files="escript",
    test_files=each_with("*_test *_tests *_SUITE", "erl"),
)
MATLAB = Syntax(
    "MATLAB",
    (
        between(rb"%\{[ \t]*+(?=\n)", rb"\n[ \t]*+%\}"),
        to_line_end(b"%"),
        rb'"[^"\n]*+"?',
        rb"'(?<![\w)\]}.']')(?:[^'\n]++|'')*+'?",  # after a value, it transposes
    ),
    (b"%",),
    SPACED,
)
FORTRAN = Syntax(
    "Fortran",
    (to_line_end(b"!"), rb'"[^"\n]*+"?', rb"'[^'\n]*+'?"),
    (b"!",),
    INDENTED,
    directives=(b"!$",),
    extensions="f f90 f95 f03 f08",
)
BASIC = Syntax(
    "Basic",
    (to_line_end(b"'"), rb'"[^"]*+"?'),
    (b"'",),
    SPACED,
    extensions="vb bas",
    other_files=".vbs",
)
ASSEMBLY = Syntax(
    "Assembly",
    (BLOCK, after_space(b"//"), after_space(b";"), DOUBLE),
    (b"/*", b"//", b";"),
    TRIMMED,
    extensions="asm s",
)
