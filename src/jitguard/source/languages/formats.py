"""The languages of builds, settings, styles and templates."""

from jitguard.source.heads import ONLY_TESTS, Heads, test
from jitguard.source.languages.javascript import TYPESCRIPT
from jitguard.source.languages.pieces import (
    BLOCK,
    DOUBLE,
    ESCAPE,
    HASH,
    HOLE,
    JOINT,
    LONG_DOUBLE,
    SHELL_HEREDOC,
    SINGLE,
    SLASHES,
    SPACED_HASH,
    TEMPLATE_STRING,
    TIGHT_JOINT,
)
from jitguard.source.languages.shell import SHELL
from jitguard.source.syntax import (
    INDENTED,
    SHEBANG,
    STRING,
    TRIMMED,
    VERBATIM,
    Grammar,
    Lookalike,
    Syntax,
    after_space,
    between,
    first_on_line,
    heredoc,
    long_quoted,
    to_line_end,
    tokens_with,
    with_holes,
)


def _whole_line(marker: bytes) -> bytes:
    return to_line_end(first_on_line(marker))


def _block_scalar(sign: bytes, name: bytes) -> bytes:
    """It takes its last line break in, since only the next line shows that it has ended."""
    lines = rb"(?:(?P<%s> ++)[^\n]*+\n(?:(?P=%s)[^\n]*+\n| *+\n)*+)?" % (name, name)
    return rb"%s(?<=\s%s)[-+\d]{0,2} *+(?:#[^\n]*+)?\n(?: *+\n)*+%s" % (sign, sign, lines)


_STARTS_VALUE = rb"(?:(?<=[:,\-\[{ ] .)|(?<=[\[{,\n].))"
_MARKUP_COMMENT = between(b"<!--", b"-->")
_PREFORMATTED = between(rb"<(?:pre|textarea)\b", rb"</(?:pre|textarea)>")
_MARKUP_DIRECTIVES = (b"<!--[if", b"<!--#", b"<!-- ko ", b"<!-- /ko")
_HASH_AFTER_CODE = rb"[ \t]*+[^#\s][^\n]*?[ \t](#)"
_BLANK_LINES = rb"(?:[ \t\r]*+\n)++"
_BLANK_IN_VALUE = Lookalike(  # above a line that is no key and no item
    rb"\n(%s)(?= ++(?!-\s|[#{}\[\]]|[^\n]*:\s))|\n%s" % (_BLANK_LINES, _BLANK_LINES)
)
_COMMENT_IN_SCRIPT = Lookalike(
    rb"<script\b(?:(?!</script|<!--).)*+(<!--(?:(?!</script).)*+)?|'(<!--)"
)
_SCRIPT_OR_STYLE = between(rb"<s(?:cript|tyle)\b", rb"</s(?:cript|tyle)")
_MARKER_OUTSIDE_SCRIPT = Lookalike(
    b"|".join([_SCRIPT_OR_STYLE, between(rb"\A---", rb"\n---"), _MARKUP_COMMENT])
    + rb'|="[^"]*+"?|\s(//)|(%s)' % BLOCK
)
_OTHER_LANGUAGE = Lookalike(  # such as Pug or Stylus, in which indentation counts
    rb"(?m)^(<(?P<tag>(?!html)\w++) [^<>]{0,200}?lang="
    rb"[\"']?+(?!(?:[jt]sx?|typescript|s?css|less|postcss)\b)"
    rb".*?(?:\n</(?P=tag)>|\Z))"
)
_XML_DECLARATION, _FRONT_MATTER = rb"<\?xml", b"---"

