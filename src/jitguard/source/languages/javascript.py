"""JavaScript and TypeScript."""

import json
import posixpath
import re
from collections.abc import Iterator

from jitguard.source.heads import (
    ANGLE,
    ANNOTATION,
    BRACE,
    CALL_START,
    CURLY,
    LINE,
    NAME,
    ROUND,
    SQUARE,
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
from jitguard.source.modules import EVERYTHING, QUOTED, Import, Modules, Project, folders_above
from jitguard.source.naming import DECLARATION, Naming
from jitguard.source.switches import EARLY_RETURN, SKIP_MARK, Switches
from jitguard.source.syntax import Syntax, each_with, tokens_with

_NO_KEYWORD = rb"(?!(?:if|for|while|switch|function|await)\b|(?<=} )catch|catch )"
_RETURNS = rb"(?:: ?(?:%s(?=[ \[]))?(?:[^{};=<(\n]++|%s|%s|\n(?= *\|)){0,20}+)?" % (
    CURLY,
    ANGLE,
    ROUND,
)
_PARAMETERS = rb"(?:%s)? ?%s%s\s*+" % (ANGLE, ROUND, _RETURNS)
_ARROW = rb"(?:%s|%s ?)=>" % (_PARAMETERS, WORD)
_TYPE = (  # after the arrow of a function's type
    rb"(?:%s ?=> ?){0,3}+(?:void|any|unknown|never|string|number|boolean|bigint|symbol|object"
    rb"|undefined|null|this|readonly|asserts|\w++ is|[A-Z]\w*+)\b(?![.(])" % ROUND
)
_EXPRESSION = rb"(?:[^][(){},;\n]{1,99}+|%s|%s|%s|\n\s*+(?=[.?:&|])){0,60}+" % (
    ROUND,
    SQUARE,
    CURLY,
)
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
            rb"%s(?<!extends )%s(?P<name>#?%s)%s%s"
            % (CALL_START, _NO_KEYWORD, WORD, _PARAMETERS, BRACE)
        ),
        function(
            rb"(?:const|let|var) %s(?:: [^=\n;]{1,200}+| )?=\s*+(?:async ?)?%s(?:\s*+%s)?"
            % (NAME, _ARROW, BRACE)
        ),
        function(  # a property or a field
            rb"(?<![\w$])%s(?= ?[:=])(?:(?:: [^=\n;(),{]{1,200}+| )?=| ?(?P<key>:))\s*+(?:async ?)?"
            rb"(?:function ?\*? ?%s(?=\{)|%s\s*+)(?:%s|(?(key)(?!%s))(?=(?P<body>%s)))"
            % (rb"(?<!type )" + NAME, _PARAMETERS, _ARROW, BRACE, _TYPE, _EXPRESSION)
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
_IMPORT = (
    r"\b(?:(?:import|export) (?:type )?(?P<bound>[\w$,* ]*?(?:\{[\w$,\s]*+\} ?)?)from ?"
    r"|(?:const|let|var) (?P<required>[\w$]++|\{[\w$,:\s]*+\}) = (?:await import|require)\("
    rf"|import ?\(?\s*+|require\(|(?:jest|vi)\.mock\(){QUOTED}"
)
_BINDING = r"(?:type )?([\w$]++|\*)(?:(?: as |: ?)([\w$]++))?"
_MODULE_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".json", ".vue")
_COMPILED_FROM = {"js": ("ts", "tsx", "d.ts"), "jsx": ("tsx",), "mjs": ("mts",), "cjs": ("cts",)}


def _imports(text: str) -> Iterator[Import]:
    for statement in re.finditer(_IMPORT, text):
        side = "bound" if statement["bound"] else "required"
        bound, module = statement[side] or "", statement["module"]
        if not bound or text.startswith(").", statement.end()):  # as in require("a").b
            yield Import(module, "", "", statement.end())
            continue
        for each in re.finditer(_BINDING, bound):
            is_named = 0 <= bound.find("{") < each.start() or each[0] == EVERYTHING
            offset = statement.start(side) + each.start()
            yield Import(module, each[1] if is_named else "", each[2] or each[1], offset)


