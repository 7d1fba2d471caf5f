"""What the resolution of a merge or a rebase takes away from fixes.

A resolution is read against git's own merge, where a conflict holds both sides. So it also seems
to lose a second copy of a fix, and code that one side had already moved or rewritten. A fix loses
only what is gone against every parent that has the fix.
"""

from collections.abc import Iterable, Iterator

from jitguard.findings.citations import cite
from jitguard.findings.finding import Inquiry
from jitguard.git.change import Skipped
from jitguard.history.ancestry import is_within
from jitguard.history.fix import FixRecord
from jitguard.stakes.losses import Loss, losses_in, losses_of


def losses_in_merge(resolution: Inquiry, whole: Inquiry) -> list[Loss]:
    """As far as they last to the end of `whole`: the resolution, or a branch that holds it."""
    resolution = resolution._replace(left_out=whole.left_out)
    losses = losses_in(resolution)
    sides = {
        loss.fix: [*_parents_with(_copies(loss.fix, resolution), resolution)] for loss in losses
    }
    parents = dict.fromkeys(parent for each in sides.values() for parent in each)
    for parent in parents:
        held = [loss for loss in losses if parent in sides[loss.fix]]
        paths = {path for loss in held for path in _paths(loss, parent, resolution)}
        others = [loss for loss in losses if parent not in sides[loss.fix]]
        losses = [*others, *_also_lost(held, parent, resolution, sorted(paths))]
    if whole.change.commit == resolution.change.commit:
        return losses
    # Later commits may have mended a fix, and then moved it to any file.
    by_side = {parent: [n for n in losses if sides[n.fix][0] == parent] for parent in parents}
    return [loss for side, held in by_side.items() for loss in _also_lost(held, side, whole, ())]


def _parents_with(commits: list[str], inquiry: Inquiry) -> Iterator[str]:
    """The change's parents that have any of these commits."""
    change, history = inquiry.change, inquiry.past.history
    positions = history.positions(commits).tolist()
    for parent in filter(None, (change.parent, *change.merged)):
        if any(is_within(position, history.ancestry(parent)) for position in positions):
            yield parent


def _copies(fix: FixRecord, resolution: Inquiry) -> list[str]:
    """It and its cherry-picks, which keep its date and subject."""
    repository, precedents = resolution.reader.repository, resolution.precedents
    fixes = (other for number in precedents.product for other in precedents.fixes_of(number))
    subject = cite(fix.commit, repository).subject
    same_time = {other.commit for other in fixes if other.time == fix.time}
    return [commit for commit in same_time if cite(commit, repository).subject == subject]


def _paths(loss: Loss, parent: str, resolution: Inquiry) -> Iterator[str]:
    """Where the fix may stand on either side of the diff, since a side may have renamed a file."""
    history = resolution.past.history
    yield loss.diff.file.path
    yield from history.lineage.names(loss.diff.file.old_path, resolution.past.bounds)
    [position], bounds = history.positions([loss.fix.commit]).tolist(), history.ancestry(parent)
    for file in loss.fix.files:
        if file.passages:
            yield history.lineage.later_name(file.path, position, bounds)


def _also_lost(losses: list[Loss], base: str, end: Inquiry, paths: Iterable[str]) -> list[Loss]:
    """The part of them that is lost from `base` to `end` too, in these files or else in any."""
    if not losses:
        return []
    change = end.reader.against(base, end.change, paths)
    if isinstance(change, Skipped):
        end.left_out.append(f"the fixes that a merge may put at stake: {change.reason}")
        return []
    phrases: dict[FixRecord, set[int]] = {}
    for loss in losses:
        phrases.setdefault(loss.fix, set()).update(each.phrase for each in loss.lost)
    parts = (loss.among(phrases[loss.fix]) for loss in losses_of([*phrases], change))
    return [part for part in parts if part]
