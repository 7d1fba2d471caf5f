"""Checks commits as `jitguard score` does, but without the model, which no rule needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from jitguard.budget import UNLIMITED
from jitguard.findings.checker import Checker
from jitguard.findings.finding import Finding, Inquiry
from jitguard.git.change import Change
from jitguard.git.repository import Repository
from jitguard.history.past import History
from jitguard.settings import Settings
from jitguard.source.reader import ChangeReader


class Examiner:
    """With the default settings, for the commits in `tips` and those behind them."""

    def __init__(self, repository: Repository, tips: Sequence[str]) -> None:
        settings = Settings()
        self.reader = ChangeReader(repository, settings)
        self.checker = Checker(self.reader, History(repository, settings, tips), UNLIMITED)

    def inquiries(self, commits: Sequence[str]) -> Iterator[tuple[str, Inquiry]]:
        """A commit that cannot be read is left out."""
        for change in self.reader.commits(commits):
            if isinstance(change, Change):
                yield str(change.commit), self.checker.inquiry(change)

    def findings(self, inquiry: Inquiry) -> list[Finding]:
        return self.checker.check(inquiry).findings


def without_message(inquiry: Inquiry) -> Inquiry:
    """As a pre-commit hook sees the change."""
    return inquiry._replace(change=replace(inquiry.change, message=None))


def newest(repository: Repository, count: int, merges: bool = False) -> list[str]:
    kind = "--merges" if merges else "--no-merges"
    return repository.text("rev-list", kind, f"-{count}", *repository.tips).split()
