"""Rust."""

import posixpath
import re
from collections.abc import Iterator

from jitguard.git.process import decode
from jitguard.source.heads import (
    ANGLE,
    BRACE,
    LINE,
    NAME,
    ROUND,
    SQUARE,
    Head,
    Heads,
    SymbolKind,
    function,
    type_,
    variable,
)
from jitguard.source.languages.pieces import (
    C_COMMENTS,
    CHARACTER,
    LONG_DOUBLE,
    NESTED_BLOCK,
    SLASHES,
)
from jitguard.source.modules import Import, Modules, Project, folders_above
from jitguard.source.naming import Naming
from jitguard.source.switches import Switches
from jitguard.source.syntax import Grammar, Syntax, between, tokens_with

_ITEM = LINE + rb"(?:@++ |unsafe |pub(?:\([^()]*+\))? )*+"
_BRACE_OR_END = rb"(?:(?:[^{};[]{1,999}+|%s){0,6}+(?:%s|(?P<body>;)))?" % (SQUARE, BRACE)
_HEADS = Heads(
    (
        function(
            rb"fn(?<!\wfn) (?:r#)?%s(?:[^{};(\[]{1,500}+|%s|%s){1,12}+%s"
            % (NAME, ROUND, SQUARE, BRACE)
        ),
        Head(
            SymbolKind.SCOPE,
            _ITEM + rb"(?:mod|impl(?:%s)?(?:[^{};]{1,200}?\sfor)?)\s++&?(?:'\w++ )?(?:mut |dyn )?"
            rb"(?:\w++::)*+%s[^{};]{0,999}+%s" % (ANGLE, NAME, BRACE),
        ),
        type_(_ITEM + rb"(?:trait|struct|enum|union|type) %s" % NAME + _BRACE_OR_END),
        variable(_ITEM + rb"(?:const|static(?: mut)?) %s ?:" % NAME),
    ),
    decorator=rb"#\[",
    modifiers=rb"pub(?:\([^()]*+\))?|async|unsafe",
    test_mark=r"#\[(?:\w+::)*(?:test|rstest|test_case)\b",
    has_semicolons=True,
)
_TEST_MARK = rb"[\s}]*#\[(?:cfg\(test\)|(?:\w+::)?test\b)"
_TEST_MODULE = rb"mod tests?(?:_\w+)? *\{"
_CRATE_FILES = ("lib.rs", "main.rs")
_FOLDER_FILES = ("mod.rs", *_CRATE_FILES)
_FOLDERS_OF_CRATES = ("tests", "examples", "benches", "bin")  # each file in them is one


def _are_only_tests(lines: list[bytes], heading: bytes) -> bool:
    """Whether all that starts in the margin is marked as a test, and all else is inside a test.

    The hunk's heading stands in for an outline, which would need the whole file.
    """
    code = list(filter(bytes.strip, lines))
    is_marked, is_inside = False, re.match(_TEST_MODULE, heading) is not None
    for line in code:
        if re.match(_TEST_MARK, line):
            is_marked = is_inside = True
        elif line.lstrip().startswith((b"#[", b"}", b"\0")):
            continue
        elif is_marked or (is_inside and line[:1].isspace()):
            is_marked = False
        else:
            return False
    return not is_marked and (is_inside or not code)


def _imports(text: str) -> Iterator[Import]:
    """Only those in the margin, as `super` means something else inside a `mod`."""
    for statement in re.finditer(r"\n(?:pub(?:\(\w++\))? )?(?:mod (\w++)|use ([^;]++));", text):
        if statement[1]:
            yield Import(f"self::{statement[1]}", "", statement[1], statement.end())
        around = [""]
        for each in re.finditer(r"([\w:]*+)\{|\}|([\w:*]++)(?: as (\w++))?", statement[2] or ""):
            if each[2]:
                module, _, name = (around[-1] + each[2]).removesuffix("::self").rpartition("::")
                yield Import(module, name, each[3] or name, statement.start(2) + each.start())
            elif each[0] != "}":
                around.append(around[-1] + each[1])
            elif len(around) > 1:
                around.pop()


def _files(module: str, importer: str, project: Project) -> list[str]:
    if not module:  # `use serde;` takes in a crate
        return []
    first, *parts = module.split("::")
    folder, name = posixpath.split(importer)
    is_root = name in _FOLDER_FILES or posixpath.basename(folder) in _FOLDERS_OF_CRATES
    start = folder if is_root else importer.removesuffix(".rs")
    if first == "crate":
        roots = (posixpath.join(f, each) for f in folders_above(importer) for each in _CRATE_FILES)
        start = posixpath.dirname((project.first_of(roots) or [importer])[0])
    elif crates := [
        p for p in project.ending_with("Cargo.toml") if project.parsed(p, _crate) == first
    ]:
        start = posixpath.join(posixpath.dirname(crates[0]), "src")
    elif first != "self":
        parts.insert(0, first)
    place = posixpath.normpath(posixpath.join(start, *(".." if p == "super" else p for p in parts)))
    return project.first_of([f"{place}.rs", *(f"{place}/{each}" for each in _FOLDER_FILES)])


def _crate(manifest: bytes) -> str | None:
    found = re.search(rb'(?m)^name *= *"(.*)"', manifest)
    return decode(found[1]).replace("-", "_") if found else None


RUST = Syntax(
    "Rust",
    (
        SLASHES,
        NESTED_BLOCK,
        between(rb'#(?<=r#)(?P<tag>#*+)"', rb'"#(?P=tag)'),
        rb'"(?<=r")[^"]*+"?',
        LONG_DOUBLE,
        CHARACTER,
    ),
    C_COMMENTS,
    tokens_with(rb"::|\.\.=?"),
    Grammar.FREE,
    imports=rb"(?:pub(?:\(\w++\))? )?(?:use [\w:{},*\s]{1,4000}+|mod \w++|extern crate [\w ]++);",
    modules=Modules(_imports, _files, "::", "mod"),
    naming=Naming(declares_types=True, makes_names=rb"macro_rules!", private=rb"^(?!.*\bpub\b)"),
    switches=Switches(skip_mark=r"#\[(?:ignore\b|cfg\((?:any\(\)|false)\))"),
    extensions="rs",
    test_files=("*_test.rs", "*_tests.rs", "tests.rs"),
    inline_tests=_are_only_tests,
    heads=_HEADS,
)
