"""`jitguard hook`: advice that comes quickly, or not at all."""

import os
import sys
from typing import TYPE_CHECKING

import click

from jitguard import revisions
from jitguard.change import Change, Skipped
from jitguard.commands import options
from jitguard.commands.head_start import start_git, start_imports
from jitguard.deadline import Deadline, OutOfTimeError
from jitguard.diffs import ChangeReader
from jitguard.hook_scripts import STAGES, own_command
from jitguard.reference import Reference
from jitguard.report.plain import describe_error, note, say

if TYPE_CHECKING:
    from jitguard.report.advice import Advice

TIME_LIMIT = 2.9  # seconds
MOST_COMMITS = 50  # of one push
_SECONDS_TO_ANSWER = 0.6  # work that can go on next time stops this long before the limit
_SKIP_NAMES = {"pre-commit": {"jitguard"}, "pre-push": {"jitguard", "jitguard-push"}}


@click.command()
@click.argument("stage", type=click.Choice(STAGES))
@click.argument("remote", nargs=-1, metavar="")  # git's arguments to pre-push
@options.model
@options.provider
@options.fail_at
@options.classes
@click.option("--stop-status", type=int, default=1, hidden=True)
def hook(
    stage: str,
    remote: tuple[str, ...],
    model: str | None,
    provider: str,
    fail_at: str | None,
    classes: bool | None,
    stop_status: int,
) -> int:
    """What the installed hooks run.

    It takes at most 3 seconds, and stops git only where fail-at is set.

    \b
    Example:
      jitguard hook pre-commit
    """
    if _SKIP_NAMES[stage] & {name.strip() for name in os.environ.get("SKIP", "").split(",")}:
        return 0
    deadline = Deadline(TIME_LIMIT)
    start_imports()

    def judge() -> "Advice | None":
        reader = options.open_repository(model, fail_at=fail_at, classes=classes)
        return _judge(stage, reader, provider, deadline.earlier(_SECONDS_TO_ANSWER))

    try:
        if advice := deadline.run(judge):
            advice.print()
            return stop_status if advice.stopping else 0
        if "PRE_COMMIT" in os.environ:  # its "Passed" would suggest that something was
            say("nothing was scored: nothing is staged or being pushed")
    except OutOfTimeError:
        note(f"not scored: that would take over 3 s. Without a limit: {own_command()} score HEAD")
    except Exception as error:
        note(f"not scored: {describe_error(error)}")
    return 0


def _judge(stage: str, reader: ChangeReader, provider: str, deadline: Deadline) -> "Advice | None":
    commits = _commits(stage, reader)
    if commits == []:
        return None
    reference = Reference(reader.repository)
    start_git(reader, staged=commits is None)
    changes: list[Change | Skipped]
    if commits is None:
        changes = [change for change in [reader.staged()] if change]
    else:
        changes = list(reader.commits(commits[:MOST_COMMITS], deadline))
    if not changes:
        return None
    from jitguard.assessment import Assessor
    from jitguard.report.advice import Advice

    assessor = Assessor(reader, reference, commits or [], provider, deadline)
    report = assessor.report(changes)
    advice = Advice(report, list(report.changes), reader.settings, assessor.ran_out_of_time)
    if assessor.ran_out_of_time:
        command = f"{own_command()} score HEAD"
        advice.notes.append(f"history is partial so far. To read the rest now: {command}")
    if commits and len(commits) > MOST_COMMITS:
        advice.notes.append(f"only the newest {MOST_COMMITS} commits were scored")
    if reader.settings.classes and advice.shown:
        from jitguard.classes.in_time import add_classes

        advice.notes += add_classes(assessor, changes, advice.shown, deadline)
    return advice


def _commits(stage: str, reader: ChangeReader) -> list[str] | None:
    """The commits to score, or None for the staged change."""
    repository, variables = reader.repository, os.environ
    start, end = variables.get("PRE_COMMIT_FROM_REF"), variables.get("PRE_COMMIT_TO_REF")
    pushing = stage == "pre-push"
    if start and end and "PRE_COMMIT_REMOTE_NAME" not in variables:  # `pre-commit run --from-ref`
        return revisions.expand(repository, [f"{start}..{end}"])
    if not pushing:
        return None
    if local := end or variables.get("PRE_COMMIT_LOCAL_BRANCH"):
        updates = [(local, start or "")]
    else:
        lines = [] if sys.stdin.isatty() else sys.stdin.buffer.read().splitlines()
        fields = [line.decode(errors="replace").split() for line in lines]
        updates = [(words[-3], words[-1]) for words in fields if len(words) >= 4]
    return revisions.pushed_commits(repository, updates, MOST_COMMITS + 1)
