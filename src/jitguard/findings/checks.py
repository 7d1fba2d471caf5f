"""What an edit does to a line in which a fix checks something."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from jitguard.findings.reversals import Match
from jitguard.git.change import Hunk
from jitguard.source.file_version import FileVersion
from jitguard.source.lines import Lines, indent_of, joined
from jitguard.source.passages import (
    CHECKS,
    SOME,
    is_name,
    is_word,
    occurrences,
    share,
    token_of,
    tokens_by_line,
)
from jitguard.source.sides import new_span, old_span

Tokens = tuple[int, ...]


def _spelled(*forms: bytes) -> set[Tokens]:
    return {tuple(map(token_of, form.split())) for form in forms}


_CONSTANTS = _spelled(b"False", b"false", b"0", b"True", b"true", b"1")
_DECIDING = _spelled(b"False and", b"false and", b"false &&", b"0 &&")
_DECIDING |= _spelled(b"True or", b"true or", b"true ||", b"1 ||")
_DECIDING |= {form[::-1] for form in _DECIDING}
_OPPOSITES = [(b"", b"!"), (b"", b"not"), (b"==", b"!="), (b"===", b"!=="), (b"if", b"unless")]
_INVERSIONS = [_spelled(*pair) for pair in _OPPOSITES]
_JOINTS = set(map(token_of, b"&& || and or".split()))
_EXITS = set(map(token_of, b"return raise throw continue break goto".split()))
_COLON, _ASSIGNS = token_of(b":"), token_of(b"=")


class Harm(Enum):
    SWITCHED_OFF = "switches off"
    INVERTED = "inverts"
    WEAKENED = "drops a condition of"
    REMOVED = "removes"


class _Line(NamedTuple):
    row: int  # from 0
    code: Tokens  # without its strings


def harm_to_check(match: Match) -> Harm | None:
    fix, edit = match.fix, match.edit
    if CHECKS.isdisjoint(fix.put_in) or share(edit.surroundings, fix.phrases_after) < SOME:
        return None
    for hunk in edit.hunks:
        for old in _checks(edit.diff.old, old_span(hunk)):
            written = _tokens(edit.diff.old, old.row)
            if occurrences(written, fix.after) <= occurrences(written, fix.before):
                continue  # the check is older than the fix
            for new in _checks(edit.target.new, new_span(hunk)):
                harm = _alteration(old.code, new.code)
                if harm is Harm.WEAKENED and not _loses(set(old.code) - set(new.code), match):
                    continue
                if harm and _next(edit.diff.old, old.row) == _next(edit.target.new, new.row):
                    return harm
            if _is_removed(old, hunk, match):
                return Harm.REMOVED
    return None


def drops_check(match: Match) -> bool:
    edit = match.edit
    lines = (line for hunk in edit.hunks for line in _checks(edit.diff.old, old_span(hunk)))
    dropped = CHECKS & match.fix.put_in & edit.taken_out
    return any(not dropped.isdisjoint(line.code) for line in lines)


def _alteration(old: Tokens, new: Tokens) -> Harm | None:
    start = _alike(old, new)
    end = _alike(old[start:][::-1], new[start:][::-1])
    gone, come = old[start : len(old) - end], new[start : len(new) - end]
    if {gone, come} in _INVERSIONS:
        return Harm.INVERTED
    is_whole = start and old[start - 1] in CHECKS and not (end and _goes_on(old[-end]))
    if (come in _DECIDING and not gone) or (come in _CONSTANTS and is_whole):
        return Harm.SWITCHED_OFF
    if not come and not _JOINTS.isdisjoint(gone):
        return Harm.WEAKENED
    return None


def _loses(condition: set[int], match: Match) -> bool:
    """Whether the fix wrote it, and the edit changes no second line with its names."""
    names, edit = set(filter(is_name, condition)) or condition - _JOINTS, match.edit
    is_reworked = sum(not names.isdisjoint(line) for line in edit.deleted + edit.added) > 1
    return not (is_reworked or names.isdisjoint(match.fix.put_in))


def _alike(old: Tokens, new: Tokens) -> int:
    """How many tokens both begin with."""
    differences = (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differences, min(len(old), len(new)))


def _goes_on(token: int) -> bool:
    """Whether a condition goes on with this token."""
    return not is_word(token) and token != _COLON


def _is_removed(check: _Line, hunk: Hunk, match: Match) -> bool:
    """A guard goes, while the code around it stays and no other line uses the names it tested."""
    old, span = match.edit.diff.old, old_span(hunk)
    indent, end = indent_of(old.marked[check.row]), check.row + 1
    while end < len(old.marked) and (indent_of(old.marked[end]) > indent or not _tokens(old, end)):
        end += 1
    body = [token for row in range(check.row + 1, end) for token in _tokens(old, row)]
    above = [_tokens(old, row) for row in range(span.start, check.row)]
    names, words = set(filter(is_name, check.code)), set(filter(is_word, check.code)) - CHECKS
    return (
        _is_guard(check.code, body)
        and not any(_tokens(old, row) for row in range(*sorted((end, span.stop))))
        and all(words.isdisjoint(line) for line in above)  # or what it tested goes too
        and all(names.isdisjoint(line) for line in match.edit.added)
    )


def _is_guard(head: Tokens, body: list[int]) -> bool:
    """It only tests something by name, and leaves early. `if err != nil` passes an error on."""
    only_tests = any(map(is_name, head)) and _ASSIGNS not in head and CHECKS.isdisjoint(body)
    return only_tests and not _EXITS.isdisjoint([*head, *body])


def _checks(version: FileVersion, span: "slice[int, int, None]") -> Iterator[_Line]:
    bare = [Lines(line, version.syntax).outside_strings() for line in version.marked[span]]
    for index, code in enumerate(tokens_by_line(Lines(joined(bare), version.syntax)), span.start):
        if not CHECKS.isdisjoint(code):
            yield _Line(index, code)


def _tokens(version: FileVersion, index: int) -> Tokens:
    return tokens_by_line(version.part(slice(index, index + 1)))[0]


def _next(version: FileVersion, index: int) -> Tokens:
    """The next line of code, which is what a check guards."""
    below = (_tokens(version, n) for n in range(index + 1, len(version.marked)))
    return next(filter(None, below), ())