UNKNOWN = Syntax("Unknown", (), (), VERBATIM, keeps_returns=True)
AUTOTEST = UNKNOWN._replace(
    name="Autotest",
    other_files=".at",
    heads=Heads(
        (test(rb"\nAT_SETUP\((?P<name>[^\n)]++)(?P<body>%s)" % between(b"", b"AT_CLEANUP")),)
    ),
)
YAML = Syntax(
    "YAML",
    (
        SPACED_HASH,
        _block_scalar(rb"\|", b"literal"),
        _block_scalar(b">", b"folded"),
        b'"' + _STARTS_VALUE + rb'(?:[^"\\]++|\\.)*+"?',
        b"'" + _STARTS_VALUE + rb"(?:[^']++|'')*+'?",
    ),
    (b"#",),
    INDENTED,
    directives=(b"#cloud-config", b"#!", b"#@"),
    openings=(SHEBANG, b"#cloud-config"),
    other_files=".yml .yaml",
    lookalikes=(_BLANK_IN_VALUE,),
)
TOML = Syntax(
    "TOML",
    (HASH, long_quoted(b'"""'), between(b"'''", b"'{3,5}"), DOUBLE, rb"'[^'\n]*+'?"),
    (b"#",),
    STRING + rb"|[^\s\0=,\[\]{}]++|\S|\n",
    other_files=".toml Pipfile",
)
JSON = Syntax(
    "JSON",
    (DOUBLE, SINGLE, SLASHES, BLOCK),
    (b"//", b"/*"),
    tokens_with(),
    Grammar.FREE,
    has_plain_blocks=True,
    other_files=".json .jsonc .json5 .babelrc",
)
INI = Syntax(
    "INI",
    (_whole_line(b"#"), _whole_line(b";"), JOINT),
    (b"#", b";"),
    INDENTED,
    other_files=".ini .cfg .service .socket .timer .desktop .editorconfig .npmrc",
)
PROPERTIES = Syntax(
    "Properties",
    (_whole_line(b"#"), _whole_line(b"!"), rb"\\\n[^\n]*+"),
    (b"#", b"!"),
    VERBATIM,
    other_files=".properties",
)
LIST = Syntax(
    "List",
    (_whole_line(b"#"),),
    (b"#",),
    VERBATIM,
    directives=(b"#!", b"#include"),
    other_files=".conf .env .gitignore .dockerignore .gitattributes requirements.txt CODEOWNERS",
)
MAKE = Syntax(
    "Make",
    (SPACED_HASH, ESCAPE, DOUBLE, SINGLE),
    (b"#",),
    VERBATIM,
    directives=(b"#!",),
    other_files=".mk .mak .am Makefile makefile GNUmakefile Kbuild make",
    lookalikes=(Lookalike(rb"\n\t" + _HASH_AFTER_CODE),),
)
DOCKER = Syntax(
    "Docker",
    (SPACED_HASH, TIGHT_JOINT, DOUBLE, SINGLE, SHELL_HEREDOC),
    (b"#",),
    TRIMMED,
    directives=(b"# syntax", b"#syntax", b"# escape", b"#escape"),
    openings=(rb"(?:# ?\w++ ?=[^\n]*+\n)++",),
    other_files=".dockerfile Dockerfile Containerfile",
    lookalikes=(Lookalike(rb"(?m)^" + _HASH_AFTER_CODE),),
)
CMAKE = Syntax(
    "CMake",
    (
        between(rb"#\[=*+\[", rb"\]=*+\]"),
        between(rb"\[(?P<tag>=*+)\[", rb"\](?P=tag)\]"),
        *(HASH, ESCAPE, LONG_DOUBLE),
    ),
    (b"#",),
    rb"[()\n]|[^\s()]++",
    other_files=".cmake CMakeLists.txt",
)
HCL = SHELL._replace(
    name="HCL",
    pieces=(
        HASH,
        after_space(b"//"),
        BLOCK,
        with_holes(rb"[$%]" + HOLE),
        heredoc(b"<<-?", rb"\w++"),
    ),
    comments=(b"#", b"//", b"/*"),
    tokens=STRING + rb"|[\w.-]++|[=!<>]=|\S|\n",
    keeps_returns=False,
    extensions="",
    other_files=".tf .tfvars .hcl",
    test_files=(),
    heads=ONLY_TESTS,
)
NIX = Syntax(
    "Nix",
    (HASH, BLOCK, with_holes(rb"\$" + HOLE), rb"''(?:[^']++|''['$\\]|'(?!'))*+(?:'')?"),
    (b"#", b"/*"),
    TRIMMED,
    other_files=".nix",
)
CSS = Syntax(
    "CSS",
    (BLOCK, DOUBLE, SINGLE, rb"\((?<=url\()(?![\"'])[^)\n]*+"),
    (b"/*",),
    STRING + rb"|[\w-]++:|[^\s\0{};,>]++|\S|\n",  # `a .b` is not `a.b`
    Grammar.FREE,
    has_plain_blocks=True,
    openings=(b"@charset",),
    other_files=".css",
)
SCSS = CSS._replace(
    name="SCSS",
    pieces=(*CSS.pieces, after_space(b"//")),
    comments=(b"/*", b"//"),
    other_files=".scss .less",
)
SASS = SCSS._replace(
    name="Sass",
    tokens=INDENTED,
    grammar=Grammar.LINES,
    other_files=".sass .styl",
)
XML = Syntax(
    "XML",
    (_MARKUP_COMMENT, between(rb"<!\[CDATA\[", rb"\]\]>"), rb'"(?<==")[^"]*+"?'),
    (b"<!--",),
    TRIMMED,
    openings=(_XML_DECLARATION,),
    other_files=".xml .xsd .xsl .xslt .xaml .plist .csproj .vbproj .fsproj .vcxproj .props "
    ".targets .resx .ui",
)
HTML = Syntax(
    "HTML",
    (
        # A template's tags still run inside a comment of the page.
        rb"<!--(?:[^-{<@]++|-(?!->)|\{(?![{%])|<(?![%?]))*+(?:-->)?",
        *(between(rb"\{#(?=\s)", rb"#\}"), between(b"<%#", b"%>"), between(b"<%--", b"--%>")),
        *(between(rb"@\*", rb"\*@"), _PREFORMATTED, XML.pieces[-1], rb"`[^`]*+`?"),
    ),
    (b"<!--", b"{#", b"<%#", b"<%--", b"@*"),
    TRIMMED,
    directives=_MARKUP_DIRECTIVES,
    openings=(_XML_DECLARATION, _FRONT_MATTER),
    other_files=".html .htm .xhtml .razor .cshtml .jsp .ejs .heex .twig",
    lookalikes=(_COMMENT_IN_SCRIPT,),
)
COMPONENT = Syntax(  # a page and its script in one file
    "Component",
    (_MARKUP_COMMENT, _PREFORMATTED, after_space(b"//"), BLOCK, DOUBLE, SINGLE, TEMPLATE_STRING),
    (b"<!--", b"//", b"/*"),
    TRIMMED,
    imports=TYPESCRIPT.imports,
    extensions="vue svelte astro",
    openings=(_FRONT_MATTER,),
    lookalikes=(_MARKER_OUTSIDE_SCRIPT, _OTHER_LANGUAGE),
)
TEMPLATE = Syntax(  # of any text, so every space may count
    "Template",
    (between(rb"\{#(?=[\s-])", rb"#\}"), between(b"<%#", b"%>"), between(rb"\{\{!--", rb"--\}\}")),
    (b"{#", b"<%#", b"{{!--"),
    VERBATIM,
    other_files=".j2 .jinja .jinja2 .njk .erb .hbs",
)
