"""`jitguard backtest`."""

import contextlib
import sys
from datetime import datetime
from pathlib import Path

import click

from jitguard.commands import options
from jitguard.errors import needing_extra
from jitguard.labels.fixes import find_fixes
from jitguard.report import phrases
from jitguard.report.page_path import check_page_path
from jitguard.report.plain import note


@click.command()
@options.fixes
@click.option(
    "--skip-months",
    type=click.IntRange(0, 1200),
    default=6,
    show_default=True,
    metavar="NUMBER",
    help="Leave out commits this close to the last fix: their bugs are not yet found.",
)
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="Judge commits from this day on.",
)
@options.html("Also write a page with plots.")
@options.output_format("table", "json")
@options.model
@options.provider
def backtest(
    fixes_files: tuple[Path, ...],
    skip_months: int,
    since: datetime | None,
    html: Path | None,
    output: str,
    model: str | None,
    provider: str,
) -> None:
    """What each gate would have stopped here, and how often it was right.

    \b
    Examples:
      jitguard backtest
      jitguard backtest --fixes bugs.csv --html backtest.html
    """
    with options.pipeline(model=model, provider=provider) as pipeline:
        fixes = find_fixes(pipeline.repository, pipeline.settings, fixes_files)
        with needing_extra("backtest"):
            from jitguard.backtest import run
            from jitguard.report.backtest.formats import WRITERS

            if html:
                from jitguard.report.backtest.page import write_backtest_page

                check_page_path(html)
        if fixes_files:
            note(fixes.summary)
        result = run.backtest(pipeline, fixes, skip_months, since.date() if since else None)
    with contextlib.suppress(BrokenPipeError):  # nobody reads on, but the page is still due
        WRITERS[output](result, sys.stdout)
        sys.stdout.flush()
    for caveat in phrases.caveats(result.report):
        note(caveat)
    if html:
        write_backtest_page(html, result, pipeline.repository.root.name)
        note(f"the page is {html}")
