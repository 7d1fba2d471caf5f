"""Whether a file uses a given definition, and not just something else of the same name."""

import posixpath
import re

from jitguard.findings.file_names import stem_of
from jitguard.git.change import Hunk
from jitguard.git.process import encode
from jitguard.source.detection import language_of
from jitguard.source.file_diff import FileDiff
from jitguard.source.file_version import FileVersion
from jitguard.source.heads import SymbolKind
from jitguard.source.languages.c import C
from jitguard.source.languages.go import GO
from jitguard.source.languages.java import JAVA
from jitguard.source.languages.javascript import TYPESCRIPT
from jitguard.source.languages.python import PYTHON
from jitguard.source.languages.ruby import RUBY
from jitguard.source.languages.rust import RUST
from jitguard.source.languages.shell import SHELL
from jitguard.source.lines import Lines
from jitguard.source.outline import Symbol, outline_of_lines

_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_LONGEST_LINE = 500
_WITH_MODULES = (PYTHON, TYPESCRIPT)
_KNOWN = (*_WITH_MODULES, C, GO, JAVA, RUBY, RUST, SHELL)
_NAMEABLE = (SymbolKind.FUNCTION, SymbolKind.TYPE, SymbolKind.VARIABLE)
_WORD = rb"\w[\w-]*+"  # Ruby's `empty?` is looked for as `empty`
# What declares a name and is no symbol: a local variable, a field, or a function without a body.
_DECLARED = (
    rb"\s*(?:(?:const|let|var|local|self|exports)[ .])?%(name)s(?:(?:: [^=]+)? :?= | +[\w*\[])"
    rb"|.*\b(?:fn|func|function) %(name)s\b"
)
_DECLARED_IN_JAVA = rb".*(?<!return)(?<!new)(?<!else)(?<!throw)(?<!-)[\w>\]] %(name)s\s*[(=;,)]"
_OF_ANY_JAVA_OBJECT = (b"toString", b"equals", b"hashCode")


def may_define(lines: Lines) -> list[bytes]:
    """The names that a hunk's side seems to define, although the rest of a head may lie below."""
    if not lines.has_code():
        return []
    code = lines.outside_strings()
    rest = b")" * (code.count(b"(") - code.count(b")")) + b"{\n"
    outline = outline_of_lines(Lines(lines.text + rest, lines.syntax), _NAMEABLE)
    return [name for symbol in outline.symbols if (name := _word_of(symbol))]


def deleted_definitions(diff: FileDiff, hunks: list[Hunk]) -> list["GoneDefinition"]:
    """Those whose heads are among the deleted lines, and that other code could name."""
    if language_of(diff.file.path) not in _KNOWN:
        return []
    lines = {hunk.old_start + offset for hunk in hunks for offset in range(len(hunk.deleted))}
    return [
        GoneDefinition(symbol, diff)
        for symbol in diff.old.outline.symbols
        if symbol.start in lines and symbol.kind in _NAMEABLE and _is_only_here(symbol, diff)
    ]


def _is_only_here(symbol: Symbol, diff: FileDiff) -> bool:
    """Not if a base class has it too, or a header of C++ declares it, or a build generates it."""
    name = _word_of(symbol)
    if not name or symbol.is_local or symbol.has_mark("Override"):
        return False
    if diff.syntax is JAVA:
        return name not in _OF_ANY_JAVA_OBJECT and b"import lombok" not in diff.new.content
    return diff.syntax is not C or symbol.qualified_name == symbol.name


def _word_of(symbol: Symbol) -> bytes:
    word = re.match(_WORD, encode(symbol.name))
    return word[0] if word else b""


