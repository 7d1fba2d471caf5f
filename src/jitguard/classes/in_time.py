"""Class risk in a hook: it comes after the verdict, and cannot delay or spoil that."""

from collections.abc import Sequence

from jitguard.assessment import Assessment
from jitguard.assessor import Assessor
from jitguard.change import Change, Skipped
from jitguard.classes.risk import NOT_READY
from jitguard.deadline import Background, Deadline, OutOfTimeError
from jitguard.hook_scripts import own_command

_GRACE = 0.25  # seconds past the deadline for a step that cannot be interrupted


def add_classes(
    assessor: Assessor,
    changes: Sequence[Change | Skipped],
    rows: Sequence[Assessment],
    deadline: Deadline,
) -> list[str]:
    """Fill in each row's classes, as far as time allows. Returns the lines to add."""
    by_commit = {change.commit: change for change in changes if isinstance(change, Change)}

    def work() -> list[str]:
        for row in rows:
            row.classes = assessor.classes.assess(by_commit[row.commit])
        return assessor.classes.notes

    try:
        notes = Background(work).result(deadline.earlier(-_GRACE))
    except OutOfTimeError:
        notes = [NOT_READY]
    except Exception as error:
        notes = [f"no class risk: {error}"]
    hint = f". To read the rest now: {own_command()} score --classes HEAD"
    return [line + hint * (line == NOT_READY) for line in notes]
