"""Which language a file is in."""

import re
from codecs import BOM_UTF8
from functools import lru_cache

from jitguard.source.languages import LANGUAGES
from jitguard.source.languages.c import C
from jitguard.source.languages.formats import HTML, UNKNOWN
from jitguard.source.languages.javascript import JAVASCRIPT, TYPESCRIPT
from jitguard.source.languages.others import MATLAB
from jitguard.source.syntax import Syntax

_SYNTAX = {
    name: syntax
    for syntax in LANGUAGES.values()
    for name in (*(f".{each}" for each in syntax.extensions.split()), *syntax.other_files.split())
}
_SHEBANG = rb"#! ?(?:\S*/)?(?:env (?:-\S+ )*)?([A-Za-z]+)"


def syntax_of(path: str, first_line: bytes = b"") -> Syntax:
    """The first line that is not blank counts only where `needs_first_line` says so."""
    if syntax := _by_name(path):
        return syntax
    if path.endswith(".m"):
        is_objective_c = first_line.startswith((b"/", b"#", b"@"))
        return C if is_objective_c else MATLAB
    if first_line.startswith(b"#!") and (shebang := re.match(_SHEBANG, first_line[:200])):
        return _SYNTAX.get(shebang[1].decode(), UNKNOWN)
    return UNKNOWN


def syntax_of_file(path: str, content: bytes) -> Syntax:
    return syntax_of(path, content[:1000].removeprefix(BOM_UTF8).lstrip())


@lru_cache(maxsize=1 << 16)
def language_of(path: str) -> Syntax | None:
    """Of a program's source file, by its extension. JavaScript counts as TypeScript here."""
    syntax = _by_name(path)
    if syntax is None or path.rpartition(".")[2] not in syntax.extensions.split():
        return None
    return TYPESCRIPT if syntax is JAVASCRIPT else syntax


def needs_first_line(path: str) -> bool:
    return _by_name(path) is None


@lru_cache(maxsize=1 << 16)
def _by_name(path: str) -> Syntax | None:
    name = path.rpartition("/")[2]
    stem, dot, extension = name.rpartition(".")
    if not dot:
        return _SYNTAX.get(name) if name.lower() != name or name.endswith("file") else None
    if stem.endswith(".html") and extension in ("erb", "j2", "jinja"):
        return HTML
    if syntax := _SYNTAX.get(name) or _SYNTAX.get(f".{extension.lower()}"):
        return syntax
    return _SYNTAX[stem] if stem in ("Dockerfile", "Makefile", ".env") else None
