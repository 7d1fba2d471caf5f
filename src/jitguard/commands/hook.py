"""`jitguard hook`: advice that comes quickly, or not at all."""

import os
import sys
import threading
from collections.abc import Callable
from dataclasses import replace

import click

from jitguard import revisions
from jitguard.change import Change, Skipped
from jitguard.commands import options
from jitguard.commands.preload import preload
from jitguard.deadline import Deadline, OutOfTimeError
from jitguard.diffs import ChangeReader
from jitguard.hook_scripts import STAGES, own_command
from jitguard.report.plain import describe_error, note, say
from jitguard.wording import counted

TIME_LIMIT = 2.9  # seconds
MOST_COMMITS = 50  # of one push
_SECONDS_TO_ANSWER = 0.6  # work that can go on next time stops this long before the limit
_SKIP_NAMES = {"pre-commit": {"jitguard"}, "pre-push": {"jitguard", "jitguard-push"}}

_Answer = Callable[[], bool]  # prints the result, and says whether to stop git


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
    preload(table=False)
    outcome: list[_Answer | Exception] = []

    def work() -> None:
        try:
            reader = options.open_repository(model, fail_at=fail_at, classes=classes)
            outcome.append(_judge(stage, reader, provider, deadline.earlier(_SECONDS_TO_ANSWER)))
        except Exception as error:
            outcome.append(error)

    # In a thread, so that nothing it may be stuck in can hold the commit.
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(deadline.remaining)
    try:
        answer = outcome[0] if outcome else OutOfTimeError()
        if isinstance(answer, Exception):
            raise answer
        return stop_status if answer() else 0
    except OutOfTimeError:
        note(f"not scored: that would take over 3 s. Without a limit: {own_command()} score HEAD")
    except Exception as error:
        note(f"not scored: {describe_error(error)}")
    return 0


def _judge(stage: str, reader: ChangeReader, provider: str, deadline: Deadline) -> _Answer:
    commits = _commits(stage, reader)
    changes: list[Change | Skipped]
    if commits is None:
        changes = [change for change in [reader.staged()] if change]
    else:
        changes = list(reader.commits(commits[:MOST_COMMITS], deadline))
    if not changes:
        return _nothing_to_score

    from jitguard.assessment import Assessor
    from jitguard.reference import Reference
    from jitguard.report import phrases

    assessor = Assessor(reader, Reference(reader.repository), commits or [], provider, deadline)
    report = assessor.report(changes)
    rows, settings = list(report.changes), reader.settings
    stopping = [row for row in rows if report.complete and row.reaches(settings.fail_at)]
    shown = [row for row in rows if row.reaches(settings.show_at) or row in stopping]
    class_notes = []
    if settings.classes and shown:
        from jitguard.classes.in_time import add_classes

        class_notes = add_classes(assessor, changes, shown, deadline)

    def answer() -> bool:
        if risky := [row for row in shown if row.reaches("elevated")]:
            from jitguard.report.table import Table

            if len(rows) > 1:
                say(f"{len(risky)} of {counted(len(rows), 'commit')} worth a second look")
            Table().print(replace(report, changes=risky), with_metrics=len(rows) == 1)
        elif shown:
            say(phrases.one_line(report, shown))
            if any(row.classes for row in shown):
                from jitguard.report.classes import print_classes

                print_classes([risk for row in shown for risk in row.classes or ()])
        for row in shown:
            for remark in phrases.remarks(row) if row not in risky else ():
                say(f"{phrases.name_of(row.commit)}: {remark}" if row.commit else remark)
        for line in class_notes:
            note(line)
        if assessor.ran_out_of_time:
            note(f"history is partial so far. To read the rest now: {own_command()} score HEAD")
        if shown or settings.show_at == "low":
            # The one line has said it, and a lack of time is no incomplete clone.
            said = report.complete or assessor.ran_out_of_time or (shown and not risky)
            for caveat in phrases.caveats(replace(report, complete=bool(said))):
                note(caveat)
            if commits and len(commits) > MOST_COMMITS:
                note(f"only the newest {MOST_COMMITS} commits were scored")
        if stopping:
            note(f"stopped by fail-at = {settings.fail_at}. To go ahead, run it with SKIP=jitguard")
        return bool(stopping)

    return answer


def _nothing_to_score() -> bool:
    if "PRE_COMMIT" in os.environ:  # its "Passed" would suggest that something was
        say("nothing was scored: nothing is staged or being pushed")
    return False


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
