"""What the resolution of a merge or a rebase takes away from fixes.

A resolution is read against git's own merge, where a conflict holds both sides. So it also seems
to lose a second copy of a fix, and code that one side had already moved or rewritten. A fix loses
only what is gone against every parent that has the fix.
"""

from collections.abc import Iterator

from jitguard.findings.finding import Inquiry
from jitguard.git.change import Skipped
from jitguard.history.ancestry import within
from jitguard.history.fix import FixRecord
from jitguard.history.past import History
from jitguard.stakes.losses import Loss, losses_in, losses_of


def losses_in_merge(resolution: Inquiry, whole: Inquiry) -> list[Loss]:
    """As far as they last to the end of `whole`: the resolution, or a branch that holds it."""
    merge, history = resolution.change, resolution.past.history
    losses = {loss.fix: loss for loss in losses_in(resolution._replace(left_out=whole.left_out))}
    for parent in *merge.merged, merge.parent:
        if not parent or not (held := [n for n in losses.values() if _has(history, parent, n.fix)]):
            continue
        paths = {path for loss in held for path in _paths(history, parent, loss)}
        change = whole.reader.against(parent, whole.change, sorted(paths))
        if isinstance(change, Skipped):
            whole.left_out.append(f"the fixes that a merge may put at stake: {change.reason}")
            return []
        seeming = {loss.fix: losses.pop(loss.fix) for loss in held}
        for loss in losses_of([*seeming], change):
            if shared := loss.shared_with(seeming[loss.fix]):
                losses[loss.fix] = shared
    return list(losses.values())


def _has(history: History, commit: str, fix: FixRecord) -> bool:
    return bool(len(within(history.positions([fix.commit]), history.ancestry(commit))))


def _paths(history: History, parent: str, loss: Loss) -> Iterator[str]:
    """Where the fix may stand on either side of the diff, since a side may have renamed a file."""
    yield from (loss.diff.file.path, loss.diff.file.old_path)
    [position], bounds = history.positions([loss.fix.commit]).tolist(), history.ancestry(parent)
    for file in loss.fix.files:
        if file.passages:
            yield history.lineage.later_name(file.path, position, bounds)
