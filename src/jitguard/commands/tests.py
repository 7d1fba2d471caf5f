"""`jitguard tests`."""

import sys

import click

from jitguard.commands import mistakes, options
from jitguard.report.tests import write
from jitguard.testing.result import TOP


@click.command()
@click.argument("rev", required=False)
@click.option(
    "--top", type=click.IntRange(1), default=TOP, show_default=True, metavar="N", help="How many."
)
@options.output_format("id", "json", "command")
def tests(rev: str | None, top: int, output: str) -> None:
    """List the tests most likely to fail on a change, best first.

    Without REV, the change is all that is not committed. A range or a merge stands for its branch.
    Nothing is run, and the other tests can still fail.

    \b
    Examples:
      jitguard tests
      jitguard tests --top 3 --format command
      jitguard tests main..HEAD --format json
    """
    with options.pipeline() as pipeline:
        mistakes.refuse_path(pipeline.repository, rev, "tests takes a commit or a range")
        found = pipeline.tests(pipeline.select_one(rev, rev is None, None), top)
    write(found, output, sys.stdout)
