"""Class risk in a hook: it comes after the verdict, and cannot delay or spoil that."""

import sys
from collections.abc import Sequence
from importlib import import_module

from jitguard.assess.pipeline import Pipeline
from jitguard.assess.result import Assessment
from jitguard.assess.selection import Selection
from jitguard.budget import Budget, OutOfTimeError
from jitguard.classes.languages.registry import LANGUAGES
from jitguard.classes.result import ClassRisk
from jitguard.classes.risk import NOT_READY
from jitguard.git.change import Change
from jitguard.history.past import History
from jitguard.hooks.forked import in_fork
from jitguard.hooks.scripts import own_command

_GRACE = 0.25  # seconds past the budget for a step that cannot be interrupted


def add_classes(
    pipeline: Pipeline, history: History, selected: Selection, rows: Sequence[Assessment]
) -> list[str]:
    """Fill in each row's classes, as far as time allows. Returns the lines to add."""
    by_commit = {each.commit: each for each in selected.changes if isinstance(each, Change)}

    def work() -> tuple[list[list[ClassRisk]], list[str]]:
        classes = pipeline.class_assessor(history)
        return [classes.assess(by_commit[row.commit]) for row in rows], classes.notes

    def load_rich() -> None:
        """It is slow to load, and any class that gets a row needs it."""
        paths = (file.path for row in rows for file in by_commit[row.commit].files)
        if any(language.owns(path) for path in paths for language in LANGUAGES):
            import_module("jitguard.report.classes")

    budget = Budget(pipeline.budget.seconds_left + _GRACE)
    try:
        pipeline.budget.check()  # or else the grace would outlast the hook
        pipeline.repository.forget_expected()  # a copy of this process could not end their input
        if sys.platform == "linux":
            found, notes = in_fork(work, budget, load_rich)
        else:  # there is no fork, or the system's libraries do not survive one
            found, notes = budget.wait_for(work)
    except OutOfTimeError:
        found, notes = [], [NOT_READY]
    except Exception as error:
        found, notes = [], [f"no class risk: {error}"]
    for row, risks in zip(rows, found, strict=False):
        row.classes = risks
    hint = f"{NOT_READY}. To read the rest now: {own_command()} score --classes HEAD"
    return [hint if line == NOT_READY else line for line in notes]
