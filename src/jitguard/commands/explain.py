"""`jitguard explain`."""

import sys

import click

from jitguard import revisions
from jitguard.change import Change, Skipped
from jitguard.commands import options
from jitguard.commands.start import open_repository
from jitguard.errors import JitguardError
from jitguard.report.plain import note, print_json
from jitguard.report.terminal import track


@click.command()
@click.argument("rev", required=False)
@options.message
@options.output_format("table", "json")
@options.model
@options.provider
@options.classes
def explain(
    rev: str | None,
    message: str | None,
    output: str,
    model: str | None,
    provider: str,
    classes: bool | None,
) -> None:
    """Show the staged change, or one commit, in full.

    Its riskiest hunks with their code and reasons, its 14 metrics beside this repository's usual
    values, and who knows its files.

    \b
    Examples:
      jitguard explain
      jitguard explain HEAD~2
    """
    if rev is not None and message is not None:
        raise JitguardError("-m is for the staged change: commits have their own messages")
    if rev and ".." in rev:
        raise JitguardError(f"explain takes one commit, and '{rev}' is a range: use score for that")
    reader = open_repository(model, classes=classes)
    tips = [] if rev is None else [revisions.resolve(reader.repository, rev)]
    change = next(reader.commits(tips)) if tips else reader.staged(message)
    if change is None:
        note("nothing is staged; for the last commit: jitguard explain HEAD")
        if output == "table":
            return

    from jitguard import explanation
    from jitguard.assessor import Assessor
    from jitguard.reference import Reference
    from jitguard.report import phrases
    from jitguard.report.explanation import explanation_as_json, print_explanation

    assessor = Assessor(reader, Reference(reader.repository), tips, provider, track=track)
    report, found = assessor.report([]), None
    if isinstance(change, Skipped):
        report.skipped.append(change)
    elif isinstance(change, Change):
        found = explanation.explain(assessor, assessor.predictor.predict(change), track)
    if output == "json":
        print_json(explanation_as_json(report, found))
    elif found:
        print_explanation(report, found)
    sys.stdout.flush()
    for caveat in phrases.caveats(report):
        note(caveat)
    for line in assessor.classes.notes if reader.settings.classes and found else ():
        note(line)
