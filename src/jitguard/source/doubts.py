"""Finds the places where what looks like a comment or like layout may be neither.

Only the rest of the file shows them: a preamble for cgo is a comment until `import "C"` follows it.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from jitguard.git.change import Hunk
from jitguard.source.sides import new_span, old_span
from jitguard.source.syntax import Syntax, compiled

if TYPE_CHECKING:
    from jitguard.source.file_diff import FileDiff


def in_doubt(diff: "FileDiff", numbers: set[int]) -> set[int]:
    """Those of these hunks that touch such a place."""
    file, syntax = diff.file, diff.syntax
    hunks = {number: file.hunks[number] for number in numbers}
    found = {number for number, hunk in hunks.items() if _changes_shebang(hunk)}
    for is_new in False, True:
        spans = {
            number: new_span(hunk) if is_new else old_span(hunk)
            for number, hunk in hunks.items()
            if _may_matter(hunk.added if is_new else hunk.deleted, syntax)
        }
        if spans:
            lines = set(_lines_in_doubt(diff, is_new))
            found |= {n for n, at in spans.items() if lines.intersection(range(at.start, at.stop))}
    return found


def _changes_shebang(hunk: Hunk) -> bool:
    """The system takes a carriage return there for a part of the program's name."""
    old, new = b"".join(hunk.deleted[:1]), b"".join(hunk.added[:1])
    is_shebang = hunk.start == 1 and new.startswith((b"#!/", b"#! /"))
    return is_shebang and old.endswith(b"\r") != new.endswith(b"\r")


def _may_matter(lines: list[bytes], syntax: Syntax) -> bool:
    if syntax.has_jsx:
        return any(b"//" in line or b"/*" in line for line in lines)
    return bool(lines and syntax.lookalikes)


def _lines_in_doubt(diff: "FileDiff", is_new: bool) -> Iterator[int]:
    """Counted from 0."""
    content = (diff.new if is_new else diff.old).content
    if diff.syntax.has_jsx and b"</" in content:
        from jitguard.source.jsx import comments_in_text  # which few changes need

        code = (diff.new if is_new else diff.old).reading.lines
        yield from comments_in_text(code, content.split(b"\n"))
    for places, only_with in diff.syntax.lookalikes:
        if all(re.search(pattern, content) for pattern in only_with):
            line = done = 0
            for found in compiled(places).finditer(content):
                if found.lastindex:
                    start, stop = found.span(found.lastindex)
                    line, done = line + content.count(b"\n", done, start), start
                    yield from range(line, line + content.count(b"\n", start, stop - 1) + 1)
