"""What a hook does: advice that comes quickly, or not at all."""

import contextlib
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from jitguard.api import Repo
from jitguard.assess import selection
from jitguard.assess.pipeline import Pipeline, start_imports
from jitguard.assess.selection import Request
from jitguard.budget import Budget, OutOfTimeError
from jitguard.git import revisions
from jitguard.git.repository import Repository
from jitguard.hooks.pushed_refs import read_pushed_refs
from jitguard.hooks.resolutions import check_resolutions
from jitguard.hooks.scripts import AFTER_REBASE, COMPANIONS, HOOK_IDS, STOP_STATUS, own_command
from jitguard.report.plain import describe_error, note, say
from jitguard.settings import Options
from jitguard.stakes.own_branch import own_and_unmerged

if TYPE_CHECKING:
    from jitguard.assess.assessor import Assessor
    from jitguard.assess.result import Assessment
    from jitguard.report.advice import Advice

TIME_LIMIT = 2.9  # seconds
MOST_COMMITS = 50  # of one push
_MOST_GATED = 2000  # the same where a gate is set, as far as time allows
_SECONDS_TO_ANSWER = 0.6  # work that can go on next time stops this long before the limit


def advise_as_installed(arguments: list[str]) -> int | None:
    """The exit status, or None unless these are the arguments that an installed hook gives."""
    match arguments:
        case [stage] if stage in HOOK_IDS:
            return advise(stage, Options())
        case ["--stop-status", status, stage, "--", *_]:
            if status == str(STOP_STATUS) and stage in HOOK_IDS:
                return advise(stage, Options(), STOP_STATUS)
    return None


def advise(stage: str, options: Options, stop_status: int = 1) -> int:
    """The exit status: `stop_status` where the change reaches the gate, and else always 0."""
    skipped = {name.strip() for name in os.environ.get("SKIP", "").split(",")}
    is_amend = stage == AFTER_REBASE and os.environ.get("PRE_COMMIT_REWRITE_COMMAND") == "amend"
    if is_amend or skipped & {"jitguard", HOOK_IDS[stage]}:
        return 0
    budget = Budget(TIME_LIMIT)
    if stage in COMPANIONS:
        return check_resolutions(stage, options, budget, stop_status)
    start_imports()
    reached: list[Advice] = []

    def judge() -> "Advice | None":
        with Repo(options).pipeline(budget.less(_SECONDS_TO_ANSWER)) as pipeline:
            return _judge(stage, pipeline, reached.append)

    try:
        advice = budget.wait_for(judge)
    except OutOfTimeError:
        if not reached:
            unlimited = f"Without a limit: {own_command()} score HEAD"
            note(f"not scored: that would take over 3 s. {unlimited}")
            return 0
        advice = reached[0]
    except Exception as error:
        if not reached:
            raise
        advice = reached[0]
        advice.report.notes.append(f"after the verdict: {describe_error(error)}")
    if advice is None:
        if "PRE_COMMIT" in os.environ:  # its "Passed" would suggest that something was
            say("nothing was scored: nothing is staged or being pushed", sys.stdout)
        return 0
    try:
        advice.write(sys.stdout)
    except OSError as error:
        note(f"cannot show the advice: {describe_error(error)}")
    for line in advice.caveats():
        note(line)
    return stop_status if advice.gates_reached else 0


def _judge(stage: str, pipeline: Pipeline, keep: "Callable[[Advice], None]") -> "Advice | None":
    """`keep` gets the verdict as soon as it stands, so that nothing optional can cost it."""
    commits = _commits(stage, pipeline)
    if commits == []:
        return None
    if commits:
        selected = pipeline.select_pushed(commits[:MOST_COMMITS])
    else:
        selected = pipeline.select(Request())
    if not selected.size:
        return None
    from jitguard.report.advice import Advice

    assessor = pipeline.assessor(selected._replace(tips=commits) if commits else selected)
    if len(commits or ()) <= MOST_COMMITS:  # ranking the newest commits would load onnxruntime
        assessor.reference.is_wanted = any(map(assessor.predictor.will_score, selected.changes))
    report = assessor.report(selected.changes).read_whole()
    first_rows = list(report.changes)  # a gate may add older ones
    advice = Advice(report, pipeline.settings, assessor.ran_out_of_time)
    if assessor.ran_out_of_time:
        rest = f"To read the rest now: {own_command()} score HEAD"
        report.notes.append(f"history is partial so far. {rest}")
    newest = [row for row in advice.shown if not row.is_merge]
    if commits and len(commits) > MOST_COMMITS:
        _gate_the_rest(commits, assessor, advice)
    keep(advice)
    _leave_out_own_fixes(first_rows, pipeline.repository)
    if pipeline.settings.classes and newest:  # last, as it may take all the time that is left
        from jitguard.hooks.class_rows import add_classes

        report.notes.extend(add_classes(pipeline, assessor.history, selected, newest))
    return advice


def _leave_out_own_fixes(rows: "list[Assessment]", repository: Repository) -> None:
    """The assessments keep them, as those depend on no ref."""
    if stakes := [stake for row in rows for stake in row.at_stake if not stake.is_by_merge]:
        own = own_and_unmerged(repository, stakes, min(row.time for row in rows))
        for row in rows:
            row.at_stake = [s for s in row.at_stake if s.is_by_merge or s.commit not in own]


def _gate_the_rest(commits: list[str], assessor: "Assessor", advice: "Advice") -> None:
    """Of a long push, older commits are shown only where they reach a gate or were not all read.

    It ends once a gate is reached, since a hook that overruns its time would lose that verdict.
    """
    done, most = MOST_COMMITS, min(len(commits), _MOST_GATED)
    report, settings, budget = advice.report, advice.settings, assessor.budget
    with contextlib.suppress(OutOfTimeError):
        while settings.has_gate and done < most and not advice.gates_reached:
            batch = selection.pushed(assessor.reader, commits[done:][:MOST_COMMITS], budget)
            older = assessor.report(batch.changes)
            for row in older.changes:
                if advice.reaches_gate(row) or row.unread:
                    report.changes.append(row)
                budget.check()
            report.skipped.extend(older.skipped)
            done += batch.size
    if done < len(commits):
        report.notes.append(f"only the newest {done:,} commits were scored")


def _commits(stage: str, pipeline: Pipeline) -> list[str] | None:
    """The commits to score, or None for the staged change."""
    repository, variables = pipeline.repository, os.environ
    start, end = variables.get("PRE_COMMIT_FROM_REF"), variables.get("PRE_COMMIT_TO_REF")
    pushing = stage == "pre-push"
    if start and end and "PRE_COMMIT_REMOTE_NAME" not in variables:  # `pre-commit run --from-ref`
        return revisions.expand(repository, [f"{start}..{end}"])
    if not pushing:
        return None
    if local := end or variables.get("PRE_COMMIT_LOCAL_BRANCH"):
        updates = [(local, start or "")]
    else:
        lines = read_pushed_refs(repository).splitlines()
        fields = [line.decode(errors="replace").split() for line in lines]
        updates = [(words[-3], words[-1]) for words in fields if len(words) >= 4]
    most = _MOST_GATED if pipeline.settings.has_gate else MOST_COMMITS
    return revisions.pushed_commits(repository, updates, most + 1)
