"""The change takes out what a fix put in, or puts back what a fix took out.

The larger a change, the likelier that it does the fix's job in another way, and so the more exactly
it must reverse the fix to be reported.
"""

from collections.abc import Iterator

from jitguard.findings.citations import Citation, cite
from jitguard.findings.finding import Finding, Inquiry, Rule
from jitguard.findings.matches import Match
from jitguard.findings.precedents import Overlap
from jitguard.findings.uses import deleted_definitions
from jitguard.source.file_diff import EditedPassage

_SMALL_CHANGE = 60  # lines of the product
_FEATURE = 300  # lines; a change that only deletes so many takes a feature out, fixes and all
_LARGEST_FIX = 300  # phrases, of a fix whose parts count too
_MOST_FINDINGS = 5


def _find(inquiry: Inquiry) -> Iterator[Finding]:
    undone = [
        (overlap, matches)
        for overlap in inquiry.precedents.overlaps
        if not overlap.fix.is_revert
        and (matches := _undone(overlap, inquiry.precedents.edits))
        and not all(match.edit.is_prose() for match in matches)
    ]
    undone.sort(key=lambda each: -each[0].share_of(each[1]))
    places: dict[tuple[str, int], tuple[str, list[str]]] = {}
    intended: set[EditedPassage] = set()
    for overlap, matches in undone:
        if len(places) > _MOST_FINDINGS:
            break
        citation = cite(overlap.fix.commit, inquiry.reader.repository)
        match = max(matches, key=lambda each: (each.drops_check, each.fix.weight))
        if citation.is_named_in(inquiry.change.message):
            intended.update(each.edit for each in matches)
        elif match.edit not in intended:
            message = _message(match, overlap.share_of(matches) >= 0.7, citation)
            place = match.edit.path, match.edit.line_of(match.fix)
            places.setdefault(place, (message, []))[1].append(citation.commit)
    for (path, line), (message, commits) in list(places.items())[:_MOST_FINDINGS]:
        yield Finding(RULE.name, path, line, commits, message)


def _undone(overlap: Overlap, edits: list[EditedPassage]) -> list[Match]:
    """The passages that show the fix to be undone; none if it is not."""
    if switched_off := [match for match in overlap.matches if match.switches_off]:
        return switched_off  # which no other edit can explain
    matches = [
        m
        for m in overlap.matches
        if m.reverses or m.puts_back or m.takes_out or m.weakens or m.inverts
    ]
    if not matches:
        return []
    own = {match.edit for match in matches}
    others = [edit for edit in edits if edit not in own]
    # Where a fix itself moved code, moving it back is the undoing.
    if not any(match.reverses and not match.only_added for match in matches):
        matches = [match for match in matches if not match.is_explained_by(others)]
    if overlap.share_of(matches) < 0.95:  # a helper that goes alone has no callers left
        matches = [match for match in matches if not _drops_definition(match)]
    deleted = sum(len(hunk.deleted) for edit in edits for hunk in edit.hunks)
    added = sum(len(hunk.added) for edit in edits for hunk in edit.hunks)
    if deleted > max(_FEATURE, 10 * added):
        matches = [match for match in matches if not match.only_added]
    exact = [match for match in matches if match.reverses]
    if overlap.share_of(exact) >= 0.7:
        return exact
    if deleted + added > _SMALL_CHANGE or not overlap.fix.is_sure:
        return []
    rough = [match for match in matches if match.reverses or match.puts_back or match.takes_out]
    if overlap.share_of(rough) >= 0.5:
        return rough
    parts = [
        m
        for m in matches
        if m.weakens or m.inverts or (m.reverses and (m.drops_check or not m.only_added))
    ]
    weight = sum(edit.weight for edit in {match.edit for match in parts})
    is_the_point = weight >= 0.9 * sum(edit.weight for edit in edits)
    return parts if is_the_point and overlap.weight <= _LARGEST_FIX else []


def _drops_definition(match: Match) -> bool:
    return not match.edit.put_in and bool(deleted_definitions(match.edit.diff, match.edit.hunks))


def _message(match: Match, is_whole: bool, citation: Citation) -> str:
    fix = citation.short_id
    if match.switches_off:
        action = f"switches off a check that {fix} added"
    elif match.inverts and not match.reverses:
        action = f"inverts a check that {fix} added"
    elif match.drops_check:
        action = f"removes {'the' if is_whole else 'a'} check that {fix} added"
    elif match.only_added or not (match.reverses or match.puts_back):
        action = f"removes {'the code' if is_whole else 'code'} that {fix} added"
    elif match.fix.put_in:
        action = f"puts back {'the code' if is_whole else 'code'} that {fix} replaced"
    elif match.fix.taken_out:
        action = f"puts back {'the code' if is_whole else 'code'} that {fix} took out"
    else:
        action = f"restores the order that {fix} changed"
    return f"{action}: {citation.title}"


RULE = Rule(
    "undoes-fix",
    _find,
    "The change undoes an earlier fix",
    "It takes out what a fix put in, or puts back what a fix took out.",
    "Read the fix, and check that its defect cannot come back. To show that this is meant, name "
    "the fix in the commit's message.",
)
