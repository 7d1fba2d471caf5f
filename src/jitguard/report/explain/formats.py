"""One change in full, in each format."""

from typing import TextIO

from jitguard.assess.explanation import Explanation
from jitguard.assess.result import Report
from jitguard.report import phrases
from jitguard.report.explain.brief import write_brief
from jitguard.report.explain.document import write_explanation_json
from jitguard.report.plain import note_after_results
from jitguard.report.score.lines import write_lines


def write(report: Report, explanation: Explanation | None, output: str, stream: TextIO) -> None:
    if output == "json":
        write_explanation_json(report, explanation, stream)
    elif output == "line":
        write_lines(report, stream)
    elif explanation and output == "markdown":
        write_brief(explanation, stream)
    elif explanation:
        from jitguard.report.explain.screen import write_explanation  # rich is slow to load

        write_explanation(explanation, stream)
    note_after_results([*phrases.caveats(report), *report.notes])
