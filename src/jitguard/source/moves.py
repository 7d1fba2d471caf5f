"""Finds the hunks that only move whole definitions. Any other change of order is logic."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from jitguard.source.file_diff import Edit
from jitguard.source.lines import indent_of
from jitguard.source.sides import new_span, old_span
from jitguard.source.syntax import WHOLE_LINES

Definition = tuple[bytes, ...]  # what encloses it, and then its lines

_DECORATORS = (b"@", b"#[", b"template")
_TAILS = (b"}", b")", b"]", b"{", b"where", b"end\n", b"throws ")
_DEFINES = (
    rb"(?:(?:pub(?:\(\w+\))?|export|default|async|unsafe|public|private|protected|static|abstract"
    rb"|final|typedef|override|local) )*+"
    rb"(?:defp?|class|func?|fn|function|struct|enum|trait|impl|interface|type|sub)\b"
    rb"|(?!(?:if|else|for|foreach|while|do|switch|catch|try|return|new|match|with|using|lock"
    rb"|synchronized|await|go|defer)\b)(?:[\w:<>\[\],.*&~]++[ \n])++[\w:*&~]++\([^;={]*+\{"
)
# A class needs its base above it, and routes are tried in the order of their decorators.
_NEEDS_ITS_PLACE = rb"(?m)^(?:class \w++\(|(?:export )?class \w++ extends |@\w++\.[\w.]++\()"
_MOST_LINES_ABOVE = 3000
_MOST_HUNKS = 1000  # with more, doubt remains


def find_moved(edits: list[Edit], suspects: list[Edit]) -> set[Edit]:
    """Those of `suspects` whose definitions are, unchanged, on the other side of `edits`."""
    suspects = [edit for edit in suspects if _are_whole(edit)]
    if not 0 < len(suspects) <= _MOST_HUNKS:
        return set()
    wanted = {
        tuple(part)
        for edit in suspects
        for is_new in (False, True)
        for part in _parts(edit, is_new)
    }
    gone, come = (
        Counter(each for edit in edits for each in _definitions(edit, is_new, wanted))
        for is_new in (False, True)
    )
    return {
        edit
        for edit in suspects
        if all(
            gone[each] == come[each]
            for is_new in (False, True)
            for each in _definitions(edit, is_new, wanted)
        )
    }


def _are_whole(edit: Edit) -> bool:
    if edit.new.syntax.tokens in WHOLE_LINES:
        return False
    parts = [*_parts(edit, False), *_parts(edit, True)]
    return bool(parts) and all(map(_is_definition, parts))


def _parts(edit: Edit, is_new: bool) -> list[list[bytes]]:
    """A side's code, cut before each line that starts something at its outermost level."""
    lines = [line.rstrip() for line in (edit.new if is_new else edit.old).split() if line.strip()]
    margin = min(map(indent_of, lines), default=0)
    starts = [
        number
        for number, (above, line) in enumerate(pairwise(lines), 1)
        if indent_of(line) == margin
        and not (line.lstrip() + b"\n").startswith((*_TAILS, b"\0"))
        and (
            indent_of(above) > margin
            or above.endswith((b"}", b";", b"\0", b"end"))
            or b"=" in above
        )
        and not above.lstrip().startswith(_DECORATORS)
    ]
    return [lines[start:stop] for start, stop in pairwise([0, *starts, len(lines)]) if lines]


def _is_definition(lines: list[bytes]) -> bool:
    if re.search(_NEEDS_ITS_PLACE, b"\n".join(lines)):
        return False
    text = b"\n".join(line.strip() for line in lines if not line.lstrip().startswith(_DECORATORS))
    code = b"".join(text.split(b"\0")[::2])
    is_closed = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return is_closed and re.match(_DEFINES, text[:1000]) is not None


def _definitions(edit: Edit, is_new: bool, wanted: set[Definition]) -> Iterator[Definition]:
    parts = [part for part in _parts(edit, is_new) if tuple(part) in wanted]
    if parts:
        file = edit.diff.new.marked if is_new else edit.diff.old.marked
        span = new_span(edit.hunk) if is_new else old_span(edit.hunk)
        place = _place(file, span.start, span.stop, indent_of(parts[0][0]))
        if place is None:
            place = b"%d" % (id(edit) + is_new)  # like no other
        yield from ((place, *part) for part in parts)


def _place(file: list[bytes], start: int, stop: int, indent: int) -> bytes | None:
    """What encloses these lines. None if they are only a part of a definition."""
    above = [line for line in file[max(0, start - _MOST_LINES_ABOVE) : start] if line.strip()]
    below = next((line for line in file[stop : stop + 100] if line.strip()), b"")
    if indent_of(below) > indent or (above and above[-1].lstrip().startswith(_DECORATORS)):
        return None
    enclosing, conditions = [], 0
    for line in reversed(above):
        if line.startswith((b"#if", b"#el", b"#endif")):
            if not conditions and not line.startswith(b"#endif"):
                enclosing.append(line)
            conditions = max(0, conditions + line.startswith(b"#endif") - line.startswith(b"#if"))
        elif indent_of(line) < indent and not line.lstrip().startswith((*_TAILS, b"\0", b"#")):
            enclosing.append(line)
            indent = indent_of(line)
    return b"\n".join(enclosing)
