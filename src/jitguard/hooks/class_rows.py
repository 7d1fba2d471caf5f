"""Class risk in a hook: it comes after the verdict, and cannot delay or spoil that."""

from collections.abc import Sequence

from jitguard.assess.pipeline import Pipeline
from jitguard.assess.result import Assessment
from jitguard.assess.selection import Selection
from jitguard.budget import Budget, OutOfTimeError
from jitguard.classes.risk import NOT_READY
from jitguard.git.change import Change
from jitguard.history.past import History
from jitguard.hooks.scripts import own_command

_GRACE = 0.25  # seconds past the budget for a step that cannot be interrupted


def add_classes(
    pipeline: Pipeline, history: History, selected: Selection, rows: Sequence[Assessment]
) -> list[str]:
    """Fill in each row's classes, as far as time allows. Returns the lines to add."""
    by_commit = {each.commit: each for each in selected.changes if isinstance(each, Change)}

    def work() -> list[str]:
        classes = pipeline.class_assessor(history)
        for row in rows:
            row.classes = classes.assess(by_commit[row.commit])
        return classes.notes

    try:
        notes = Budget(pipeline.budget.seconds_left + _GRACE).wait_for(work)
    except OutOfTimeError:
        notes = [NOT_READY]
    except Exception as error:
        notes = [f"no class risk: {error}"]
    hint = f"{NOT_READY}. To read the rest now: {own_command()} score --classes HEAD"
    return [hint if line == NOT_READY else line for line in notes]
