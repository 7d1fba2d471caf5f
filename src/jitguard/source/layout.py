"""Finds the hunks that change only comments and layout, and those that look like formatting.

Layout is what the language ignores, so it is no logic. Formatting is the brackets, commas and
quotes as well. It is logic, since `(a + b) * c` is not `a + b * c`, but it hides no line's origin.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from jitguard.git.change import Hunk
from jitguard.source.lines import MARK, Lines
from jitguard.source.lookalikes import may_take_effect
from jitguard.source.sides import Sides, new_span, old_span
from jitguard.source.syntax import TRIMMED, WHOLE_LINES, Grammar, compiled

if TYPE_CHECKING:
    from jitguard.source.file_diff import FileDiff

_BLANK_LINES = rb"(?<=\n) \n"
_BREAKS_IN_LISTS = rb"(?<=[(\[,\n]) \n| \n(?= [)\]])"
_AS_BRACES = bytes.maketrans(b"()", b"{}")
# A backslash before a quote or a line break comes and goes with it.
_WORD_OR_SIGN = rb"""\w++|\\(?!['"\n])|[^\s,;'"\\]"""


def find_layout(diff: "FileDiff", sides: list[Sides]) -> tuple[set[int], set[int]]:
    """The numbers of the hunks that are layout, and of those that are formatting or layout."""
    layout: set[int] = set()
    formatting: set[int] = set()
    for run in chain(_balanced_runs(sides), _spilling_runs(sides)):
        old, new, _ = sides[run[0]] if len(run) == 1 else _in_place(diff, run)
        if len(run) == 1 or (old.has_code() and old.unformatted() == new.unformatted()):
            if _is_layout(diff, diff.file.hunks[run[0]], old, new):
                layout.update(run)
                formatting.update(run)
            elif _could_be_by_a_formatter(old, new):
                formatting.update(run)
    hunks = {number: diff.file.hunks[number] for number in formatting}
    doubtful = may_take_effect(hunks, diff.old, diff.new)
    return layout - doubtful, formatting - doubtful


def have_same_tokens(old: Lines, new: Lines) -> bool:
    """Whether they differ only in comments and the white space that the language ignores."""
    return _tokens(old) == _tokens(new)


def _balanced_runs(sides: list[Sides]) -> Iterator[range]:
    """The hunks that add what they delete, alone or in a run: git pairs rewrapped lines badly."""
    first, gone, come = 0, bytearray(), bytearray()
    for number, (old, new, spills) in enumerate(sides):
        deleted, added = old.unformatted(), new.unformatted()
        if deleted == added and not spills:
            yield range(number, number + 1)
            continue
        first = first if gone or come else number
        gone += deleted
        come += added
        if gone == come and not spills:
            yield range(first, number + 1)
            gone, come = bytearray(), bytearray()
        elif not (gone.startswith(come) or come.startswith(gone)):
            first, gone, come = number, bytearray(deleted), bytearray(added)


def _spilling_runs(sides: list[Sides]) -> Iterator[range]:
    """From each hunk that opens a comment or a string to the one that closes it."""
    first = 0
    for number, each in enumerate(sides):
        if not each.spills:
            if first < number:
                yield range(first, number + 1)
            first = number + 1


def _in_place(diff: "FileDiff", run: range) -> Sides:
    """With the lines between the hunks, which code that moved has passed."""
    top, bottom = diff.file.hunks[run[0]], diff.file.hunks[run[-1]]
    old = diff.old.part(slice(old_span(top).start, old_span(bottom).stop))
    return Sides(old, diff.new.part(slice(new_span(top).start, new_span(bottom).stop)))


def _could_be_by_a_formatter(old: Lines, new: Lines) -> bool:
    """One adds and drops brackets. It moves none, splits no word, and edits no string's content."""
    before, after = _words_and_signs(old), _words_and_signs(new)
    if len(before) != len(after):
        before, after = ([each for each in side if each not in b"{}"] for side in (before, after))
    return before == after


def _words_and_signs(lines: Lines) -> list[bytes]:
    """Outside strings, round brackets read as braces. Inside them, braces have stand-ins."""
    parts = lines.text.split(MARK)
    parts[::2] = [part.translate(_AS_BRACES) for part in parts[::2]]
    return compiled(_WORD_OR_SIGN).findall(b" ".join(parts))


def _is_layout(diff: "FileDiff", hunk: Hunk, old: Lines, new: Lines) -> bool:
    if old.has_code() != new.has_code():
        return False
    if not old.has_code() or old.text == new.text:
        return True
    if not have_same_tokens(old, new):
        return False
    is_only_indented = _spelled(old, TRIMMED) == _spelled(new, TRIMMED)
    return is_only_indented or not _may_be_content(diff, hunk)


def _may_be_content(diff: "FileDiff", hunk: Hunk) -> bool:
    """Spaces count between JSX tags, and line breaks in a macro that begins above the hunk."""
    if diff.syntax.has_jsx:
        return b"</" in diff.old.content
    above = old_span(hunk).start - 1
    is_c = diff.syntax.grammar is Grammar.C
    return is_c and b"".join(diff.old.lines[above : above + 1]).rstrip().endswith(b"\\")


def _tokens(lines: Lines) -> bytes:
    """Without the line breaks that the language ignores."""
    syntax = lines.syntax
    text = _spelled(lines, syntax.tokens)
    has_directive = syntax.grammar is Grammar.C and b"#" in lines.outside_strings()
    if syntax.tokens in WHOLE_LINES or has_directive:
        return text
    if syntax.grammar in (Grammar.FREE, Grammar.C):
        return text.replace(b" \n", b"")
    if syntax.grammar is Grammar.PYTHON:
        return _unwrapped(compiled(syntax.tokens).findall(lines.text))
    return re.sub(_BREAKS_IN_LISTS, b"", text)


def _spelled(lines: Lines, tokens: bytes) -> bytes:
    return re.sub(_BLANK_LINES, b"", b" ".join([b"\n", *compiled(tokens).findall(lines.text)]))


def _unwrapped(tokens: list[bytes]) -> bytes:
    """Python ignores line breaks and indentation inside brackets."""
    kept, depth = [b"\n"], 0
    for token in tokens:
        depth = max(0, depth + (token in b"([{") - (token in b")]}"))
        if not (depth and token.isspace()):
            kept.append(token)
    return re.sub(_BLANK_LINES, b"", b" ".join(kept))
