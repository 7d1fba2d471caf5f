"""Java, and Groovy and Solidity, which are written like it."""

import re
from collections.abc import Iterator

from jitguard.source.heads import (
    ANNOTATION,
    BRACE,
    BY_KEYWORD,
    CALL_START,
    CLASS,
    NAME,
    NO_KEYWORD,
    ROUND,
    Heads,
    function,
    test,
    variable,
)
from jitguard.source.languages.pieces import (
    BLOCK,
    C_COMMENTS,
    C_TOKENS,
    DOTTED_IMPORT,
    DOUBLE,
    INTERPOLATED,
    REGEX,
    SINGLE,
    SLASHES,
    TRIPLE,
)
from jitguard.source.modules import EVERYTHING, Import, Modules, Project
from jitguard.source.naming import Naming
from jitguard.source.switches import EARLY_RETURN, SKIP_MARK, Switches
from jitguard.source.syntax import SPACED, Grammar, Syntax, between

_METHOD = rb"%s%s\s*+%s\s*+(?:throws[\w\s.,]++)?%s" % (NO_KEYWORD, NAME, ROUND, BRACE)
JAVA_HEADS = Heads(
    (
        function(CALL_START + rb"(?<!record )" + _METHOD),
        CLASS,
        variable(rb"static (?:[\w.<>\[\],?]++ ){1,8}?%s\s*+[=;]" % NAME),
    ),
    decorator=ANNOTATION,
    modifiers=b"public|protected|private|static|final|abstract|default|synchronized",
    test_name=r"test(?![a-z])",  # JUnit 3
    test_mark=r"@(?:[\w.]+\.)?(?:(?:Parameterized|Repeated)?Test|TestFactory|TestTemplate)\b",
    has_semicolons=True,
)
_GROOVY_HEADS = JAVA_HEADS._replace(
    heads=(
        test(rb'def (?P<name>"++)%s\s*+%s' % (ROUND, BRACE)),  # Spock
        function(rb"(?<=[\w>\]] )" + _METHOD),  # without a type, it is a call with a closure
        CLASS,
    ),
    has_semicolons=False,
)
_DOLLAR_SLASHY = between(rb"\$/(?<=[\s(\[=~,]\$/)", rb"/\$")
_CLASS_FILES = (".java", ".kt", ".scala", ".groovy")


def _imports(text: str) -> Iterator[Import]:
    for each in re.finditer(
        r"\n(?:package ([\w.]++)|import (?:static )?([\w.]+)\.(\w++|\*))", text
    ):
        name = each[3] or EVERYTHING
        yield Import(each[1] or each[2], name, name, each.end())


def _files(module: str, importer: str, project: Project) -> list[str]:
    """Of a class, or of a package, which may lie in several source folders."""
    stem = module.replace(".", "/")
    if not module.islower():
        return [path for ending in _CLASS_FILES for path in project.ending_with(stem + ending)]
    folders = project.folders_ending_with(stem)
    return [path for folder in folders for path in project.in_folder(folder, _CLASS_FILES)]


JAVA_MODULES = Modules(_imports, _files, ".")
JAVA = Syntax(
    "Java",
    (SLASHES, BLOCK, TRIPLE[0], DOUBLE, SINGLE),
    C_COMMENTS,
    C_TOKENS,
    Grammar.FREE,
    imports=DOTTED_IMPORT,
    modules=JAVA_MODULES,
    naming=Naming(
        declaration=rb".*(?<!return)(?<!new)(?<!else)(?<!throw)(?<!-)[\w>\]] NAME\s*[(=;,)]"
        rb"|\s+(?=[A-Z])NAME\s*(?:[(,;]|$)",  # an enum's constant
        makes_names=rb"import lombok|\brecord \w+\(",
        has_stand_in=rb"@Override|\b(?:toString|equals|hashCode)\(",
        private=rb"\bprivate ",
        has_packages=True,
        has_implicit_this=True,
        declares_types=True,
    ),
    switches=Switches(
        skip_mark=rf"{SKIP_MARK}|@Test\(.*enabled=false",
        skip_statement=r"(?:\w+\.)?(?:assumeTrue\(false|assumeFalse\(true)\b|" + EARLY_RETURN,
        unseen_head=r"(?:@\w+ )*private [\w ]*void ",
    ),
    has_plain_blocks=True,
    extensions="java apex",
    other_files=".aidl",
    heads=JAVA_HEADS,
)
SOLIDITY = JAVA._replace(
    name="Solidity", naming=None, modules=None, extensions="sol", other_files="", heads=BY_KEYWORD
)
GROOVY = JAVA._replace(
    name="Groovy",
    naming=None,
    pieces=(SLASHES, BLOCK, *TRIPLE, INTERPOLATED, SINGLE, _DOLLAR_SLASHY, REGEX),
    tokens=SPACED,
    grammar=Grammar.LINES,
    extensions="groovy",
    other_files=".gradle Jenkinsfile groovy",
    heads=_GROOVY_HEADS,
)
