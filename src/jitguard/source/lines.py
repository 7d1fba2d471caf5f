"""Tells the code of some lines from their comments and strings."""

from collections.abc import Sequence
from functools import cache
from re import Pattern
from typing import NamedTuple

from jitguard.source.syntax import WHOLE_LINES, Grammar, Syntax, compiled
from jitguard.store.bounded import BoundedCache

# What is open at a line break.
NOTHING, COMMENT, OTHER = b"\0", b"\1", b"\2"

MARK = b"\0"  # on both sides of each string, on each of its lines
WHITE_SPACE = b" \t\r\f\v"
GOES_ON = b"\3"  # where a string holds a line break
# Inside a string these are content, so they get stand-ins that nothing takes for layout.
_SIGNS, _STAND_INS = b" \t\r\f\v{};,", b"\1\2\4\5\6\x0e\x0f\x10\x11"
_HIDE, _SHOW = bytes.maketrans(_SIGNS, _STAND_INS), bytes.maketrans(_STAND_INS, _SIGNS)
_ONE_KIND_OF_QUOTE = bytes.maketrans(b"'", b'"')
_FORMATTING = WHITE_SPACE + MARK + b"\n(){},;\\'\""
_LONG_TEXT = 2000  # bytes; most such texts are whole files, which several stages read
_BREAK = ord("\n")  # a number is found sooner than a text
_JOINT = b"\\\n"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_QUOTES = b'"""'
_TRIPLE_QUOTES = (_QUOTES, b"'''")
_EXPECTS_VALUE = rb"(?:[-(\[{,=+%*\\\0]|\b(?:else|if|in|or|and|not))\Z"
_KEY = rb"\n[ \t]*+(?!else:|try:|except:|finally:)[\w.]*+(?:\0[^\0]*+\0)?:\s*+[rRuU]?\Z"


class Lines(NamedTuple):
    """A run of lines without their comments. Every list has an entry for each line."""

    text: bytes  # each line ends with a line break; strings are between MARKs
    syntax: Syntax

    def split(self) -> list[bytes]:
        return self.text.split(b"\n")[:-1]

    def has_code(self) -> bool:
        return bool(self.text) and not self.text.isspace()

    def code(self) -> list[bytes]:
        """Each line without the white space that is layout; b"" for one that holds no code."""
        if self.syntax.tokens in WHOLE_LINES:
            return list(map(bytes.strip, self.split()))
        return self.text.translate(None, WHITE_SPACE).split(b"\n")[:-1]

    def written(self) -> list[bytes]:
        """Each line with its strings as the file has them."""
        return as_written(self.text).split(b"\n")[:-1]

    def keys(self) -> list[bytes]:
        """Each line as any formatter would leave it, to find the same line somewhere else.

        Braces, commas and semicolons outside strings are gone too, so equal keys make two lines
        alike, but prove no edit harmless. A line that is wrapped anew gets other keys.
        """
        if self.syntax.tokens in WHOLE_LINES:
            return self.code()
        return self.text.translate(_ONE_KIND_OF_QUOTE, _SIGNS + MARK).split(b"\n")[:-1]

    def unformatted(self) -> bytes:
        """Without layout, and without the brackets, commas and quotes that formatters change."""
        return self.text.translate(None, _FORMATTING)

    def outside_strings(self) -> bytes:
        return b" ".join(self.text.split(MARK)[::2])


class Reading(NamedTuple):
    lines: Lines
    open_after: bytes  # for each line: NOTHING, COMMENT or OTHER
    is_sure: bool  # if not, it holds for a whole file only


_readings = BoundedCache[tuple[bytes, str], Reading](16 << 20)  # by text and language


def as_written(text: bytes) -> bytes:
    """Part of `Lines.text`, with its strings as the file has them."""
    return text.translate(_SHOW, MARK + GOES_ON)


