"""The hooks for a rebase, and for a merge that git finishes itself. Neither runs pre-commit.

They print findings or nothing, and load no model.
"""

import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from jitguard.api import Repo
from jitguard.assess.pipeline import Pipeline
from jitguard.budget import Budget, OutOfTimeError
from jitguard.git.change import Change, Skipped
from jitguard.hooks.rewritten import altered_commits, finished_rebase
from jitguard.hooks.scripts import BEFORE_MERGE, own_command
from jitguard.report.plain import note, say
from jitguard.settings import Options

if TYPE_CHECKING:
    from jitguard.findings.finding import Finding

_LOSSES = ("overwrites-work", "undoes-fix", "drops-test")  # rules whose commits are lost work
_MOST_TO_PICK = 10
_SHORT_ID = 10
_MERGED = "GITHEAD_"  # git sets it for each commit being merged, before there is a MERGE_HEAD


class _Outcome(NamedTuple):
    findings: "dict[str | None, list[Finding]]"  # by commit
    gaps: list[str]  # what kept a gated rule from an answer
    gates_reached: list[str]
    old_tip: str


def check_resolutions(stage: str, options: Options, budget: Budget, stop_status: int) -> int:
    """The exit status. A rebase is over by now, so only a merge can be stopped."""

    def check() -> _Outcome:
        with Repo(options).pipeline(budget) as pipeline:
            return _check(pipeline, *(_merge if stage == BEFORE_MERGE else _rebase)(pipeline))

    try:
        outcome = budget.wait_for(check)
    except OutOfTimeError:
        note(
            f"not checked: that would take over 3 s. Afterwards: {own_command()} score ORIG_HEAD.."
        )
        return 0
    for gap in outcome.gaps[:1]:
        note(f"no answer for the gate, which left out {gap}. Git goes on")
    if not any(outcome.findings.values()):
        return 0
    from jitguard.report.score.findings import write_findings_of

    write_findings_of(outcome.findings, sys.stdout)
    if stage == BEFORE_MERGE and outcome.gates_reached:
        note(f"stopped by fail-on = {' and '.join(outcome.gates_reached)}")
        note("to start over: git merge --abort. To go ahead: SKIP=jitguard git commit")
        return stop_status
    for line in _ways_back(outcome):
        say(line, sys.stdout)
    return 0


def _merge(pipeline: Pipeline) -> tuple[list[Change | Skipped], str]:
    head = pipeline.repository.head
    merged = [name.removeprefix(_MERGED).lower() for name in os.environ if name.startswith(_MERGED)]
    if not (head and merged):
        return [], ""
    return [pipeline.reader.staged_resolution([head, *merged])], head


def _rebase(pipeline: Pipeline) -> tuple[list[Change | Skipped], str]:
    """Each altered commit as any other is read, and then against git's own replay of it."""
    if not (rebase := finished_rebase(pipeline.repository)):
        return [], ""
    altered = altered_commits(rebase, pipeline.repository, pipeline.budget)
    changes = list(pipeline.reader.commits(altered))
    for new, change in zip(altered, changes.copy(), strict=True):
        original, *squashed = rebase.originals[new]
        if isinstance(change, Change) and change.parent and not squashed:
            changes.append(pipeline.reader.resolution_of_replay(change, original))
    return changes, rebase.old_tip


def _check(pipeline: Pipeline, changes: list[Change | Skipped], old_tip: str) -> _Outcome:
    gated = pipeline.settings.fail_on
    gaps = [each.reason for each in changes if isinstance(each, Skipped) and gated]
    readable = [each for each in changes if isinstance(each, Change) and each.files]
    if not readable:
        return _Outcome({}, gaps, [], old_tip)
    from jitguard.findings.checker import Checker

    tips = [tip for each in readable for tip in (each.parent, *each.merged) if tip]
    checker = Checker(pipeline.reader, pipeline.history(tips), pipeline.budget)
    found: dict[str | None, list[Finding]] = {}
    for change in readable:
        findings, unchecked = checker.check(checker.inquiry(change))
        told = found.setdefault(change.commit, [])
        known = {(each.rule, *(each.commits or [each.path])) for each in told}
        told += [f for f in findings if (f.rule, *(f.commits or [f.path])) not in known]
        gaps += [what for what, rules in unchecked if set(rules) & set(gated)]
    rules = {finding.rule for findings in found.values() for finding in findings}
    return _Outcome(found, gaps, [rule for rule in gated if rule in rules], old_tip)


def _ways_back(outcome: _Outcome) -> Iterator[str]:
    findings = [each for found in outcome.findings.values() for each in found]
    lost = dict.fromkeys(c for each in findings if each.rule in _LOSSES for c in each.commits[::-1])
    if 0 < len(lost) <= _MOST_TO_PICK:
        commits = " ".join(commit[:_SHORT_ID] for commit in lost)
        yield f"to get the lost work back: git cherry-pick {commits}"
    yield f"to start over: git reset --keep {outcome.old_tip[:_SHORT_ID]}"
