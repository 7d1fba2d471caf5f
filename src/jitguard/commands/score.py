"""`jitguard score`."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from jitguard import revisions
from jitguard.change import Change, Skipped
from jitguard.commands import options
from jitguard.commands.start import open_repository, start_git, start_imports
from jitguard.diffs import ChangeReader
from jitguard.errors import JitguardError
from jitguard.progress import silent
from jitguard.reference import Reference
from jitguard.report.plain import note
from jitguard.report.terminal import track
from jitguard.repository import Repository

if TYPE_CHECKING:
    from jitguard.assessment import Assessment, Report

_SORT_KEYS = {"risk": "probability", "density": "density"}


@click.command()
@click.argument("revs", nargs=-1, metavar="[REV]...")
@click.option("--all", "everything", is_flag=True, help="Every commit behind HEAD.")
@click.option("--squash", is_flag=True, help="Score the branch A..B as one change.")
@options.message
@click.option(
    "--sort",
    type=click.Choice(["time", *_SORT_KEYS], case_sensitive=False),
    default="time",
    help="Newest first (default), riskiest first, or by risk per changed line.",
)
@click.option("--metrics", is_flag=True, help="Show the 14 metrics for each commit of a range.")
@options.output_format("table", "json", "csv", "markdown", "sarif")
@options.model
@options.provider
@options.fail_at
@options.classes
def score(
    revs: tuple[str, ...],
    everything: bool,
    squash: bool,
    message: str | None,
    sort: str,
    metrics: bool,
    output: str,
    model: str | None,
    provider: str,
    fail_at: str | None,
    classes: bool | None,
) -> int:
    """Score the staged change, or commits.

    A revision means that commit, and A..B is git's range.

    \b
    Examples:
      jitguard score
      jitguard score HEAD~5..HEAD
      jitguard score --squash main..HEAD --fail-at high
    """
    if everything and (revs or squash):
        raise JitguardError("--all takes no revisions and no --squash")
    if squash and len(revs) != 1:
        raise JitguardError("--squash takes one range, such as main..HEAD")
    if message is not None and (revs or everything):
        raise JitguardError("-m is for the staged change: commits have their own messages")
    start_imports()
    reader = open_repository(model, fail_at=fail_at, classes=classes)
    repository, target = reader.repository, None
    start_git(reader, staged=not (revs or everything))
    changes: Iterable[Change | Skipped]
    if squash:
        target, base, tip = revisions.branch_of(repository, revs[0])
        tips, changes, count = [base], _squashed(reader, base, tip), int(base != tip)
    elif revs or everything:
        head = repository.tips
        commits = (
            revisions.expand(repository, revs) if revs else revisions.list_commits(repository, head)
        )
        tips, changes, count = commits if revs else head, reader.commits(commits), len(commits)
    else:
        staged = [change for change in [reader.staged(message)] if change]
        tips, changes, count = [], staged, len(staged)
    if not count:
        note("no commits to score" if revs or everything else "nothing is staged")
        if output == "table":
            return 0

    reference = Reference(repository, target)

    from jitguard.assessor import Assessor

    assessor = Assessor(reader, reference, tips, provider, track=track)
    # Rows that stream to a terminal show their own progress, and a bar would garble them.
    shown = silent if sort == "time" and sys.stdout.isatty() else track
    report = assessor.report(shown(changes, "Scoring", count))
    failed = False

    def watched(assessments: Iterable["Assessment"]) -> Iterator["Assessment"]:
        nonlocal failed
        for assessment in assessments:
            failed |= assessment.reaches(reader.settings.fail_at)
            yield assessment

    rows: Iterable[Assessment] = watched(report.changes)
    if sort in _SORT_KEYS:
        rows = sorted(rows, key=lambda row: -getattr(row, _SORT_KEYS[sort]))
    try:
        _print(report._replace(changes=rows), repository, output, metrics or count == 1)
    except BrokenPipeError:  # nobody reads on, but a gate still needs its answer
        gate = reader.settings.fail_at
        return int(failed or bool(gate and any(row.reaches(gate) for row in rows)))
    for line in assessor.classes.notes if reader.settings.classes and count else ():
        note(line)
    return int(failed)


def _squashed(reader: ChangeReader, base: str, tip: str) -> list[Change | Skipped]:
    if base == tip:
        return []
    [change] = reader.commits([f"{tip} {base}"])
    if isinstance(change, Change):
        change.message = revisions.branch_message(reader.repository, base, tip)
    return [change]


def _print(report: "Report", repository: Repository, output: str, with_metrics: bool) -> None:
    from jitguard.report import document, phrases

    if output == "table":
        from jitguard.report.table import Table

        Table().print(report, with_metrics)
    elif output == "markdown":
        from jitguard.report.markdown import print_report_markdown

        print_report_markdown(report, with_metrics)
    elif output == "sarif":
        from jitguard.report.sarif import print_report_sarif

        print_report_sarif(report, repository)
    else:
        {"json": document.print_report_json, "csv": document.print_report_csv}[output](report)
    sys.stdout.flush()
    for caveat in phrases.caveats(report):
        note(caveat)
