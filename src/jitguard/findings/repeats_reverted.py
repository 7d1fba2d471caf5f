"""The change brings back what a revert took out."""

import re
from collections.abc import Iterator

from jitguard.findings.citations import Citation, cite, quoted
from jitguard.findings.finding import Finding, Inquiry, Rule
from jitguard.findings.overlaps import Overlap
from jitguard.findings.reversals import Match
from jitguard.history.ancestry import within
from jitguard.history.past import Past
from jitguard.source.passages import HALF

_LONGEST_REASON = 200
_REVERTED = r"(?i)\breverts\s+commit\s+([0-9a-f]{7,64})\b"
_BRINGS_BACK = r"(?i)\b(?:re-?appl|re-?land|re-?introduc|un-?revert)|revert \W?revert"
# What git and the forges write by themselves, and trailers.
_NO_REASON = (
    r"(?im)\bthis\s+(?:patch\s+)?reverts\s+commit\s+[0-9a-f]+(?:,\s+reversing\s+changes[^.]*)?\.?"
    r"|^(?:[\w-]+-(?:by|id|to|on|at)|cc|fixes|updates|closes|link):? .*|^reverts \S*#\d+$"
    r"|^\W*revert \".*|^-+$"
)


def _find(inquiry: Inquiry) -> Iterator[Finding]:
    message = inquiry.change.message
    reverts = [overlap for overlap in inquiry.precedents.overlaps if overlap.fix.is_revert]
    repeated = [(each, matches) for each in reverts if (matches := _repeated(each))]
    for overlap, matches in repeated:
        revert = cite(overlap.fix.commit, inquiry.reader.repository)
        originals = re.findall(_REVERTED, revert.message)
        citations = [revert, *(Citation(commit, 0, "") for commit in originals)]
        if any(each.is_named_in(message) for each in citations):
            continue
        if message and re.search(_BRINGS_BACK, message):
            continue
        known = [commit for commit in originals if _is_ancestor(commit, revert, inquiry.past)]
        match = max(matches, key=lambda each: len(each.fix.lost))
        text = f"brings back what {revert.short_id} reverted: {revert.title}"
        if reason := _reason(revert.message):
            text += f", which says {quoted(reason, _LONGEST_REASON)}"
        place = match.edit.path, match.edit.line_of(match.fix)
        yield Finding(RULE.name, *place, [revert.commit, *known], text)


def _repeated(overlap: Overlap) -> list[Match]:
    """A second attempt is seldom the same to the letter, so most of the first one is enough."""
    matches = [match for match in overlap.matches if match.reverses and not match.is_of_a_copy]
    return matches if overlap.share_of(matches) >= HALF else []


def _is_ancestor(commit: str, revert: Citation, past: Past) -> bool:
    """A message may name a commit of another branch, or abbreviate one."""
    if len(commit) != len(revert.commit):
        return False
    return bool(len(within(past.history.positions([commit]), past.bounds)))


def _reason(message: str) -> str:
    body = re.sub(_NO_REASON, "", message.strip().partition("\n")[2][:4000])
    return " ".join(body.strip().partition("\n\n")[0].split())


RULE = Rule(
    "repeats-reverted",
    _find,
    "The change repeats one that was reverted",
    "It brings back most of what an earlier commit reverted.",
    "Read why it was reverted, and check that the reason no longer holds. To show that this is "
    "meant, name the revert in the commit's message.",
)
