"""The change takes out what a fix put in, or puts back what a fix took out.

It reverses half of the fix, or it harms one of the fix's checks. Code that only goes is no loss if
its whole function goes too, or if another edit takes it in. Nothing else in the change counts.
"""

from collections.abc import Iterator
from itertools import chain, islice

from jitguard.findings.checks import Harm, drops_check, harm_to_check
from jitguard.findings.citations import cite
from jitguard.findings.finding import Finding, Inquiry, Rule
from jitguard.findings.overlaps import Overlap
from jitguard.findings.places import Places
from jitguard.findings.reversals import Match
from jitguard.history.fix import FixRecord
from jitguard.history.respellings import respelled_passages
from jitguard.source.passages import HALF

_LARGEST_FIX = 300  # phrases; a larger one is new work, and its single checks mend nothing
_PUTS_BACK = "puts back the code that {} replaced"


def _find(inquiry: Inquiry) -> Iterator[Finding]:
    """Fixes that are undone at one line share a finding."""
    findings: dict[tuple[str, int], Finding] = {}
    undone = (islice(undone_passages(each, inquiry), 1) for each in inquiry.precedents.overlaps)
    for each in *(finding for _, finding in chain(*undone)), *_undone_respellings(inquiry):
        first = findings.setdefault((each.path, each.line), each._replace(commits=[]))
        first.commits.extend(each.commits)
    return iter(findings.values())


def undone_passages(overlap: Overlap, inquiry: Inquiry) -> Iterator[tuple[Match, Finding]]:
    """A finding for each passage of one fix, the most telling first."""
    if overlap.fix.is_revert:
        return
    for match, deed in _undoings(overlap, inquiry.precedents.places):
        citation = cite(overlap.fix.commit, inquiry.reader.repository)
        if citation.is_named_in(inquiry.change.message):
            return
        place = match.edit.path, match.edit.line_of(match.fix)
        message = f"{deed.format(citation.short_id)}: {citation.title}"
        yield match, Finding(RULE.name, *place, [citation.commit], message)


def _undone_respellings(inquiry: Inquiry) -> Iterator[Finding]:
    """One for each such fix, in the first file that takes a hunk of it back."""
    told: set[FixRecord] = set()
    for number, diff in inquiry.precedents.product.items():
        fixes = [f for f in inquiry.precedents.fixes_of(number) if f.respellings and f.is_sure]
        if not (fixes and diff.file.lines_deleted):
            continue
        passages = list(respelled_passages(diff))
        for fix in (fix for fix in fixes if fix not in told):
            lines = (each.line_that_undoes(hunk) for each in passages for hunk in fix.respellings)
            if line := next(filter(None, lines), None):
                told.add(fix)
                citation = cite(fix.commit, inquiry.reader.repository)
                if not citation.is_named_in(inquiry.change.message):
                    message = f"{_PUTS_BACK.format(citation.short_id)}: {citation.title}"
                    yield Finding(RULE.name, diff.file.path, line, [fix.commit], message)


def _undoings(overlap: Overlap, places: Places) -> Iterator[tuple[Match, str]]:
    """Each with its deed in words, the most telling first."""
    fix = overlap.fix
    harms = [(match, harm) for match in overlap.matches if (harm := harm_to_check(match))]
    undone = [match for match in overlap.matches if match.reverses and not match.is_rewritten]
    for match, harm in harms:
        if harm in (Harm.SWITCHED_OFF, Harm.INVERTED) and not match.is_of_a_copy:
            yield match, f"{harm.value} a check that {{}} added"
    if overlap.share_of(undone) >= HALF:
        for match in sorted(undone, key=lambda each: -each.fix.weight):
            if _is_lost(match, places) if match.only_added else not match.is_of_a_copy:
                yield match, _deed(match)
    if (fix.is_sure or fix.adds_guard) and len(fix.gained) <= _LARGEST_FIX:
        for match, harm in harms:
            if _is_lost(match, places):
                yield match, f"{harm.value} a check that {{}} added"


def _is_lost(match: Match, places: Places) -> bool:
    return not (
        match.is_of_a_copy
        or places.goes_whole(match.edit, match.fix.put_in)
        or places.is_taken_in(match.edit, match.fix)
    )


def _deed(match: Match) -> str:
    if drops_check(match):
        return "removes the check that {} added"
    if match.only_added:
        return "removes the code that {} added"
    if match.fix.put_in:
        return _PUTS_BACK
    if match.fix.taken_out:
        return "puts back the code that {} took out"
    return "restores the order that {} changed"


RULE = Rule(
    "undoes-fix",
    _find,
    "The change undoes an earlier fix",
    "It takes out what a fix put in, or puts back what a fix took out.",
    "Read the fix, and check that its defect cannot come back. To show that this is meant, name "
    "the fix in the commit's message.",
)
