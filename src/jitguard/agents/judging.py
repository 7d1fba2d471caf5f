"""What there is to say about the work tree and the agent's commits under it. It needs no model."""

import contextlib
from collections.abc import Container, Iterable
from dataclasses import replace

from jitguard.agents.commits import Run
from jitguard.agents.remarks import hunks_by_key, remarks_on
from jitguard.budget import Budget, OutOfTimeError
from jitguard.findings.checker import Checker
from jitguard.git.change import Change, ChangedFile, Hunk, Skipped
from jitguard.git.repository import Repository
from jitguard.git.worktree import stage_everything_aside
from jitguard.history.past import History
from jitguard.report.conversation import EDIT, FINDING, FOLLOWED, GAP, STAKE, TEST, Remark
from jitguard.settings import load_settings
from jitguard.source.file_diff import diff_of, narrowed
from jitguard.source.kinds import Kind, kind_of
from jitguard.source.reader import ChangeReader
from jitguard.testing.ranking import rank_tests

_MOST_TESTS = 3  # for the edits of one tool, and for one fix
_SECONDS_TO_SAVE = 0.3  # reading stops this long before time is up, and goes on next time
_SECONDS_OF_HASTE = 0.3  # this close to their limit, the rules begin to leave things out

Remarks = dict[str, Remark]  # by cause


class Judge:
    """It raises rather than hurry."""

    def __init__(self, repository: Repository, status: list[str], budget: Budget) -> None:
        self._repository = repository
        self._budget = budget.less(_SECONDS_TO_SAVE)
        self._reader = reader = ChangeReader(repository, load_settings(repository.files))
        self._squashed = reader.tip_being_squashed()  # while the index is still the user's
        self._unstaged = stage_everything_aside(repository, status)
        self._merging = [self._squashed] if self._squashed else reader.parents_being_merged()
        tips = [*repository.tips, *self._merging]
        self._history = History(repository, reader.settings, tips, self._budget)
        if not self._history.finished:
            raise OutOfTimeError
        self._checker = Checker(reader, self._history, self._budget)

    def remarks(
        self, runs: list[Run], others: Iterable[str], known: Container[str] | None
    ) -> list[Remark]:
        """The work in the commits `others` is not the agent's, wherever it turns up.

        Tests are named for what is not `known`, and for nothing if that is None.
        """
        message = "\n".join(run.message for run in runs) or None
        base, onto = self._repository.head, []
        if runs and runs[0].tip == base and not (runs[0].parents[1:] or self._merging):
            [base] = onto = runs[0].parents
            runs = runs[1:]
        change = self._reader.staged(message, onto)
        if self._unstaged and not isinstance(change, Skipped):
            change = self._reader.with_unstaged(change, self._unstaged, message)
        if isinstance(change, Change):
            change.squashed = self._squashed
        found = self._about(change)
        for run in runs:
            found = self._left_of(run, message) | found
        if base and any(remark.kind in (FINDING, STAKE) for remark in found.values()):
            theirs = {cause for tip in others for cause in self._caused_by(tip, base)}
            found = {cause: remark for cause, remark in found.items() if cause not in theirs}
        if self._budget.less(_SECONDS_OF_HASTE).is_spent:
            raise OutOfTimeError
        if known is None:
            return list(found.values())
        news = {cause: remark for cause, remark in found.items() if cause not in known}
        guards = (test for remark in news.values() for test in remark.tests[:_MOST_TESTS])
        tests = [Remark(TEST, test, test) for test in guards]
        if isinstance(change, Change):
            with contextlib.suppress(Exception):  # a failure or a delay must not cost the findings
                tests += self._budget.wait_for(lambda: self._ranked_tests(change, news, known))
        return [*found.values(), *tests]

    def _left_of(self, run: Run, message: str | None) -> Remarks:
        """Others' commits lie on top of this run. What it did counts unless it was mended since."""
        if run.parents[1:]:
            change = self._reader.resolution_of(run.tip)
        else:
            [change] = self._reader.commits([f"{run.tip} {run.parents[0]}"])
        if isinstance(change, Change):
            change.message = message
        made = {cause for cause, remark in self._about(change).items() if remark.kind != EDIT}
        now = self._about(self._reader.staged(message, run.parents)) if made else {}
        return {cause: each for cause, each in now.items() if cause in made or each.kind == GAP}

    def _caused_by(self, tip: str, base: str) -> list[str]:
        """An amend, a reset, a rebase or a stash brings up work that is not among base's own."""
        fork = tip if tip == base else self._repository.attempt("merge-base", tip, base)
        if fork in (None, tip):
            return []
        [change] = self._reader.commits([f"{tip} {fork}"])
        if isinstance(change, Change):
            change.message = None
        return [cause for cause, remark in self._about(change).items() if remark.kind != GAP]

    def _ranked_tests(self, change: Change, news: Remarks, known: Container[str]) -> list[Remark]:
        """Ranking costs more than all else, so it is done once for each function."""
        files, functions = [], set[str]()
        for file in change.files:
            hunks = [hunk for key, hunk in hunks_by_key(file).items() if key in news]
            fresh = [hunk for hunk in _of_code(file, hunks) if _function(file, hunk) not in known]
            if fresh:
                files.append(narrowed(file, fresh))
                functions.update(_function(file, hunk) for hunk in fresh)
        if not files:
            return []
        given = self._repository, self._reader.settings, self._history
        ranked = rank_tests(*given, replace(change, files=files), _MOST_TESTS)
        tests = [Remark(TEST, test.id, test.id) for test in ranked.tests]
        return tests + [Remark(FOLLOWED, name) for name in functions]

    def _about(self, change: Change | Skipped | None) -> Remarks:
        found: Remarks = {}
        for remark in remarks_on(change, self._checker):
            found.setdefault(remark.cause, remark)
        return found


def _of_code(file: ChangedFile, hunks: list[Hunk]) -> list[Hunk]:
    """No test fails on prose, a comment or layout."""
    if not hunks or kind_of(file.path, file.is_test) is Kind.DOCS:
        return []
    idle = {edit.hunk.start for edit in diff_of(file).edits if not edit.is_logic}
    return [hunk for hunk in hunks if hunk.start not in idle]


def _function(file: ChangedFile, hunk: Hunk) -> str:
    """Those in which it begins and ends. The file stands for what lies in none."""
    outline = diff_of(file).outline
    symbols = (outline.symbol_at(line) for line in (hunk.start, hunk.end))
    return " ".join([file.path, *dict.fromkeys(each.qualified_name for each in symbols if each)])
