"""The one place that joins the stages: changes, history, model, ranking, assessment.

The later stages are imported on first use, as git can work while numpy loads.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from jitguard.assess import selection
from jitguard.assess.reference import Reference, reference_listing
from jitguard.assess.selection import Request, Selection
from jitguard.budget import UNLIMITED, BackgroundJob, Budget
from jitguard.errors import JitguardError
from jitguard.git import revisions
from jitguard.git.change import Change
from jitguard.git.diffs import COMMIT_FORMAT
from jitguard.git.pathspecs import check_known
from jitguard.git.repository import (
    CHECK_MAILMAP,
    DIFF_TREE,
    PROMISORS,
    SETTINGS_IN_INDEX,
    VERSION,
    WALK,
    Repository,
)
from jitguard.model.folder import Model, load_model
from jitguard.settings import Settings
from jitguard.source.reader import ChangeReader
from jitguard.testing.result import FIRST_FEW, TOP, TestsToRun

if TYPE_CHECKING:
    from jitguard.assess.assessor import Assessor
    from jitguard.assess.explanation import Explanation
    from jitguard.assess.result import Report
    from jitguard.classes.risk import ClassAssessor
    from jitguard.history.past import History
    from jitguard.model.prediction import Predictor

SECONDS_TO_RANK = 0.6  # reading history stops this long before a hook's time is up


def start_imports() -> None:
    """Load the later stages while git is asked the first questions."""
    # Whoever needs them imports them too, and meets any error then.
    BackgroundJob(lambda: import_module("jitguard.assess.assessor"))


class Pipeline:
    """One look at a repository, as it stands now."""

    def __init__(
        self,
        repository: Repository,
        settings: Settings,
        provider: str = "cpu",
        budget: Budget = UNLIMITED,
    ) -> None:
        self.repository, self.settings, self.budget = repository, settings, budget
        self.reader = ChangeReader(repository, settings)
        self._provider = provider
        self._history: History | None = None

    def select(self, request: Request) -> Selection:
        request.check()
        check_known(self.repository, request.paths)
        unstaged = {}
        if request.worktree:
            from jitguard.git.worktree import stage_everything_aside

            unstaged = stage_everything_aside(self.repository)
        self._start_git(staged=not request.names_commits)
        if request.names_commits:
            self.repository.expect(VERSION, PROMISORS)  # for the stored assessments
            return selection.committed(self.reader, request)
        return selection.uncommitted(self.reader, request, unstaged, self.budget)

    def select_one(self, revision: str | None, worktree: bool, message: str | None) -> Selection:
        """A range is its branch as one change, and so is a merge."""
        request = Request(
            [] if revision is None else [revision], worktree=worktree, message=message
        )
        if revision is not None and revisions.is_range(revision):
            request = request._replace(squash=True)
        elif revision is not None and self.repository.commit_id(f"{revision}^2"):
            request = request._replace(first_parent=True)
        return self.select(request)

    def select_pushed(self, commits: Sequence[str]) -> Selection:
        self._start_git(staged=False)
        return selection.pushed(self.reader, commits, self.budget)

    def score(self, selected: Selection) -> "Report":
        assessor = self.assessor(selected)
        return assessor.report_of(assessor.outcomes(selected))

    def score_with_tests(self, selected: Selection) -> "Report":
        """For a selection of one change."""
        changes = list(selected.changes)
        report = self.score(selected._replace(changes=changes))
        if isinstance(changes[0], Change):
            return replace(report, tests=self.tests_for(changes[0], FIRST_FEW))
        return report

    def explain(self, selected: Selection) -> "tuple[Report, Explanation | None]":
        from jitguard.assess.explanation import explain

        assessor, changes = self.assessor(selected), list(selected.changes)
        if changes and isinstance(changes[0], Change):
            explanation = explain(assessor, changes[0], self.tests_for(changes[0], FIRST_FEW))
            return explanation.report, explanation
        return assessor.report(changes).read_whole(), None

    def tests(self, selected: Selection, top: int = TOP) -> TestsToRun:
        """For the one change of `select_one`."""
        match next(iter(selected.changes), None):
            case Change() as change:
                return self.tests_for(change, top)
            case None:
                return TestsToRun(
                    [], [], [], ["nothing has changed, so there are no tests to rank"]
                )
            case skipped:
                raise JitguardError(f"cannot rank tests for this change: {skipped.reason}")

    def tests_for(self, change: Change, top: int = TOP) -> TestsToRun:
        from jitguard.testing.ranking import rank_tests

        history = self.history([change.parent] if change.parent else [])
        return rank_tests(self.repository, self.settings, history, change, top, self.budget.track)

    def warm_up(self, with_fixes: bool = False) -> None:
        """Fill the cache, so that hooks find what they need."""
        assessor = self.assessor(Selection([], 0))
        assessor.warm_up()
        if with_fixes:
            assessor.checker.fixes.read_all(self.repository.head, self.budget)

    @cached_property
    def model(self) -> Model:
        return load_model(self.settings.model, self.repository.files, self._provider)

    def history(self, tips: Sequence[str]) -> "History":
        from jitguard.history.past import History

        if not (self._history and self._history.finished and self._history.are_complete(tips)):
            budget = self.budget.less(SECONDS_TO_RANK)
            self._history = History(self.repository, self.settings, tips, budget)
        return self._history

    def predictor(self, tips: Sequence[str]) -> "Predictor":
        """For changes whose parents are among `tips` or their ancestors."""
        from jitguard.model.prediction import Predictor

        return Predictor(self.model, self.history(tips), self.settings)

    def assessor(self, selected: Selection) -> "Assessor":
        from jitguard.assess.assessor import Assessor

        reference = Reference(self.repository, selected.branch)
        tips = [*selected.tips, reference.tip] if reference.tip else selected.tips
        predictor = self.predictor(tips)
        # In a hook the verdicts come first, and the classes are added afterwards.
        with_classes = self.settings.classes and not self.budget.is_hook
        classes = self.class_assessor(predictor.history) if with_classes else None
        return Assessor(self.reader, predictor, reference, tips, classes, self.budget)

    def class_assessor(self, history: "History") -> "ClassAssessor":
        from jitguard.classes.risk import ClassAssessor

        return ClassAssessor(self.repository, self.settings, history, self._provider, self.budget)

    def _start_git(self, staged: bool) -> None:
        """Start what will be asked for, so that git's work or start-up is over by then."""
        repository = self.repository
        repository.expect(*self.reader.commands(staged), SETTINGS_IN_INDEX)
        if not Reference(repository).is_listed:
            repository.expect(reference_listing(repository.head))
            repository.expect(WALK, (*DIFF_TREE, COMMIT_FORMAT))  # for what the index lacks
        if repository.has_mailmap:
            repository.expect(CHECK_MAILMAP)