def _files(module: str, importer: str, project: Project) -> list[str]:
    module = module.partition("?")[0]  # a bundler's options
    is_relative = module.startswith(".")
    places = [f"{importer}/../{module}"] if is_relative else _aliased(module, importer, project)
    return project.first_of(path for place in places for path in _spellings(place))


def _spellings(place: str) -> Iterator[str]:
    stem, _, extension = place.rpartition(".")
    yield place
    yield from (f"{stem}.{each}" for each in _COMPILED_FROM.get(extension, ()))
    yield from (f"{place}{index}{end}" for index in ("", "/index") for end in _MODULE_ENDINGS)


def _aliased(module: str, importer: str, project: Project) -> Iterator[str]:
    """By every tsconfig above the importer, as they extend and refer to one another."""
    for folder in folders_above(importer):
        for path in project.in_folder(folder, ".json"):
            if posixpath.basename(path).startswith(("tsconfig", "jsconfig")):
                for pattern, target in project.parsed(path, _aliases):
                    if found := re.fullmatch(pattern, module):
                        yield posixpath.join(folder, target.replace("*", "".join(found.groups())))


def _aliases(config: bytes) -> list[tuple[str, str]]:
    """From `paths`, the longest prefix first, and `baseUrl`. Its JSON may hold comments."""
    plain = re.sub(rb'(?s)("(?:[^"\\]++|\\.)*+")|//[^\n]*+|/\*.*?(?:\*/|\Z)', rb"\1", config)
    try:
        options = json.loads(re.sub(rb",(?=\s*+[]}])", b"", plain))["compilerOptions"]
        base, paths = options.get("baseUrl", ""), options.get("paths", {})
        names = sorted(paths, key=lambda name: -len(name.partition("*")[0]))
        pairs = [(name, target) for name in names for target in paths[name]]
        return [
            ("(.*)".join(map(re.escape, name.split("*", 1))), posixpath.join(base, target))
            for name, target in ([*pairs, ("*", "*")] if base else pairs)
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []  # TypeScript could not read it either


TYPESCRIPT = Syntax(
    "TypeScript",
    (SLASHES, BLOCK, DOUBLE, SINGLE, TEMPLATE_STRING, REGEX, APPLIED_REGEX),
    C_COMMENTS,
    tokens_with(rb"\+\+|--|\*\*=?|\?\?=?|\?\.(?!\d)|&&=|\|\|="),
    directives=(b"/// <reference", b"/** @jsx", b"/* @jsx", b"/* webpack", b"// @ts-"),
    imports=rb"import [\w$, *]*+(?:\{[\w$,\s]*+\} ?from ?)?(?<!import )\0[^\0]*+\0;?",
    modules=Modules(_imports, _files, folder_file="index"),
    naming=Naming(
        declaration=DECLARATION + rb"|.*\bas NAME\b|.*\b(?:const|let|var) [{\[][^=]*\bNAME\b"
        rb"|\s+(?:\w+: )?NAME(?:,?$|\(.*\): )",
        has_stand_in=rb"\boverride |\bconstructor\(",
    ),
    switches=Switches(
        skip_mark=SKIP_MARK
        + r"|[\w.]+\.(?:(?:skip|todo|fixme|fails|failing|ignore)\b|skipIf\(true\))"
        r"|\{.*\b(?:skip|todo):(?:true|[\"'])",
        focus_mark=r"f(?:it|describe)\b|[\w.]+\.only\b|\{.*\bonly:true",
        skip_statement=r"(?:(?:t|this|ctx|context|test)\.skip|pending)\((?:\)|\0)|" + EARLY_RETURN,
        collected=r"(?:[._-](?:test|spec|cy|e2e)|(?:^|/)(?:tests?|__tests__|spec)/.*)\.[cm]?[jt]sx?$",
    ),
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
