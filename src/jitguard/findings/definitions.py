"""The definitions that a change takes out of their files, and how code would use or define one."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from jitguard.git.process import decode, encode
from jitguard.source.detection import language_of
from jitguard.source.file_diff import FileDiff
from jitguard.source.file_version import FileVersion
from jitguard.source.heads import SymbolKind
from jitguard.source.kinds import Kind, kind_of
from jitguard.source.lines import Lines
from jitguard.source.naming import Naming
from jitguard.source.outline import Symbol, outline_of_lines

_NAMEABLE = (SymbolKind.FUNCTION, SymbolKind.TYPE, SymbolKind.VARIABLE)
_WORD = rb"\w[\w-]*+"  # Ruby's `empty?` is looked for as `empty`
_TELLING = rb"(?=.{7}).*(?:[^_]_[^_]|[a-z][A-Z])"  # several words, so seldom a library's name too
_STRING = rb"\0[^\0]*+\0"
_BARE = rb"(?<![\w.$:-])(?<!->)%s\b(?![-:]| ?=[^=]| :=)"
_PROTOTYPE = rb"[^\s=][^=]*\);"  # one that is left over harms nothing
_NEAR = 200  # characters
_DOT = rb"(?:\.|::)"


def gone_definitions(diff: FileDiff) -> list["GoneDefinition"]:
    """A member is left out if its type goes too."""
    file, language = diff.file, language_of(diff.file.path)
    if not (language and language.naming) or kind_of(file.path, file.is_test) is not Kind.CODE:
        return []
    if file.status != "D" and not _seems_to_lose_a_name(diff):
        return []
    kept = {_word_of(symbol) for symbol in diff.new.outline.symbols}
    gone = {
        _word_of(symbol): symbol
        for symbol in diff.old.outline.symbols
        if symbol.kind in _NAMEABLE and not symbol.is_local and _word_of(symbol) not in kept
        if symbol.parent is None or _word_of(symbol.parent) in kept
    }
    return [GoneDefinition(symbol, diff, language.naming) for name, symbol in gone.items() if name]


def _seems_to_lose_a_name(diff: FileDiff) -> bool:
    """By the hunks alone, which spares most files an outline."""
    old = {name for edit in diff.edits for name in _seems_to_define(edit.old)}
    return bool(old and old.difference(*(_seems_to_define(edit.new) for edit in diff.edits)))


def _seems_to_define(lines: Lines) -> list[bytes]:
    """The rest of a head may lie below the hunk."""
    if not lines.has_code():
        return []
    code = lines.outside_strings()
    rest = b")" * (code.count(b"(") - code.count(b")")) + b"{\n"
    outline = outline_of_lines(Lines(lines.text + rest, lines.syntax), _NAMEABLE)
    return list(map(_word_of, outline.symbols))


def _word_of(symbol: Symbol) -> bytes:
    word = re.match(_WORD, encode(symbol.name))
    return word[0] if word else b""


class GoneDefinition:
    def __init__(self, symbol: Symbol, diff: FileDiff, naming: Naming) -> None:
        self.name, self.home, self.naming = _word_of(symbol), diff.file.path, naming
        self.owner = encode(symbol.qualified_name.removesuffix(symbol.name).rstrip(".:"))
        self.is_telling = bool(re.match(_TELLING, self.name))
        self._symbol, self._diff, self._name = symbol, diff, re.escape(self.name)
        self._head = b" ".join(diff.old.code[symbol.top - 1 : symbol.start])

    @property
    def may_be_missed(self) -> bool:
        is_named = not self.is_private or self.name in self._diff.new.content
        return is_named and not self.is_declared_in(self._diff.new) and not self._has_stand_in()

    @property
    def has_one_home(self) -> bool:
        """Whether it is a member of a class that can get it from nowhere else."""
        is_in_class = self._symbol.parent and self._symbol.parent.kind is SymbolKind.TYPE
        return bool(is_in_class) and not self._bases(self._diff.new)

    def _has_stand_in(self) -> bool:
        """Whether its name may still mean something that this repository does not define."""
        symbol, code = self._symbol, self._diff.old.code
        body = b"\n".join(code[symbol.start : symbol.end])
        passes_call_on = re.search(rb"\.%s\(" % self._name, body) if self.owner else None
        is_indented = code[symbol.start - 1][:1].isspace()  # so under an `if`, or in an object
        is_loose = is_indented and symbol.kind is SymbolKind.FUNCTION and not self.owner
        bases = self._bases(self._diff.new)
        is_conditional = self.naming.is_global and b"#if" in self._diff.file.patch
        return bool(
            passes_call_on
            or is_loose
            or (bases and not (self.is_telling and bases <= self._bases(self._diff.old)))
            or (is_conditional and symbol.has_mark("define"))
            or re.search(self.naming.has_stand_in, self._head)
            or re.search(self.naming.makes_names, self._diff.new.content)
        )

    def _bases(self, version: FileVersion) -> set[bytes]:
        """Of its type. One may well have a member of a short name, and a new one of any name."""
        types = version.outline.named(decode(self.owner)) if self.owner else []
        codes = (b"\n".join(version.code[each.start - 1 : each.end]) for each in types)
        return {base for code in codes for base in re.findall(self.naming.base, code)}

    @property
    def is_private(self) -> bool:
        """Whether only its own file can name it. What a C header has is its includers' too."""
        is_header = self.home.rpartition(".")[2].startswith("h")
        return not is_header and bool(re.search(self.naming.private, self._head))

    @cached_property
    def scope(self) -> str:
        """How the paths begin of the files that matter to it."""
        is_near = re.search(self.naming.private_to_folder, self._head)
        return self.home.removesuffix(posixpath.basename(self.home)) if is_near else ""

    def is_declared_in(self, version: FileVersion) -> bool:
        """By a line's looks, which is quick."""
        if self.name not in version.content:
            return False
        pattern = re.compile(self.naming.declaration.replace(b"NAME", self._name))
        return any(pattern.match(line) for _, line in self._around(version.lines)) and any(
            pattern.match(line) for _, line in self._lines(version)
        )

    def is_defined_in(self, version: FileVersion) -> bool:
        return self.name in version.content and (
            self.is_declared_in(version)
            or any(
                _word_of(symbol) == self.name and symbol.kind is not SymbolKind.SCOPE
                for symbol in version.outline.symbols
            )
        )

    def bare_use(self, version: FileVersion, is_home: bool) -> int | None:
        """The number of the first line. A short name may be a local variable's, unless called."""
        if not (self.is_telling or is_home or self.naming.has_packages):
            return None
        must_call = self.owner or not self.is_telling
        return self._first(_BARE % self._name + (rb"\(" if must_call else b""), version)

    def use_through(self, alias: str, version: FileVersion) -> int | None:
        if not any(encode(alias) + dot + self.name in version.content for dot in (b".", b"::")):
            return None
        return self._first(
            rb"(?<![\w.])%s%s%s\b" % (re.escape(encode(alias)), _DOT, self._name), version
        )

    def use_as_member(self, version: FileVersion, is_home: bool) -> int | None:
        """On anything if its name is telling, or else on what the file shows to be of its type."""
        if is_home and self.naming.has_implicit_this and (line := self.bare_use(version, True)):
            return line
        is_open = not self.naming.declares_types and self._symbol.kind is SymbolKind.FUNCTION
        if self.is_telling and is_open:
            return self._first(rb"\.%s\(" % self._name, version)
        if self.owner not in version.content:
            return None
        owner = re.escape(self.owner)
        made = rb"\b(\w++)(?:: | :?= (?:new |&)?| \*?)(?:\w++\.)*%s\b" % owner
        declared = rb"%s(?<!\w%s)(?:<[^;(){}]*>)? (\w++)" % (owner, owner)
        text = b"\n".join(line for line in version.code if self.owner in line)
        variables = {*re.findall(made, text), *re.findall(declared, text)}
        receivers = [rb"%s(?:<>)?(?:\([^()]*+\))?" % owner, *sorted(variables)]
        receivers += [b"self", b"this", b"cls"] if is_home else []
        use = rb"(?<![\w.])(?:this\.|self\.)?(?:%s)%s%s\b" % (
            b"|".join(receivers),
            _DOT,
            self._name,
        )
        return self._first(use, version)

    def _first(self, pattern: bytes, version: FileVersion) -> int | None:
        if not any(re.search(pattern, line) for _, line in self._around(version.lines)):
            return None  # which spares most files a reading
        for number, line in self._lines(version):
            is_prototype = self.naming.is_global and re.fullmatch(_PROTOTYPE, line)
            if re.search(pattern, line) and not is_prototype:
                return number
        return None

    def _lines(self, version: FileVersion) -> Iterator[tuple[int, bytes]]:
        """Without comments and strings."""
        lines = (
            re.sub(_STRING, b'""', line) if self.name in line else b"" for line in version.marked
        )
        return self._around(lines)

    def _around(self, lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
        """The code near each mention, with its line's number. A bundle's line may be endless."""
        for number, line in enumerate(lines, 1):
            if line.find(self.name) >= 0:  # on bytes, `in` takes twice as long
                for found in re.finditer(self._name, line):
                    yield number, line[max(0, found.start() - _NEAR) : found.end() + _NEAR]
