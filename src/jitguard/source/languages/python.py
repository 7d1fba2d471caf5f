"""Python, and the languages that are written like it."""

import posixpath
import re
import sys
from collections.abc import Iterator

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
from jitguard.source.modules import Import, Modules, Project, nearest
from jitguard.source.naming import Naming
from jitguard.source.switches import EARLY_RETURN, Switches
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
_IMPORT = r"\n[ \t]*+(?:from ([\w.]++) )?import ?(\([^()]*+\)|(?<= )(?:[\w.,* ]++|\\\n)++)"
_MODULE_ENDINGS = ("/__init__.py", ".py", ".pyx", ".pyi")
_SKIP = r"skip\b|skip[Ii]f\(True\b|xfail(?:$|\((?:\)|reason|strict|raises|run))"
_SOURCE_FOLDERS = ("", "src", "lib")


def _imports(text: str) -> Iterator[Import]:
    for statement in re.finditer(_IMPORT, text):
        for each in re.finditer(r"([\w.]++|\*)(?:\s++as\s++(\w++))?", statement[2]):
            module, name = (statement[1], each[1]) if statement[1] else (each[1], "")
            yield Import(module, name, each[2] or each[1], statement.start(2) + each.start())


def _files(module: str, importer: str, project: Project) -> list[str]:
    name = module.lstrip(".")
    stem = name.replace(".", "/")
    if dots := len(module) - len(name):
        stem = posixpath.normpath(posixpath.join(importer, *[".."] * dots, stem))
        return project.first_of(stem + ending for ending in _MODULE_ENDINGS)
    if (top := name.partition(".")[0]) in sys.stdlib_module_names:
        return []
    paths = [
        path
        for ending in _MODULE_ENDINGS
        for path in project.ending_with(stem + ending)
        if _is_root(path.removesuffix(stem + ending), top, importer, project)
    ]
    return nearest(paths, importer)


def _is_root(folder: str, top: str, importer: str, project: Project) -> bool:
    """A package may be installed from any folder that is none itself. A module must be near."""
    if folder and f"{folder}__init__.py" in project.paths:
        return False
    is_package = f"{folder}{top}/__init__.py" in project.paths
    return is_package or importer.startswith(folder) or folder[:-1] in _SOURCE_FOLDERS


PYTHON = Syntax(
    "Python",
    (HASH, *TRIPLE, _f_string(b'"'), _f_string(b"'"), DOUBLE, SINGLE, JOINT),
    (b"#",),
    tokens_with(rb"\*\*=?|//=?|:=|(?<![^\n])[ \t]++(?=\S)"),
    Grammar.PYTHON,
    directives=(b"#!", b"# cython:", b"# distutils:"),
    imports=rb"(?:from [\w.]++ )?import (?:\([\w,\s]*+\)|[\w., ]*+(?:\\\n[\w., ]++){0,40}+)",
    modules=Modules(_imports, _files, ".", "__init__"),
    naming=Naming(
        makes_names=rb"def __getattr__\(|globals\(\)",
        has_stand_in=rb"__\w+__|@override",
        has_entry_points=True,
    ),
    switches=Switches(
        skip_mark=rf"@(?:\w+\.)*(?:{_SKIP}|expectedFailure\b)",
        skip_statement=rf"pytestmark = \[?\s*+[\w.]+\.(?:{_SKIP})|__test__ = False|{EARLY_RETURN}"
        r"|(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|raise (?:\w+\.)*SkipTest",
        unseen_head=r"class (?!Test)\w+:",
        collected=r"(?:(?:^|/)test[^/]*|tests?)\.py$",
        set_up=r"setUp(?:Class)?|setup_(?:method|class)",
        can_shadow=True,
    ),
    extensions="py pyi pyx pxd pyw mojo ipynb",
    other_files=".bzl .bazel .star BUILD WORKSPACE SConstruct SConscript Tiltfile python pypy uv",
    test_files=("test_*.py", "*_test.py", "conftest.py", "tests.py"),
    openings=(SHEBANG, DECLARED_ENCODING),
    lookalikes=_LOOKALIKES,
    heads=_HEADS,
)
