"""What a hook prints: findings, what is at stake, and one line or else a table for the rank."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, TextIO

from jitguard.assess.gate import Gate
from jitguard.assess.result import Assessment, FullReport
from jitguard.findings import watched_path
from jitguard.findings.unchecked import SCORE
from jitguard.git.change import MERGE
from jitguard.report import phrases
from jitguard.report.plain import say
from jitguard.report.stakes import write_stakes
from jitguard.settings import Settings
from jitguard.wording import counted


class Advice(NamedTuple):
    report: FullReport
    settings: Settings
    still_reading: bool  # history is partial for lack of time, which the report's notes say

    @property
    def gate(self) -> Gate:
        return Gate(self.settings, self.report.changes)

    @property
    def gates_reached(self) -> list[str]:
        """Each as its setting. A level needs the whole history; a finding is true on any part."""
        gate, settings = self.gate, self.settings
        gates = [f"fail-on = {rule}" for rule in gate.rules_reached]
        if gate.is_level_reached and self.report.complete:
            gates.append(f"fail-at = {settings.fail_at}")
        return gates

    @property
    def shown(self) -> list[Assessment]:
        levels = self.settings.show_at, self.settings.fail_at if self.report.complete else None
        return [row for row in self.report.changes if any(map(row.reaches, levels))]

    @property
    def risky(self) -> list[Assessment]:
        return [row for row in self.shown if row.reaches("elevated")]

    def reaches_gate(self, row: Assessment) -> bool:
        return Gate(self.settings, [row]).is_reached

    def write(self, stream: TextIO) -> None:
        shown, risky = self.shown, self.risky
        if any(row.findings for row in self.report.changes):
            from jitguard.report.score.screen import write_findings

            write_findings(((row.commit, row.findings) for row in self.report.changes), stream)
        stakes = ((row.commit, row.at_stake) for row in shown)
        write_stakes(stakes, stream, is_stopped=bool(self.gates_reached))
        if risky:
            self._write_table(risky, stream)
        elif shown:
            self._write_line(shown, stream)
        for row in self.report.changes:
            # Silence must not pass for "low" where a limit kept something from being read.
            if row not in risky and (row in shown or row.unread):
                origin = f"{phrases.name_of(row.commit)}: " if row.commit else ""
                for remark in phrases.remarks(row):
                    say(origin + remark, stream)

    def caveats(self) -> Iterator[str]:
        """The lines for stderr."""
        report = self.report
        skipped = [skip for skip in report.skipped if skip.reason != MERGE]
        if self.shown or skipped or self.settings.show_at == "low":
            # The line for a low change says "partial history" itself.
            mention_partial = bool(self.risky) and not self.still_reading
            # Beside other commits, a merge without a finding is not worth a line.
            report = replace(report, skipped=skipped) if report.changes else report
            yield from phrases.caveats(report, partial=mention_partial)
        yield from self.report.notes
        if gates := self.gates_reached:
            yield f"stopped by {' and '.join(gates)}. To go ahead, run it again with SKIP=jitguard"
        elif cause := self.gate.why_unanswered(report.skipped):
            yield f"{cause}. Git goes on"
        elif self.gate.is_level_reached:
            yield "fail-at stops nothing while history is partial"

    def _write_table(self, risky: list[Assessment], stream: TextIO) -> None:
        from jitguard.report.score.screen import write_table

        count = sum(not row.is_merge for row in self.report.changes)
        if count > 1:
            say(f"{len(risky)} of {counted(count, 'commit')} worth a second look", stream)
        rows = [replace(row, findings=[], at_stake=[]) for row in risky]  # those have been shown
        write_table(replace(self.report, changes=rows), stream)

    def _write_line(self, rows: list[Assessment], stream: TextIO) -> None:
        is_scored = any(row.is_scored for row in rows)
        say(self._checked_and_rank(rows) if is_scored else phrases.why_unscored(rows), stream)
        if classes := [risk for row in rows for risk in row.classes or ()]:
            from jitguard.report.classes import write_classes

            write_classes(classes, stream)

    def _checked_and_rank(self, rows: list[Assessment]) -> str:
        """It names the rules that finished, since a low rank clears nothing."""
        rank = f"risk rank {max(row.percentile for row in rows)} of 100"
        if any(row.unread for row in rows):
            rank += " in what was read"
        if not self.report.complete:
            rank += ", partial history"
        count = sum(not row.is_merge for row in rows)
        scope = f"{counted(count, 'commit')}: " if rows[0].commit else ""
        rules = [rule for rule in rows[0].checked if all(rule in row.checked for row in rows)]
        idle = [SCORE] if self.settings.watch else [SCORE, watched_path.RULE.name]
        rules = [rule for rule in rules if rule not in idle]
        if not rules or any(row.findings or row.at_stake for row in rows):
            return scope + rank
        return f"{scope}no finding from {', '.join(rules)} ({rank})"
