"""Finds the formatting in a sweep: a change in which nearly all of many hunks are such.

A real edit may come along with one. So a hunk is not set aside if it changes how values are grouped
or how deep a statement stands, as formatters seldom do.
"""

from collections.abc import Iterator
from itertools import chain

from jitguard.source.file_diff import Edit
from jitguard.source.file_version import FileVersion
from jitguard.source.lines import indent_of
from jitguard.source.sides import new_span, old_span
from jitguard.source.syntax import INDENTED, Grammar, compiled

SWEEP_HUNKS = 20  # at least so many
SWEEP_SHARE = 0.9  # of them are formatting or layout

_GROUPS = b"|".join(
    [
        rb",(?=\s*+[^])}>])",  # between two values
        rb"\((?=\s*+\))",  # a call
        rb"(?:[-+*/%&|^<!~@]|(?<![-=])>|\b(?:and|or|not))(?=\s*+\()",  # brackets beside an operator
        rb"\)(?=\s*+(?:[-+*/%&|^<>.?[]|@ |(?:and|or)\b))",
    ]
)


def find_swept(files: list[list[Edit]]) -> set[Edit]:
    """The edits of brackets, commas and quotes, if those of these files are a sweep."""
    edits = [edit for edit in chain(*files) if not _is_comment(edit)]
    if len(edits) < SWEEP_HUNKS or sum(e.is_formatting for e in edits) < SWEEP_SHARE * len(edits):
        return set()
    formatting = ([edit for edit in file if edit.is_formatting and edit.is_logic] for file in files)
    return {edit for file in formatting if file for edit in _keeping_structure(file)}


def _is_comment(edit: Edit) -> bool:
    has_code = edit.old.has_code() or edit.new.has_code()
    return not has_code and any(map(bytes.strip, edit.hunk.deleted + edit.hunk.added))


def _keeping_structure(edits: list[Edit]) -> list[Edit]:
    """Of one file. Git pairs rewrapped lines badly, so one hunk may make up for another."""
    old, new = _structure(edits[0].diff.old), _structure(edits[0].diff.new)
    sides = [([*chain(*old[old_span(e.hunk)])], [*chain(*new[new_span(e.hunk)])]) for e in edits]
    if [*chain(*(before for before, _ in sides))] == [*chain(*(after for _, after in sides))]:
        return edits
    return [edit for edit, (before, after) in zip(edits, sides, strict=True) if before == after]


def _structure(version: FileVersion) -> list[list[int | bytes]]:
    """For each line: how deep it stands, where indentation counts, and the signs that group."""
    text = compiled(rb"\0[^\0]*+\0").sub(b'""', version.reading.lines.text)
    lines: list[list[int | bytes]] = [[] for _ in version.marked]
    if version.syntax.grammar is Grammar.PYTHON or version.syntax.tokens == INDENTED:
        for number, depth in _depths(text, version.reading.open_after):
            lines[number].append(depth)
    number = done = 0
    for sign in compiled(_GROUPS).finditer(text):
        number, done = number + text.count(b"\n", done, sign.start()), sign.start()
        lines[number].append(sign[0])
    return lines


def _depths(text: bytes, open_after: bytes) -> Iterator[tuple[int, int]]:
    """The number of each line that begins a statement, with how many blocks hold it."""
    indents: list[int] = []
    brackets = 0
    for number, line in enumerate(text.split(b"\n")):
        if line.strip() and not brackets and not any(open_after[number - 1 : number]):
            indents = [*(each for each in indents if each < indent_of(line)), indent_of(line)]
            yield number, len(indents)
        brackets = max(0, brackets + sum(map(line.count, b"([{")) - sum(map(line.count, b")]}")))
