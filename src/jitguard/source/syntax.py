"""What is known of a language, and the means to write its comments, strings and tokens.

The patterns stay text until a file needs them, so a hook compiles only what it reads.
"""

import re
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import NamedTuple

from jitguard.source.heads import ONLY_TESTS, Heads
from jitguard.source.modules import Modules
from jitguard.source.naming import Naming
from jitguard.source.switches import Switches

SHEBANG = rb"#! ?/[^\n]*+"  # the system takes a carriage return for a part of the program's name


class Grammar(Enum):
    """What ends a statement, and so which line breaks are layout."""

    LINES = "lines"  # any line break may
    FREE = "free"  # no line break does
    C = "c"  # a line break ends only a directive, such as #define
    PYTHON = "python"


class Lookalike(NamedTuple):
    """What looks like a comment or like layout, and may be neither.

    A group in `places` holds lines that count as written. A match without one skips text.
    """

    places: bytes
    only_with: tuple[bytes, ...] = ()  # the file has all of these patterns


class Syntax(NamedTuple):
    """`pieces` finds comments and strings; those that start with one of `comments` are comments.

    A piece starts with a literal, which lets `re` skip to it. Once begun it always matches, to the
    end of the line or the file if need be, so no text is searched twice. It never looks at another
    line without taking the line break in.
    """

    name: str
    pieces: tuple[bytes, ...]
    comments: tuple[bytes, ...]
    tokens: bytes  # white space that this skips is layout
    grammar: Grammar = Grammar.LINES
    directives: tuple[bytes, ...] = ()  # comments that a compiler obeys
    imports: bytes = b""  # one statement, from its first word to its end
    modules: Modules | None = None  # how to read imports, and find their files
    naming: Naming | None = None
    switches: Switches = Switches()
    has_plain_blocks: bool = False  # /* ends at the first */
    has_jsx: bool = False
    keeps_returns: bool = False  # a carriage return is part of its line
    code_tags: tuple[bytes, bytes] | None = None  # a file is text until the first of these
    openings: tuple[bytes, ...] = (SHEBANG,)  # what has its effect only at the top of a file
    lookalikes: tuple[Lookalike, ...] = ()
    heads: Heads = ONLY_TESTS
    extensions: str = ""  # of programs' source files, without the dot
    other_files: str = ""  # extensions with their dot, whole names, and programs in a shebang
    test_files: tuple[str, ...] = ()  # names with one `*` at most; "spec/*.rb" is at any depth
    # Where tests stand in the file that they test: whether these lines, under this heading, do.
    inline_tests: Callable[[list[bytes], bytes], bool] | None = None

    @property
    def has_inline_tests(self) -> bool:
        return self.inline_tests is not None


def each_with(stems: str, extensions: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{each}" for stem in stems.split() for each in extensions.split())


@cache
def compiled(pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern, re.DOTALL)


def quoted(quote: bytes) -> bytes:
    """A string that ends with its line, unless a backslash continues it."""
    return rb"%s(?:[^%s\\\n]++|\\.)*+%s?" % (quote, quote, quote)


def long_quoted(quote: bytes) -> bytes:
    """A string with escapes that may span lines."""
    return rb"%s(?:[^%s\\]++|\\.|(?!%s).)*+(?:%s)?" % (quote, quote[:1], quote, quote)


def with_holes(hole: bytes, ends_with_line: bool = False, quote: bytes = b'"') -> bytes:
    """A string that holds code, in which a quote does not end it."""
    ends = quote + rb"\n" if ends_with_line else quote
    return rb"%s(?:[^%s\\$#%%{]++|%s|\\.|[$#%%{])*+%s?" % (quote, ends, hole, quote)


def between(start: bytes, end: bytes) -> bytes:
    return rb"%s.*?(?:%s|\Z)" % (start, end)


def nested(start: bytes, end: bytes) -> bytes:
    """A comment that may hold comments, two deep."""
    inner = between(start, end)
    for _ in range(2):
        inner = rb"%s(?:%s|(?!%s).)*+(?:%s)?" % (start, inner, end, end)
    return inner


def delimited(start: bytes, signs: bytes, parts: int = 1) -> bytes:
    """Text in brackets or between any of `signs`, as in Perl's q{a}. Its s/a/b/ has two parts."""
    forms = [rb"\%c(?:(?:[^\%c\\]++|\\.)*+\%c?){%d}" % (sign, sign, sign, parts) for sign in signs]
    for opener, closer in zip(b"([{<", b")]}>", strict=True):
        text = rb"[^\%c\%c\\]++|\\." % (opener, closer)
        form = rb"\%c" % opener
        for _ in range(3):
            form = rb"\%c(?:%s|%s)*+\%c?" % (opener, text, form, closer)
        forms.append(rb"(?:%s){1,%d}" % (form, parts))
    return rb"%s(?:%s)" % (start, b"|".join(forms))


def to_line_end(start: bytes) -> bytes:
    return start + rb"[^\n]*+"


def after_space(marker: bytes) -> bytes:
    """A comment whose marker means something else in the middle of a word."""
    return to_line_end(rb"%s(?<=\s%s)" % (marker, marker))


def first_on_line(marker: bytes) -> bytes:
    return rb"%s(?<=\n%s)" % (marker, marker)


def heredoc(start: bytes, name: bytes, end: bytes = rb"[ \t]*+(?P=tag)\b[ \t]*+(?!\w)") -> bytes:
    """It takes in the spaces around its last word, which may keep that from ending it."""
    return between(rb"%s[\"'\\]?(?P<tag>%s)" % (start, name), rb"\n" + end)


STRING = rb"\w*+\0[^\0]*+\0"  # as lines.py marks it, with any prefix
_NUMBER = rb"0[xX]\w*+|(?:\d[\d_]*+(?:\.(?!\.)[\d_]*+)?|\.\d++)(?:[eE][-+]?\d)?\w*+"
_OPERATORS = rb"<<=?|>>>?=?|&&|\|\||\.\.\.|[-=]>|[=!]==|[-+*/%&|^<>=!]="


def tokens_with(*operators: bytes) -> bytes:
    """For a language in which spaces only keep tokens apart."""
    long_string = STRING + rb"(?:(?<=\x03\0)\n\0[^\0]*+\0)*+"
    return b"|".join(
        [long_string, _NUMBER, *operators, rb"[\w$\x80-\xff]++", _OPERATORS, rb"\S|\n"]
    )


# `f (a)` is not `f(a)`, and `a -1` is not `a - 1`.
SPACED = STRING + rb"|(?:(?<=[\w)\]\0]) )?(?:[(\[]|[-+*/%&|^<>=!~?:.@$#]{1,8}+(?=\S))|\w++|\S|\n"
TRIMMED = rb"\S(?:[^\n]*\S)?|\n"  # only the spaces around a line are layout
INDENTED = rb"(?<![^\n])[^\n]*\S|\n"  # only those after it
VERBATIM = rb"(?<![^\n])(?=[^\n]*\S)[^\n]++|\n"  # only blank lines
WHOLE_LINES = (TRIMMED, INDENTED, VERBATIM)
