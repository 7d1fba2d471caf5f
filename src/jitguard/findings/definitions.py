"""The names that some lines define, and how far each can be seen. Patterns stand in for parsers."""

import re
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple


class Language(Enum):
    C = "c h cc cpp cxx hh hpp hxx"
    GO = "go"
    JAVA = "java"
    JAVASCRIPT = "js jsx mjs cjs ts tsx mts cts"
    PYTHON = "py pyi"
    RUBY = "rb rake"
    RUST = "rs"
    SHELL = "sh bash zsh fish"


class Definition(NamedTuple):
    name: bytes
    line: bytes

    @property
    def is_member(self) -> bool:
        return self.line[:1].isspace()


_LONGEST_LINE = 300
_BY_EXTENSION = {extension: each for each in Language for extension in each.value.split()}
# Each starts at the beginning of a line. The last group that matches is the name.
_DEFINITIONS = {
    Language.C: rb"# ?define (\w+)|(?:[A-Za-z_][\w:<>*& \t]*[ *&])?(\w+)\((?![^\n]*;)",
    Language.GO: rb"func (?:\([^)\n]*\) )?(\w+)|(?:type|var|const) (\w+)",
    Language.JAVA: rb"[ \t]*+(?:(?:public|protected|private|static|final) )+[^\n=(]*?(\w+) ?[(=]",
    Language.JAVASCRIPT: rb"(?:export )?(?:declare )?(?:async |abstract )?"
    rb"(?:function\*?|class|const|let|var|interface|type|enum) (\w+)"
    rb"|(?:module\.)?exports\.(\w+) ="
    rb"|[ \t]++(?:(?:static|async|public|private) )*(?!if|for|while|switch|catch|function)"
    rb"(\w+)\([^\n()]*\)(?:: [^\n{]+)? \{",
    Language.PYTHON: rb"[ \t]*+(?:(?:async )?def|class) (\w+)|(_?[A-Z][A-Z\d_]+)(?:: [^\n=]+)? = ",
    Language.RUBY: rb"[ \t]*+(?:def (?:self\.)?|class |module )(\w+)",
    Language.RUST: rb"[ \t]*+(?:pub(?:\(\w+\))? )?(?:(?:async|const|unsafe) )*"
    rb"(?:fn|struct|enum|trait|const|static) (\w+)",
    Language.SHELL: rb"function (\w[\w-]*)|(\w+) ?\(\)",
}


@lru_cache(1 << 16)
def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(path.rpartition(".")[2])


def names_defined(code: Sequence[bytes], path: str) -> list[Definition]:
    """In lines without their comments."""
    language = language_of(path)
    if language is None:
        return []
    pattern = re.compile(_DEFINITIONS[language])
    return [
        Definition(found[found.lastindex or 0], line)
        for line in code
        if (found := pattern.match(line, 0, _LONGEST_LINE))
    ]
