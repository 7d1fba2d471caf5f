"""`jitguard label`."""

import sys
from pathlib import Path

import click

from jitguard.commands import options
from jitguard.errors import JitguardError
from jitguard.git import revisions
from jitguard.labels import szz
from jitguard.labels.fixes import find_fixes
from jitguard.report.labels import WRITERS
from jitguard.report.plain import note
from jitguard.report.progress import track
from jitguard.wording import counted


@click.command()
@click.argument("revs", nargs=-1, metavar="[FIX]...")
@options.fixes
@click.option(
    "--ignore-named", is_flag=True, help="Disregard a culprit that a fix's message names."
)
@options.output_format("table", "json", "csv")
def label(
    revs: tuple[str, ...], fixes_files: tuple[Path, ...], ignore_named: bool, output: str
) -> None:
    """Find the commits that introduced what fixes later changed.

    It traces the lines of each fix back to the commits that wrote them, a method known as SZZ.
    The fixes are the commits given, or else those that --fixes lists, or else those whose
    messages say so.

    \b
    Examples:
      jitguard label HEAD
      jitguard label --fixes jira.csv --format csv
    """
    if revs and fixes_files:
        raise JitguardError("name the fixes as revisions or with --fixes, not both")
    with options.pipeline() as pipeline:
        repository, settings = pipeline.repository, pipeline.settings
        if revs:
            commits = revisions.expand(repository, revs)
        else:
            found = find_fixes(repository, settings, fixes_files)
            note(found.summary)
            commits = found.commits
        fixes = szz.label(
            repository,
            settings,
            commits,
            use_messages=not ignore_named,
            by_file=bool(revs),
            track=track,
        )
    if incomplete := sum(not fix.complete for fix in fixes):
        note(f"{counted(incomplete, 'fix', 'fixes')} traced only in part: git cannot show a file")
    WRITERS[output](fixes, sys.stdout)
