"""One change in full, in each format. Its JSON is what `score` prints for it, and more."""

from typing import TextIO

from jitguard.assess.explanation import Explanation
from jitguard.assess.result import Report
from jitguard.report import phrases
from jitguard.report.explain.brief import write_brief
from jitguard.report.plain import as_json, note_after_results, write_json
from jitguard.report.score.formats import change_as_json, report_header, write_lines


def write(report: Report, explanation: Explanation | None, output: str, stream: TextIO) -> None:
    if output == "json":
        changes = [_as_json(explanation)] if explanation else []
        document = report_header(report) | {"changes": changes, "skipped": report.skipped}
        write_json(as_json(document), stream)
    elif output == "line":
        write_lines(report, stream)
    elif explanation and output == "markdown":
        write_brief(explanation, stream)
    elif explanation:
        from jitguard.report.explain.screen import write_explanation  # rich is slow to load

        write_explanation(explanation, stream)
    note_after_results([*phrases.caveats(report), *report.notes])


def _as_json(explanation: Explanation) -> dict[str, object]:
    hunks = [hunk._asdict() for hunk in explanation.assessment.hunks]
    for hunk, excerpt in zip(hunks, explanation.excerpts, strict=False):
        hunk["code"] = excerpt
    return change_as_json(explanation.assessment) | {
        "hunks": hunks,
        "tests": explanation.report.tests,
        "usual": explanation.usual,
        "usual_among": explanation.usual_among,
        "history": explanation.history,
        "familiar": explanation.familiar,
    }
