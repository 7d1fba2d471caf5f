"""The exit status of `score` under `fail-at` and `fail-on`."""

from collections.abc import Iterable, Iterator

from jitguard.assess.result import Assessment, Report
from jitguard.errors import JitguardError
from jitguard.findings import still_referenced, watched_path
from jitguard.git.repository import Repository
from jitguard.settings import Settings
from jitguard.source.reader import MERGE
from jitguard.wording import counted


class Gate:
    def __init__(self, settings: Settings, repository: Repository) -> None:
        self._settings, self._repository = settings, repository
        self._is_reached = False

    def watch(self, changes: Iterable[Assessment]) -> Iterator[Assessment]:
        for change in changes:
            self._is_reached |= change.reaches_gate(self._settings)
            yield change

    def read_on(self, watched: Iterable[Assessment]) -> None:
        """Nobody reads the rest of the output, but a gate still needs its answer."""
        remaining = iter(watched)
        while self._settings.has_gate and not self._is_reached and next(remaining, None):
            pass

    def status(self, report: Report) -> int:
        """A gate passes nothing that it could not check."""
        if self._is_reached or not self._settings.has_gate:
            return int(self._is_reached)
        if unread := sum(skip.reason != MERGE for skip in report.skipped):
            raise JitguardError(f"the gate has no answer: {counted(unread, 'change')} went unread")
        if not report.complete and (rules := self._rules_that_need_more()):
            raise JitguardError(
                f"fail-on has no answer for {', '.join(rules)} while history is partial: "
                "fetch the rest of it"
            )
        return 0

    def _rules_that_need_more(self) -> list[str]:
        answerable = {watched_path.RULE.name}
        if not self._repository.is_filtered:  # or the files to search may be missing too
            answerable.add(still_referenced.RULE.name)
        return [rule for rule in self._settings.fail_on if rule not in answerable]
