"""Go."""

import posixpath
import re
from collections.abc import Iterator

from jitguard.git.process import decode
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
from jitguard.source.modules import EVERYTHING, QUOTED, Import, Modules, Project
from jitguard.source.naming import DECLARATION, Naming
from jitguard.source.switches import EARLY_RETURN, Switches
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
_CGO_PREAMBLE = Lookalike(rb'\A(?>.*?(?m:^)package [^\n]*+\n)(.*(?:import |\n\t)"C")', (b'"C"',))


def _imports(text: str) -> Iterator[Import]:
    if package := re.search(r"\npackage ", text):
        yield Import(".", EVERYTHING, "", package.end())
    for statement in re.finditer(r"\nimport ?(?:\([^()]*+\)|[^\n]*+)", text):
        for each in re.finditer(rf"(?:\s(?!import )(?P<alias>[\w.]++) )?{QUOTED}", statement[0]):
            alias = each["alias"] or each["module"].rpartition("/")[2]
            name = EVERYTHING if alias == "." else ""
            yield Import(each["module"], name, alias, statement.start() + each.end())


def _files(module: str, importer: str, project: Project) -> list[str]:
    """A package's tests are seen only by its other tests."""
    folders = [posixpath.dirname(importer)] if module == "." else _folders(module, project)
    paths = [path for folder in folders for path in project.in_folder(folder, ".go")]
    sees_tests = module == "." and importer.endswith("_test.go")
    return [path for path in paths if sees_tests or not path.endswith("_test.go")]


def _folders(module: str, project: Project) -> Iterator[str]:
    for path in project.ending_with("go.mod"):
        root = project.parsed(path, _module_name)
        if root and f"{module}/".startswith(f"{root}/"):
            yield (posixpath.dirname(path) + module.removeprefix(root)).lstrip("/")


def _module_name(go_mod: bytes) -> str:
    found = re.search(rb'(?m)^module\s+"?([^\s"]+)', go_mod)
    return decode(found[1]) if found else ""


GO = Syntax(
    "Go",
    (SLASHES, BLOCK, DOUBLE, SINGLE, rb"`[^`]*+`?"),
    C_COMMENTS,
    tokens_with(rb"\+\+|--|:=|<-|&\^=?"),
    directives=(b"//go:", b"// +", b"//export ", b"// #cgo", b"// #include", b"/*\n#"),
    imports=rb"(?:import |(?<=\n\t)(?!return ))(?:[\w.]++ )?\0\"[^\0\1]*+\0",
    modules=Modules(_imports, _files, imports_folders=True),
    naming=Naming(
        declaration=DECLARATION + rb"|\t+NAME\(.*\) [^{]+$|.*\bNAME(?:, \w+)* :=",
        has_stand_in=rb"^func (?:min|max|clear|init|main)[(\[]",
        base=rb"\n\t\*?(\w+\.[A-Z]\w*)(?=\n)",  # embedded from another package
        private_to_folder=rb"^(?:func (?:\(.*?\) )?|type |var |const |\t)[a-z_]",
        has_packages=True,
    ),
    switches=Switches(
        skip_statement=rf"(?:[tbf]|\w+\.T\(\))\.Skip(?:f|Now)?\(|\0//go:build\x01ignore|{EARLY_RETURN}",
        collected=r"(?:^|/)[^_./][^/]*_test\.go$",
        assertion=r"(?:assert|require)\.(?!NoError)|Expect\("
        r"|if (?![^\n]*\berr != nil \{)[^\n]*\{\n\s*+t\.(?:Error|Fatal)",
    ),
    extensions="go",
    test_files=("*_test.go", "*_tests.go"),
    lookalikes=(_CGO_PREAMBLE,),
    heads=_HEADS,
)
