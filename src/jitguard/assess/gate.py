"""`fail-at` and `fail-on`. A change passes only if each gated check has finished."""

from collections.abc import Iterable, Iterator

from jitguard.assess.result import Assessment
from jitguard.findings.unchecked import SCORE
from jitguard.git.change import MERGE, Skipped
from jitguard.settings import Settings
from jitguard.wording import short_id


class Gate:
    def __init__(self, settings: Settings, changes: Iterable[Assessment] = ()) -> None:
        self._settings = settings
        self._gated = {*settings.fail_on, *([SCORE] if settings.fail_at else [])}
        self._first_gap: str | None = None
        self.rules_reached: dict[str, None] = {}  # in order
        self.is_level_reached = False
        for change in changes:
            self.take(change)

    @property
    def is_reached(self) -> bool:
        return self.is_level_reached or bool(self.rules_reached)

    def take(self, change: Assessment) -> None:
        self.is_level_reached |= change.reaches(self._settings.fail_at)
        found = (finding.rule for finding in change.findings)
        self.rules_reached |= dict.fromkeys(rule for rule in found if rule in self._gated)
        for what, checks in change.unchecked:
            gates = [self._named(check) for check in checks if check in self._gated]
            if gates and not self._first_gap:
                origin = f" in {short_id(change.commit)}" if change.commit else ""
                self._first_gap = f"no answer for {', '.join(gates)}{origin}, which left out {what}"

    def watch(self, changes: Iterable[Assessment]) -> Iterator[Assessment]:
        for change in changes:
            self.take(change)
            yield change

    def why_unanswered(self, skipped: Iterable[Skipped]) -> str | None:
        """One line with the first cause, if a gated check did not finish."""
        if self._first_gap or not self._gated:
            return self._first_gap
        for commit, reason in skipped:
            if reason != MERGE:
                which = short_id(commit) if commit else "the change"
                return f"no answer for the gate, which skipped {which}: {reason}"
        return None

    def _named(self, check: str) -> str:
        return f"fail-at = {self._settings.fail_at}" if check == SCORE else f"fail-on = {check}"
