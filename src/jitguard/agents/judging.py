"""What there is to say about the work tree and the agent's commits under it. It needs no model."""

from collections.abc import Iterator

from jitguard.agents.commits import Run
from jitguard.budget import Budget, OutOfTimeError
from jitguard.findings.checker import Checker
from jitguard.findings.finding import Finding
from jitguard.git.change import Change, Skipped
from jitguard.git.repository import Repository
from jitguard.git.worktree import stage_everything_aside
from jitguard.history.past import History
from jitguard.report.conversation import FINDING, GAP, Remark
from jitguard.settings import load_settings
from jitguard.source.reader import ChangeReader

_SECONDS_TO_SAVE = 0.3  # reading stops this long before time is up, and goes on next time
_SECONDS_OF_HASTE = 0.3  # this close to their limit, the rules begin to leave things out


class Judge:
    def __init__(self, repository: Repository, status: list[str], budget: Budget) -> None:
        self._repository, self._budget = repository, budget.less(_SECONDS_TO_SAVE)
        self._unstaged = stage_everything_aside(repository, status)
        self._reader = ChangeReader(repository, load_settings(repository.files))

    def remarks(self, runs: list[Run], start: str) -> list[Remark]:
        """`start` is where HEAD was before the runs. Raises rather than give a hasty answer."""
        reader, merging = self._reader, self._reader.parents_being_merged()
        message = "\n".join(run.message for run in runs) or None
        onto: list[str] = []
        if runs and runs[0].tip == self._repository.head and not (runs[0].parents[1:] or merging):
            onto, runs = runs[0].parents, runs[1:]
        checker = self._checker([*self._repository.tips, *merging, start])
        change = reader.staged(message, onto)
        if self._unstaged and not isinstance(change, Skipped):
            change = reader.with_unstaged(change, self._unstaged, message)
        found = self._about(change, checker)
        for run in runs:
            found = self._left_of(run, message, checker) | found
        if found:
            for key in self._earlier(start, onto[0] if onto else "HEAD", checker):
                found.pop(key, None)
        if self._budget.less(_SECONDS_OF_HASTE).is_spent:
            raise OutOfTimeError
        return list(found.values())

    def _checker(self, tips: list[str]) -> Checker:
        reader = self._reader
        history = History(self._repository, reader.settings, filter(None, tips), self._budget)
        if not history.finished:
            raise OutOfTimeError
        return Checker(reader, history, self._budget)

    def _left_of(self, run: Run, message: str | None, checker: Checker) -> dict[str, Remark]:
        """Others' commits lie on top of this run. What it did counts unless it was mended since."""
        if run.parents[1:]:
            change = self._reader.resolution_of(run.tip)
        else:
            [change] = self._reader.commits([f"{run.tip} {run.parents[0]}"])
        if isinstance(change, Change):
            change.message = message
        made = self._about(change, checker)
        now = self._about(self._reader.staged(message, run.parents), checker) if made else {}
        return {key: remark for key, remark in now.items() if key in made or remark.kind == GAP}

    def _earlier(self, start: str, base: str, checker: Checker) -> list[str]:
        """An amend, a reset or a rebase brings up again what was committed before the start."""
        fork = self._repository.attempt("merge-base", start, base) if start else None
        if fork in (None, start):
            return []
        [change] = self._reader.commits([f"{start} {fork}"])
        if isinstance(change, Change):
            change.message = None
        return [key for key, remark in self._about(change, checker).items() if remark.kind != GAP]

    def _about(self, change: Change | Skipped | None, checker: Checker) -> dict[str, Remark]:
        return {remark.key: remark for remark in _remarks(change, checker)}


def _remarks(change: Change | Skipped | None, checker: Checker) -> Iterator[Remark]:
    if isinstance(change, Skipped):
        yield Remark(GAP, change.reason, change.reason)
    elif change:
        findings, unchecked = checker.check(checker.inquiry(change))
        for each in findings:
            yield Remark(FINDING, _key(each), each.message, f"{each.path}:{each.line}", each.rule)
        yield from (Remark(GAP, gap.what, gap.what) for gap in unchecked if gap.checks)


def _key(finding: Finding) -> str:
    """It stays the same when lines move. A message says what happened before its first comma."""
    return " ".join([finding.rule, *(finding.commits or [finding.message.partition(",")[0]])])
