"""What in a hunk is only layout: white space, wrapping, quotes and imports."""

import re
from collections.abc import Iterable

from jitguard.change import Hunk
from jitguard.code import WHITE_SPACE, blank, without_comments
from jitguard.paths import Syntax

_IMPORT = re.compile(
    rb"\n(?:[ \t]*+(?:import (?!=)|from \S+ import |# *include|package [\w.]|using [\w.]+;"
    rb"|(?:pub )?use [\w\\]+[:\\;]|require(?:_relative)? ['\"]|<\?php\r?$|namespace [\w\\.]+;)"
    rb"[^\n]*+(?:(?<=[({])(?:\n[\w \t,:*]*+)*+[)}][^\n]*)?"  # and its wrapped list of names
    rb"|\t(?!return )(?:\w+ )?\"[^\" \n]+\"$)",  # a line of Go's import block
    re.MULTILINE,
)
_OPEN_IMPORT = re.compile(rb"(?:from \S+ import \(|import (?:type )?\{|(?:pub )?use .*\{)\s*$")
_IMPORTED_NAMES = re.compile(rb"(?:\n[ \t]++(?:[\w:]++(?: as \w++)?,? ?)*+\r?)*+")
_ONE_KIND_OF_QUOTE = bytes.maketrans(b"'", b'"')
_LAYOUT = WHITE_SPACE + b"{};,"
_WRAPPING = b"()\\"  # formatters add and drop these when they wrap a line


def code_of(lines: list[bytes], heading: bytes, syntax: Syntax | None) -> tuple[bytes, list[bytes]]:
    """The text without comments and imports, and each of its lines without layout."""
    if not lines:
        return b"", lines
    text = _IMPORT.sub(lambda found: blank(found[0]), without_comments(lines, syntax))
    if _OPEN_IMPORT.match(heading) and _IMPORTED_NAMES.fullmatch(text):
        text = blank(text)
    return text, text.translate(_ONE_KIND_OF_QUOTE, _LAYOUT).split(b"\n")[1:]


def differ_in_layout_alone(added: list[bytes], deleted: list[bytes]) -> bool:
    new, old = b"".join(added), b"".join(deleted)
    if len(added) == len(deleted):
        return new == old
    return new.translate(None, _WRAPPING) == old.translate(None, _WRAPPING)


def hold_the_same_characters(added: Iterable[bytes], deleted: Iterable[bytes]) -> bool:
    """A looser test, for a formatter's work: git pairs its lines badly, and it splits strings."""
    new, old = (
        b"".join(side).replace(b'u"', b"").translate(None, _WRAPPING + b'"\t')  # and Python's u""
        for side in (added, deleted)
    )
    return len(new) == len(old) and sorted(new.lower()) == sorted(old.lower())


def changes_block(hunk: Hunk, code: bytes) -> bool:
    """Whole statements that all move by whole levels, as out of a loop, are not formatting."""
    shifts = {
        len(new) - len(new.lstrip(b" ")) - len(old) + len(old.lstrip(b" "))
        for new, old in zip(hunk.added, hunk.deleted, strict=True)
        if new.strip()
    }
    code = code.strip()
    return (
        len(shifts) == 1
        and shifts.pop() in (-8, -4, 4, 8)
        and b"\t" not in hunk.added[0] + hunk.deleted[0]
        and code[:1].isalpha()
        and not code.endswith((b",", b"\\"))
        and not code.startswith((b"and ", b"or "))
        and code.count(b"(") == code.count(b")")
    )