def indent_of(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def lines_of(content: bytes) -> list[bytes]:
    lines = content.split(b"\n")
    if not lines[-1]:
        lines.pop()
    return lines


def joined(lines: Sequence[bytes]) -> bytes:
    return b"\n".join([*lines, b""])


def read_fragment(lines: Sequence[bytes], syntax: Syntax) -> Lines:
    """Lines from the middle of a file. It guesses whether they begin inside a comment."""
    text = joined(lines)
    if b"/*" in syntax.comments and _starts_in_comment(text):
        text = b"/* " + text
    elif syntax.grammar is Grammar.PYTHON and _starts_in_docstring(text):
        text = _QUOTES + text
    return read(text, syntax).lines


def _starts_in_comment(text: bytes) -> bool:
    before, closer, _ = text.replace(b"*/\r", b"*/").partition(b"*/\n")
    if closer:
        return b"/*" not in before
    return all(line.lstrip()[:2] in (b"* ", b"*") for line in text.splitlines()[:3])


def _starts_in_docstring(text: bytes) -> bool:
    """Whether the first triple quotes close one."""
    above, quotes, below = text.partition(_QUOTES)
    if not quotes or below.partition(b"\n")[0].strip():
        return False
    code = above.rstrip(b"rfb").rstrip()
    if not code or code.lstrip().startswith(b"#"):
        return indent_of(above.rpartition(b"\n")[2]) > 0 and _QUOTES not in below
    return not code.endswith((b":", b"=", b"(", b",", b"[", b"return"))


def read_file(content: bytes, syntax: Syntax) -> Reading:
    if content and not content.endswith(b"\n"):
        content += b"\n"
    if content and syntax.code_tags:
        opener, closer = syntax.code_tags
        if not content.removeprefix(_BYTE_ORDER_MARK).startswith(opener):
            content = closer + content
    return read(content, syntax)


def read(text: bytes, syntax: Syntax) -> Reading:
    """Whole lines, which begin outside any comment or string."""
    if len(text) < _LONG_TEXT:
        return _read(text, syntax)
    key = text, syntax.name
    return _readings.get(key) or _readings.keep(key, _read(text, syntax), 2 * len(text))


def _read(text: bytes, syntax: Syntax) -> Reading:
    text = b"\n" + text.removeprefix(_BYTE_ORDER_MARK).replace(MARK, b"\\0")
    if not syntax.keeps_returns and b"\r" in text:
        text = text.replace(b"\r\n", b"\n")
    pattern = _pattern(syntax.pieces)
    parts = pattern.split(text) if syntax.pieces else [text]
    open_after = bytearray(text.count(_BREAK))
    if len(parts) == 1:
        return Reading(Lines(text[1:], syntax), bytes(open_after[1:]), True)
    codes, pieces = parts[:: pattern.groups + 1], parts[1 :: pattern.groups + 1]
    found, is_sure = [codes[0]], True
    previous, searched, line, counted = b"", 0, 0, 0
    comments, directives = syntax.comments, syntax.directives
    docstrings = _TRIPLE_QUOTES if syntax.grammar is Grammar.PYTHON else ()
    may_be_comments, has_returns = comments + docstrings, b"\r" in text
    for piece, after in zip(pieces, codes[1:], strict=True):
        if _BREAK not in piece and not piece.startswith(may_be_comments):  # as most are
            found += b"\0%s\0" % piece.translate(_HIDE), after
            continue
        breaks = piece.count(_BREAK)
        is_comment = piece.startswith(comments) and not piece.startswith(directives)
        if has_returns and not breaks and b"\r" in piece.rstrip():  # it may end a line alone
            is_comment = False
        if piece.startswith(docstrings) and _stands_alone(found[-1], after):
            previous, searched = _last_code(found[searched:]) or previous, len(found)
            is_sure = is_sure and bool(previous)
            if is_comment := not _expects_value(previous, found):
                found[-1] = found[-1].rstrip(b"rRuU")
        if breaks:
            line, counted = line + b"".join(found[counted:]).count(_BREAK), len(found)
            is_plain = is_comment and syntax.has_plain_blocks and piece.startswith(b"/*")
            open_after[line : line + breaks] = (COMMENT if is_plain else OTHER) * breaks
            found.append(b"\n" * breaks if is_comment else _long_piece(piece))
        elif not is_comment:
            found.append(b"\0%s\0" % piece.translate(_HIDE))
        elif after[:1] != b"\n":
            found.append(b" ")
        found.append(after)
    text = b"".join(found)
    if _JOINT in text:  # a blank line or a comment after it cuts the statement short
        text = compiled(rb"(\\\n)[ \t]*+(?=\n)").sub(rb"\1;", text)
    return Reading(Lines(text[1:], syntax), bytes(open_after[1:]), is_sure)


@cache
def _pattern(pieces: tuple[bytes, ...]) -> Pattern[bytes]:
    return compiled(b"(%s)" % b"|".join(pieces))


def _long_piece(piece: bytes) -> bytes:
    if piece == _JOINT:
        return piece
    marked = MARK + piece.translate(_HIDE).replace(b"\n", GOES_ON + b"\0\n\0")
    return marked[:-1] if piece.endswith(b"\n") else marked + MARK


def _stands_alone(before: bytes, after: bytes) -> bool:
    starts_line = before.rstrip(b"rRuU").rstrip(b" \t").endswith(b"\n")
    return starts_line and after.lstrip(b" \t")[:1] in (b"\n", b"")


def _expects_value(previous: bytes, found: list[bytes]) -> bool:
    if previous.endswith(b"):"):  # as above most docstrings, so they are spared the search
        return False
    if previous.endswith(b":"):  # a dictionary's key, or else the head of a block
        return bool(compiled(_KEY).search(b"".join(part[-200:] for part in found[-3:])))
    return bool(compiled(_EXPECTS_VALUE).search(previous[-6:]))


def _last_code(found: list[bytes]) -> bytes:
    """What comes before a string shows whether it is a statement, and so a docstring."""
    if code := found[-1].rstrip(b"rRuU").rstrip():
        return code
    return next(filter(None, map(bytes.rstrip, reversed(found[:-1]))), b"")
