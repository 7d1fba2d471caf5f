"""`jitguard explain`."""

import sys
from typing import Any

import click

from jitguard.assess.pipeline import start_imports
from jitguard.assess.selection import Request
from jitguard.commands import mistakes, options
from jitguard.report.plain import note


@click.command()
@click.argument("rev", required=False)
@options.worktree
@options.message
@options.output_format("table", "json", "markdown", "line")
@options.model
@options.provider
@options.classes
def explain(
    rev: str | None, worktree: bool, message: str | None, output: str, **overruling: Any
) -> None:
    """Show the staged change, a commit or a branch in full.

    Its riskiest hunks with their code and reasons, its 14 metrics beside this repository's usual
    values, and who knows its files. A range or a merge stands for its branch, as one change.

    \b
    Examples:
      jitguard explain
      jitguard explain HEAD~2
      jitguard explain main..HEAD --format markdown
    """
    start_imports()
    with options.pipeline(**overruling) as pipeline:
        mistakes.refuse_path(
            pipeline.repository, rev, "explain takes a change: for its fixes, use hotspots"
        )
        selected = pipeline.select_one(rev, worktree, message)
        if not selected.size:
            if rev:
                note(f"{rev} holds no commits{mistakes.if_reversed(pipeline.repository, [rev])}")
            else:
                note(f"{Request(worktree=worktree).why_empty}; try: jitguard explain HEAD")
            if output != "json":
                return
        report, explanation = pipeline.explain(selected)
    from jitguard.report.explain import formats

    formats.write(report, explanation, output, sys.stdout)
