"""`jitguard backtest`."""

import sys
from datetime import datetime
from pathlib import Path

import click

from jitguard import training
from jitguard.commands import options
from jitguard.commands.start import open_repository
from jitguard.report.plain import note, print_json
from jitguard.report.terminal import track

_PATH = click.Path(path_type=Path)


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
@click.option("--html", type=_PATH, metavar="FILE", help="Also write a page with plots.")
@options.output_format("table", "json")
@options.model
@options.provider
def backtest(
    fixes_file: Path | None,
    skip_months: int,
    since: datetime | None,
    html: Path | None,
    output: str,
    model: str | None,
    provider: str,
) -> None:
    """How well the model would have done here, beside counting lines.

    \b
    Examples:
      jitguard backtest
      jitguard backtest --fixes bugs.csv --html backtest.html
    """
    from jitguard.report import phrases
    from jitguard.report.backtest import print_backtest

    reader = open_repository(model)
    fixes = training.load("labels").find_fixes(reader.repository, reader.settings, fixes_file)
    run = training.load("backtest.run", "backtest")
    if html:
        training.load("pages", "backtest").check_page_path(html)
    if fixes_file:
        note(fixes.summary)
    result = run.backtest(reader, fixes, skip_months, since and since.date(), provider, track)
    if output == "json":
        print_json(result.document)
    else:
        print_backtest(result.document)
    sys.stdout.flush()
    for caveat in phrases.caveats(result.report):
        note(caveat)
    if html:
        page = training.load("backtest.page", "backtest")
        page.write_backtest_page(html, result, reader.repository.root.name)
        note(f"the page is {html}")
