"""Runs the rules on a change, and keeps a record of whatever kept one from finishing."""

from typing import NamedTuple

from jitguard.budget import Budget
from jitguard.findings.finding import Finding, Inquiry
from jitguard.findings.precedents import Precedents
from jitguard.findings.rules import active_rules
from jitguard.findings.unchecked import PARTIAL_HISTORY, Unchecked, unread_files
from jitguard.git.change import Change, Skipped
from jitguard.git.tree import Trees
from jitguard.history.fixes import Fixes
from jitguard.history.past import History, Past
from jitguard.source.reader import ChangeReader
from jitguard.wording import short_id


class Checked(NamedTuple):
    findings: list[Finding]
    unchecked: list[Unchecked]
    resolutions: list[Inquiry]  # of the merges that the change stands for


class Checker:
    """For any change whose parents are in `history`. It needs no model."""

    def __init__(self, reader: ChangeReader, history: History, budget: Budget) -> None:
        self._reader, self._history, self._budget = reader, history, budget
        self._trees = Trees(reader.repository)
        self.fixes = Fixes(reader.repository, reader.settings, history)
        self.rules = active_rules(reader.settings)
        self._reading_lines = tuple(rule.name for rule in self.rules if rule.reads_lines)
        self._reading_history = tuple(rule.name for rule in self.rules if rule.reads_history)

    def inquiry(self, change: Change, past: Past | None = None) -> Inquiry:
        past = past or self._history.before(change)
        precedents = Precedents(change, past, self.fixes, self._budget)
        return Inquiry(change, past, self._reader, self._budget, precedents, self._trees, [])

    def check(self, inquiry: Inquiry) -> Checked:
        change = inquiry.change
        checked = Checked([], list(unread_files(change, self._reading_lines)), [])
        for rule in self.rules:
            left_out: list[str] = []
            checked.findings.extend(rule.check(inquiry._replace(left_out=left_out)))
            checked.unchecked.extend(Unchecked(what, (rule.name,)) for what in left_out)
        gaps = inquiry.precedents.left_out
        if not all(map(self._history.is_complete, (change.parent, *change.merged))):
            gaps = [*gaps, PARTIAL_HISTORY]
        checked.unchecked.extend(Unchecked(what, self._reading_history) for what in gaps)
        for merge in change.merges_inside:
            self._add_resolution(checked, merge, change)
        if change.parent and change.squashed:
            staged = self._reader.staged_resolution([change.parent, change.squashed])
            _add(checked, self._check_resolution(staged, change.squashed, change))
        return checked

    def _add_resolution(self, checked: Checked, merge: str, branch: Change) -> None:
        """What a merge lost of the branch's own work is in neither end of the branch."""
        inside = self._check_resolution(self._reader.resolution_of(merge), merge, branch)
        lost = set(map(subject, inside.findings)) - set(map(subject, checked.findings))
        if lost and branch.commit and branch.commit != merge:  # a later commit may have mended it
            since = self._reader.resolution_of(merge, branch.commit)
            findings, gaps, _ = self._check_resolution(since, merge, branch)
            still_lost = [each for each in findings if subject(each) in lost]
            inside = Checked(still_lost, inside.unchecked + gaps, inside.resolutions)
        _add(checked, inside)

    def _check_resolution(
        self, resolution: Change | Skipped, merge: str, branch: Change
    ) -> Checked:
        if isinstance(resolution, Skipped):
            what = f"how {short_id(merge)} was merged: {resolution.reason}"
            return Checked([], [Unchecked(what, self._reading_lines)], [])
        resolution.message = branch.message
        inquiry = self.inquiry(resolution)
        return self.check(inquiry)._replace(resolutions=[inquiry])


def _add(checked: Checked, more: Checked) -> None:
    known = set(map(subject, checked.findings))
    checked.findings.extend(each for each in more.findings if subject(each) not in known)
    checked.unchecked[:] = dict.fromkeys(checked.unchecked + more.unchecked)
    checked.resolutions.extend(more.resolutions)


def subject(finding: Finding) -> tuple[str, ...]:
    """The same at any later commit, where its line may have moved."""
    return finding.rule, *(finding.commits or [finding.path])
