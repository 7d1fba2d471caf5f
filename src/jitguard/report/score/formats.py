"""A report of changes, in each format."""

from typing import TextIO

from jitguard.assess.result import Report
from jitguard.report import phrases
from jitguard.report.plain import note_after_results
from jitguard.report.score.document import write_report_csv, write_report_json
from jitguard.report.score.lines import write_lines
from jitguard.report.score.markdown import write_markdown

_WRITERS = {"json": write_report_json, "csv": write_report_csv, "line": write_lines}


def write(report: Report, output: str, with_metrics: bool, stream: TextIO) -> None:
    if output == "table":
        from jitguard.report.score.table import write_table  # rich is slow to load

        write_table(report, stream, with_metrics)
    elif output == "sarif":
        from jitguard.report.score.sarif import write_sarif  # and so is importlib.metadata

        write_sarif(report, stream)
    elif output == "markdown":
        write_markdown(report, stream, with_metrics)
    else:
        _WRITERS[output](report, stream)
    note_after_results([*phrases.caveats(report), *report.notes])
