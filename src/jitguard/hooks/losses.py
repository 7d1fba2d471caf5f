"""What the resolutions of a merge or a rebase lose or put at stake, and the ways back."""

import sys
from collections.abc import Iterator

from jitguard.assess.pipeline import Pipeline
from jitguard.findings.checker import Checker, subject
from jitguard.findings.finding import Finding
from jitguard.git.change import Change, Skipped
from jitguard.report.plain import note, say
from jitguard.report.score.screen import write_findings
from jitguard.report.stakes import write_stakes
from jitguard.stakes.at_stake import at_stake

_NAMING_LOST_WORK = ("overwrites-work", "undoes-fix", "drops-test")
_MOST_TO_PICK = 10
_ID_LENGTH = 10  # in a command, where it must be unambiguous


class ResolutionReport:
    def __init__(self, pipeline: Pipeline, changes: list[Change | Skipped], old_tip: str) -> None:
        self._old_tip, self._gated = old_tip, pipeline.settings.fail_on
        self._by_commit: dict[str | None, list[Finding]] = {}
        self._gaps = [each.reason for each in changes if isinstance(each, Skipped) and self._gated]
        readable = [each for each in changes if isinstance(each, Change)]
        tips = [tip for each in readable for tip in (each.parent, *each.merged) if tip]
        checker = Checker(pipeline.reader, pipeline.history(tips), pipeline.budget)
        resolutions = []  # a rebased commit's own stakes were told when it was first made
        for change in readable:
            inquiry = checker.inquiry(change)
            findings, unchecked, _ = checker.check(inquiry)
            told = self._by_commit.setdefault(_origin(change), [])
            known = set(map(subject, told))
            told += [each for each in findings if subject(each) not in known]
            self._gaps += [what for what, rules in unchecked if set(rules) & set(self._gated)]
            if change.merged and pipeline.settings.show_at == "low":
                resolutions.append(inquiry)
        self._findings = [each for found in self._by_commit.values() for each in found]
        # Last, so that they take no time from the findings.
        self._stakes = [
            (_origin(each.change), at_stake(each, self._findings)) for each in resolutions
        ]

    def tell(self, is_merge: bool) -> bool:
        """Whether git is to stop. A rebase is over by now, and no command can tell of it later."""
        rules = {finding.rule for finding in self._findings}
        gates = [f"fail-on = {rule}" for rule in self._gated if rule in rules and is_merge]
        write_findings(self._by_commit.items(), sys.stdout)
        write_stakes(self._stakes, sys.stdout, is_stopped=bool(gates), in_full=not is_merge)
        if gates:
            note(f"stopped by {' and '.join(gates)}. To go ahead: SKIP=jitguard git commit")
            note("to start over: git merge --abort")
            return True
        for line in self._ways_back():
            say(line, sys.stdout)
        if self._gaps:
            note(f"no answer for the gate, which left out {self._gaps[0]}. Git goes on")
        return False

    def _ways_back(self) -> Iterator[str]:
        naming = [each for each in self._findings if each.rule in _NAMING_LOST_WORK]
        lost = dict.fromkeys(commit for each in naming for commit in reversed(each.commits))
        if 0 < len(lost) <= _MOST_TO_PICK:
            commits = " ".join(commit[:_ID_LENGTH] for commit in lost)
            yield f"to get the lost work back: git cherry-pick {commits}"
        if self._findings:
            yield f"to start over: git reset --keep {self._old_tip[:_ID_LENGTH]}"


def _origin(change: Change) -> str | None:
    """A dropped commit is read at the one that the rebase began on, which is not to blame."""
    return None if change.commit == change.parent else change.commit
