"""How much of each earlier fix's code a change takes away."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jitguard.findings.finding import Inquiry
from jitguard.git.change import Change
from jitguard.history.fix import FixRecord
from jitguard.history.fix_code import is_product
from jitguard.source.file_diff import FileDiff, diff_of
from jitguard.source.kinds import Kind, kind_of
from jitguard.source.passages import phrases_in_order
from jitguard.source.sides import old_span
from jitguard.stakes.footprints import Footprint, ground_of

_SMALL_FIX = 150  # phrases, or about twenty lines; a larger one is mostly new work
_OF_A_SMALL_FIX, _OF_A_LARGE_FIX = 0.1, 0.5  # the share of its phrases that a change must take


class Loss(NamedTuple):
    """In one file's old version."""

    fix: FixRecord
    diff: FileDiff
    standing: list[Footprint]
    lost: list[Footprint]

    @property
    def share(self) -> float:
        return len(self.lost) / len(self.standing)

    def among(self, phrases: set[int]) -> "Loss | None":
        """This part of it, if that is enough to be at stake."""
        lost = [each for each in self.lost if each.phrase in phrases]
        is_enough = lost and _is_enough({each.phrase for each in lost}, self.fix)
        return self._replace(lost=lost) if is_enough else None


def losses_in(inquiry: Inquiry) -> list[Loss]:
    """One for each fix and each file in which it loses enough to be at stake."""
    diffs = _code_of(inquiry.change)
    losses: list[Loss] = []
    for number, diff in diffs.items():
        if not diff.file.lines_deleted:
            continue
        if inquiry.budget.is_spent:
            inquiry.left_out.append("some fixes that may be at stake: no time to look")
            break
        losses += _losses(diff, inquiry.precedents.fixes_of(number), list(diffs.values()))
    return losses


def losses_of(fixes: list[FixRecord], change: Change) -> list[Loss]:
    """As `losses_in`, for these fixes alone."""
    diffs = list(_code_of(change).values())
    return [loss for diff in diffs for loss in _losses(diff, fixes, diffs)]


def greatest_of_each_fix(losses: Iterable[Loss]) -> list[Loss]:
    greatest: dict[FixRecord, Loss] = {}
    for loss in losses:
        if len(loss.lost) > len(greatest.setdefault(loss.fix, loss).lost):
            greatest[loss.fix] = loss
    return list(greatest.values())


def _code_of(change: Change) -> dict[int, FileDiff]:
    """By file number. Most fixes of settings only raise a version, so those files are left out."""
    return {
        number: diff_of(file)
        for number, file in enumerate(change.files)
        if file.patch
        and is_product(file.path, file.is_test)
        and kind_of(file.path, file.is_test) is Kind.CODE
    }


def _losses(diff: FileDiff, fixes: list[FixRecord], change: list[FileDiff]) -> Iterator[Loss]:
    phrases = set[int]().union(*(edit.lost for edit in diff.passages)) if fixes else set()
    fixes = [fix for fix in fixes if not fix.is_revert and _is_enough(phrases, fix)]
    taken = _around_taken_tokens(diff) if fixes else set()
    fixes = [fix for fix in fixes if not taken.isdisjoint(fix.gained)]
    if not fixes:
        return
    ground = ground_of(diff.old)
    edits = {  # by each deleted line
        index + 1: edit
        for edit in diff.passages
        for hunk in edit.hunks
        for index in range(old_span(hunk).start, old_span(hunk).stop)
    }
    for fix in fixes:
        standing = ground.footprints(fix.files)
        lost = [
            each for each in standing if each.line in edits and each.phrase in edits[each.line].lost
        ]
        lost = _unless_moved(lost, change) if lost else []
        # An edit that only adds to a line, such as one more argument, rewrites nothing.
        takes_a_token = any(each.token in edits[each.line].taken_out for each in lost)
        if takes_a_token and _is_enough({each.phrase for each in lost}, fix):
            yield Loss(fix, diff, standing, lost)


def _around_taken_tokens(diff: FileDiff) -> set[int]:
    """A fix that wrote none of these phrases loses no token, so it need not be looked for."""
    return {
        phrase
        for edit in diff.passages
        for phrase, token in zip(phrases_in_order(edit.before), edit.before[1:], strict=False)
        if token in edit.taken_out and phrase in edit.lost
    }


def _is_enough(lost: set[int], fix: FixRecord) -> bool:
    """Any part of a security fix is."""
    part = _OF_A_SMALL_FIX if len(fix.gained) <= _SMALL_FIX else _OF_A_LARGE_FIX
    least = 1 if fix.is_security else part * len(fix.gained)
    return len(lost) >= least and len(lost.intersection(fix.gained)) >= least


def _unless_moved(lost: list[Footprint], change: list[FileDiff]) -> list[Footprint]:
    """Without what one other edit takes in, if that is most of it."""
    phrases = {each.phrase for each in lost}
    taken_in = max((phrases & edit.gained for diff in change for edit in diff.passages), key=len)
    if 2 * len(taken_in) < len(phrases):
        return lost
    return [each for each in lost if each.phrase not in taken_in]
