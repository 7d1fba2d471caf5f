"""What there is to say about the work tree and the agent's commits under it. It needs no model."""

import contextlib
from collections.abc import Container, Iterator
from dataclasses import replace

from jitguard.agents.commits import Run
from jitguard.budget import Budget, OutOfTimeError
from jitguard.findings.checker import Checker
from jitguard.findings.finding import Finding
from jitguard.git.change import Change, ChangedFile, Skipped
from jitguard.git.repository import Repository
from jitguard.git.worktree import stage_everything_aside
from jitguard.history.past import History
from jitguard.report.conversation import EDIT, FINDING, GAP, STAKE, TEST, Remark
from jitguard.settings import load_settings
from jitguard.source.reader import ChangeReader
from jitguard.stakes.at_stake import at_stake
from jitguard.testing.ranking import rank_tests

_MOST_TESTS = 3  # for the edits of one tool, and for one fix
_SECONDS_TO_SAVE = 0.3  # reading stops this long before time is up, and goes on next time
_SECONDS_OF_HASTE = 0.3  # this close to their limit, the rules begin to leave things out

Remarks = dict[str, Remark]  # by key


class Judge:
    """`start` is where HEAD was before the agent's commits. It raises rather than hurry."""

    def __init__(
        self, repository: Repository, status: list[str], start: str, budget: Budget
    ) -> None:
        self._repository, self._start = repository, start
        self._budget = budget.less(_SECONDS_TO_SAVE)
        self._unstaged = stage_everything_aside(repository, status)
        self._reader = reader = ChangeReader(repository, load_settings(repository.files))
        self._merging = reader.parents_being_merged()
        tips = filter(None, [repository.head, *self._merging, start])
        self._history = History(repository, reader.settings, tips, self._budget)
        if not self._history.finished:
            raise OutOfTimeError
        self._checker = Checker(reader, self._history, self._budget)

    def remarks(self, runs: list[Run], known: Container[str] | None) -> list[Remark]:
        """Tests are named for what is not `known`, and for nothing if that is None."""
        message = "\n".join(run.message for run in runs) or None
        base, onto = self._repository.head, []
        if runs and runs[0].tip == base and not (runs[0].parents[1:] or self._merging):
            [base] = onto = runs[0].parents
            runs = runs[1:]
        change = self._reader.staged(message, onto)
        if self._unstaged and not isinstance(change, Skipped):
            change = self._reader.with_unstaged(change, self._unstaged, message)
        found = self._about(change)
        for run in runs:
            found = self._left_of(run, message) | found
        for key in self._earlier(base) if found else ():
            found.pop(key, None)
        if self._budget.less(_SECONDS_OF_HASTE).is_spent:
            raise OutOfTimeError
        if known is None:
            return list(found.values())
        news = {key: remark for key, remark in found.items() if key not in known}
        tests = [test for remark in news.values() for test in remark.tests[:_MOST_TESTS]]
        if isinstance(change, Change):
            tests += self._likeliest_to_fail(change, news)
        return [*found.values(), *(Remark(TEST, test, test) for test in dict.fromkeys(tests))]

    def _left_of(self, run: Run, message: str | None) -> Remarks:
        """Others' commits lie on top of this run. What it did counts unless it was mended since."""
        if run.parents[1:]:
            change = self._reader.resolution_of(run.tip)
        else:
            [change] = self._reader.commits([f"{run.tip} {run.parents[0]}"])
        if isinstance(change, Change):
            change.message = message
        made = {key for key, remark in self._about(change).items() if remark.kind != EDIT}
        now = self._about(self._reader.staged(message, run.parents)) if made else {}
        return {key: remark for key, remark in now.items() if key in made or remark.kind == GAP}

    def _earlier(self, base: str | None) -> list[str]:
        """An amend, a reset or a rebase brings up again what was committed before the start."""
        if not (base and self._start) or base == self._start:
            return []
        fork = self._repository.attempt("merge-base", self._start, base)
        if fork in (None, self._start):
            return []
        [change] = self._reader.commits([f"{self._start} {fork}"])
        if isinstance(change, Change):
            change.message = None
        return [key for key, remark in self._about(change).items() if remark.kind != GAP]

    def _likeliest_to_fail(self, change: Change, news: Remarks) -> list[str]:
        """A ranking that fails or is late must not cost the findings."""
        edited = replace(change, files=[file for file in change.files if _edit(file).key in news])
        given = self._repository, self._reader.settings, self._history, edited, _MOST_TESTS
        with contextlib.suppress(Exception):
            if edited.files:
                return [test.id for test in self._budget.wait_for(lambda: rank_tests(*given)).tests]
        return []

    def _about(self, change: Change | Skipped | None) -> Remarks:
        return {remark.key: remark for remark in _remarks(change, self._checker)}


def _remarks(change: Change | Skipped | None, checker: Checker) -> Iterator[Remark]:
    if isinstance(change, Skipped):
        yield Remark(GAP, change.reason, change.reason)
    elif change:
        inquiry = checker.inquiry(change)
        findings, unchecked = checker.check(inquiry)
        for each in findings:
            yield Remark(FINDING, _key(each), each.message, f"{each.path}:{each.line}", each.rule)
        for fix in at_stake(inquiry, findings):
            place = f"{fix.path}:{fix.line}"
            yield Remark(STAKE, fix.commit, fix.message, place, tests=tuple(fix.tests))
        yield from (Remark(GAP, gap.what, gap.what) for gap in unchecked if gap.checks)
        yield from map(_edit, change.files)


def _key(finding: Finding) -> str:
    """It stays the same when lines move. A message says what happened before its first comma."""
    return " ".join([finding.rule, *(finding.commits or [finding.message.partition(",")[0]])])


def _edit(file: ChangedFile) -> Remark:
    return Remark(EDIT, f"{file.blob} {file.path}", "")
