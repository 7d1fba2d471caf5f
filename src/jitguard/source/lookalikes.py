"""Finds the hunks that look like comments or layout, and may be neither.

Often only the rest of the file shows it: a comment is a preamble for cgo once `import "C"` follows.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator

from jitguard.git.change import Hunk
from jitguard.source.file_version import FileVersion
from jitguard.source.jsx import comments_in_text
from jitguard.source.sides import new_span, old_span
from jitguard.source.syntax import Syntax, compiled

_TOP_LINES = 2  # an encoding may be declared below a shebang
# What follows a comment's marker where a tool, and no person, is meant to read it.
_DIRECTIVE = b"|".join(
    [
        rb"[+=$#@]_*+[A-Za-z]|[=#@] [a-z]\w*+[ =]|\$ -",  # //+kubebuilder, //= require, #$ -N
        rb"[a-z][\w-]*+:(?!/)\S",  # //go:embed
        rb" ?[a-z]++(?:[-_][a-z]++)++: ?[\w.]++\s*+\Z",  # // swift-tools-version: 6
        rb"\*? @(?:[a-z]++-[a-z]|\w++ ?=|flow\b)",  # /** @jest-environment, // @dart=2.9
        rb" ?-\*- (?!(?:en)?coding|[Mm]ode)[\w-]++:",  # -*- frozen_string_literal: true -*-
    ]
)


def may_take_effect(hunks: dict[int, Hunk], old: FileVersion, new: FileVersion) -> set[int]:
    """The numbers of those among these hunks."""
    syntax = new.syntax
    found = {
        number
        for number, hunk in hunks.items()
        if _directives(hunk.deleted, syntax) != _directives(hunk.added, syntax)
        or (old_span(hunk).start < _TOP_LINES and _openings(old) != _openings(new))
    }
    for version, span_of in (old, old_span), (new, new_span):
        spans = {
            number: span_of(hunk)
            for number, hunk in hunks.items()
            if _may_matter(hunk.added if version is new else hunk.deleted, syntax)
        }
        if spans:
            lines = set(_lookalike_lines(version))
            found |= {n for n, at in spans.items() if lines.intersection(range(at.start, at.stop))}
    return found


def _directives(lines: list[bytes], syntax: Syntax) -> list[bytes]:
    """Only in programs and styles: elsewhere most are settings that are switched off."""
    if not (lines and syntax.comments and (syntax.extensions or b"/*" in syntax.comments)):
        return []
    markers = b"|".join(map(re.escape, syntax.comments))
    pattern = compiled(rb"(?:(?<!\S)(?:%s)|\A\s*+\*(?=[= ]))(?:%s).*" % (markers, _DIRECTIVE))
    return [found[0].rstrip() for line in lines if (found := pattern.search(line))]


def _openings(version: FileVersion) -> list[bytes | None]:
    content = version.content.removeprefix(BOM_UTF8)
    matches = (compiled(opening).match(content) for opening in version.syntax.openings)
    return [found[found.lastindex or 0] if found else None for found in matches]


def _may_matter(lines: list[bytes], syntax: Syntax) -> bool:
    if syntax.has_jsx:
        return any(b"//" in line or b"/*" in line for line in lines)
    return bool(lines and syntax.lookalikes)


def _lookalike_lines(version: FileVersion) -> Iterator[int]:
    """Counted from 0."""
    content = version.content
    if version.syntax.has_jsx and b"</" in content:
        yield from comments_in_text(version.reading.lines, version.lines)
    for places, only_with in version.syntax.lookalikes:
        if all(re.search(pattern, content) for pattern in only_with):
            line = done = 0
            for found in compiled(places).finditer(content):
                if found.lastindex:
                    start, stop = found.span(found.lastindex)
                    line, done = line + content.count(b"\n", done, start), start
                    yield from range(line, line + content.count(b"\n", start, stop - 1) + 1)