class GoneDefinition:
    def __init__(self, symbol: Symbol, diff: FileDiff) -> None:
        self.name, self.home = _word_of(symbol), diff.file.path
        self.is_macro = symbol.has_mark("define")
        self._symbol, self._language = symbol, language_of(self.home)
        self._is_member = diff.old.lines[symbol.start - 1][:1].isspace()
        self._name, self._stem = re.escape(self.name), re.escape(encode(stem_of(self.home)))
        # Made of several words, and so unlikely to be a local variable's or a library's too.
        self._is_telling = len(self.name) >= 7 and bool(
            re.search(rb"[^_]_[^_]|[a-z][A-Z]", self.name)
        )

    @property
    def is_local(self) -> bool:
        """Whether only its own file can use it, or can be told to."""
        has_mark, is_member = self._symbol.has_mark, self._is_member
        if self._language is C:
            is_header = self.home.rpartition(".")[2].startswith("h")
            return not is_header and (has_mark("static") or self.is_macro)
        if self._language is RUST:
            return is_member or not has_mark("pub")
        if self._language is JAVA:
            return has_mark("private")
        return is_member and self._language in _WITH_MODULES

    @property
    def is_found_by_import(self) -> bool:
        """Then a use says which file it means, and another file's like name does not matter."""
        return self._language in _WITH_MODULES and not self.is_local

    def is_visible_in(self, path: str) -> bool:
        language = language_of(path)
        if self._language is GO and self.name[:1].islower():
            return language is GO and posixpath.dirname(path) == self._folder
        # Python's entry points stand in settings.
        return language is self._language or (language not in _KNOWN and self._language is PYTHON)

    def is_defined_in(self, version: FileVersion) -> bool:
        """As a definition, a variable or a field."""
        symbols = version.outline.symbols
        if any(
            _word_of(each) == self.name for each in symbols if each.kind is not SymbolKind.SCOPE
        ):
            return True
        if self._language in (SHELL, RUBY):  # "name word" is a call there
            return False
        declared = _DECLARED_IN_JAVA if self._language is JAVA else _DECLARED
        lines = (line[:_LONGEST_LINE] for line in version.code if self.name in line)
        return any(re.match(declared % {b"name": self._name}, line) for line in lines)

    def first_use(self, path: str, code: list[bytes]) -> int | None:
        """The number of the line, from 1."""
        if language_of(path) not in _KNOWN:
            return self._first(rb"\b%s[:.]%s\b" % (self._stem, self._name), code, in_strings=True)
        if self._language is GO:
            return self._use_in_go(path, code)
        if path == self.home and self._is_member and self._language in _WITH_MODULES:
            return self._first(rb"\b(?:self|this|cls)\.%s\(" % self._name, code)
        if path == self.home or self._language in (C, SHELL):
            return self._plain_use(path, code)
        if self._language is JAVA and self._symbol.kind is SymbolKind.FUNCTION:
            return self._call_in_java(code)
        # Ruby's and Java's classes are named for their files.
        qualified = rb"(?<![\w.])(?i:%s)(?:\.|::)%s\b" % (
            self._stem.replace(b"_", b"_?"),
            self._name,
        )
        return self._import(code) or (self._first(qualified, code) if self._is_telling else None)

    @property
    def _folder(self) -> str:
        return posixpath.dirname(self.home)

    def _call_in_java(self, code: list[bytes]) -> int | None:
        """On its class, on a new object of it, or on a variable that this file declares as one."""
        parent = self._symbol.parent
        owner = re.escape(encode(parent.name)) if parent else self._stem
        declaration = rb"\b%s(?:<[^;(){}]*>)? (\w++)|\bvar (\w++) = new %s\b" % (owner, owner)
        variables = {b"".join(names) for names in re.findall(declaration, b"\n".join(code))}
        receivers = b"|".join([rb"%s(?:<>)?(?:\([^()]*+\))?" % owner, *sorted(variables)])
        return self._first(
            rb"(?<![\w.])(?:this\.)?(?:%s)(?:\.|::)%s\b" % (receivers, self._name), code
        )

    def _use_in_go(self, path: str, code: list[bytes]) -> int | None:
        if self._symbol.qualified_name != self._symbol.name:  # any type may have such a method
            return None
        if posixpath.dirname(path) == self._folder:
            return self._plain_use(path, code)
        if not any(line.endswith(encode(f'/{self._folder}"')) for line in code):
            return None
        package = re.escape(encode(posixpath.basename(self._folder)))
        return self._first(rb"\b%s\.%s\b" % (package, self._name), code)

    def _plain_use(self, path: str, code: list[bytes]) -> int | None:
        if not self._is_telling and path != self.home:
            return None
        use = rb"(?<![\w.$:-])(?<!->)%s\b(?![-:]| ?=[^=]| :=)" % self._name
        if self._is_member or not self._is_telling:
            use += rb"\("
        # A prototype that is left over stands at the margin, and harms nothing.
        return self._first(rb"^\s.*?" + use if self._language is C else use, code)

    def _import(self, code: list[bytes]) -> int | None:
        text, name, stem = b"\n".join(code), self._name, self._stem
        if self._language is PYTHON:
            form = rb"from (?:[\w.]*\.)?%s import (?:\([^)]*?|[^\n(]*?)(?<!as )\b(%s)\b" % (
                stem,
                name,
            )
        elif self._language is TYPESCRIPT:
            form = rb"(?<!as )\b(%s)\b[\w\s,]*+\} (?:from |= require\()[^\n]*/%s[.'\"]" % (
                name,
                stem,
            )
        elif self._language is RUST:
            form = rb"\buse [\w:]*\b%s::(?:\{[^}]*?)?\b(%s)\b" % (stem, name)
        else:
            return None
        found = re.search(form, text)
        return text.count(b"\n", 0, found.start(1)) + 1 if found else None

    def _first(self, pattern: bytes, code: list[bytes], in_strings: bool = False) -> int | None:
        for number, line in enumerate(code, 1):
            if self.name in line:
                start = line[:_LONGEST_LINE]
                if re.search(pattern, start if in_strings else re.sub(_STRING, b'""', start)):
                    return number
        return None
