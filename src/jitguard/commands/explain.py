"""`jitguard explain`."""

import sys
from typing import TYPE_CHECKING

import click

from jitguard.assess.pipeline import start_imports
from jitguard.assess.selection import Request
from jitguard.commands import mistakes, options
from jitguard.errors import JitguardError
from jitguard.report.plain import note, note_after_results
from jitguard.settings import Options

if TYPE_CHECKING:
    from jitguard.assess.explanation import Explanation
    from jitguard.assess.result import Report


@click.command()
@click.argument("rev", required=False)
@options.worktree
@options.message
@options.output_format("table", "json", "markdown", "line")
@options.model
@options.provider
@options.classes
def explain(
    rev: str | None,
    worktree: bool,
    message: str | None,
    output: str,
    model: str | None,
    provider: str,
    classes: bool | None,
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
    with options.pipeline(Options(model, provider, classes)) as pipeline:
        if rev and mistakes.is_path(pipeline.repository, rev):
            raise JitguardError(
                f"'{rev}' is a path, and explain takes a change: for its fixes, use hotspots"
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
    _write(report, explanation, output)


def _write(report: "Report", explanation: "Explanation | None", output: str) -> None:
    from jitguard.report import phrases

    if output == "json":
        from jitguard.report.explain.document import write_explanation_json

        write_explanation_json(report, explanation, sys.stdout)
    elif output == "line":
        from jitguard.report.score.lines import write_lines

        write_lines(report, sys.stdout)
    elif explanation and output == "markdown":
        from jitguard.report.explain.brief import write_brief

        write_brief(explanation, sys.stdout)
    elif explanation:
        from jitguard.report.explain.screen import write_explanation

        write_explanation(explanation, sys.stdout)
    note_after_results([*phrases.caveats(report), *report.notes])
