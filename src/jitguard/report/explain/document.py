"""One change in full, as JSON."""

from typing import TextIO

from jitguard.assess.explanation import Explanation
from jitguard.assess.result import Report
from jitguard.report.plain import as_json, write_json
from jitguard.report.score.document import change_as_json, report_header


def write_explanation_json(report: Report, explanation: Explanation | None, stream: TextIO) -> None:
    """What `score` prints for the change, and more."""
    changes = [_as_json(explanation)] if explanation else []
    skipped = [skip._asdict() for skip in report.skipped]
    write_json({**report_header(report), "changes": changes, "skipped": skipped}, stream)


def _as_json(explanation: Explanation) -> dict[str, object]:
    hunks = [hunk._asdict() for hunk in explanation.assessment.hunks]
    for hunk, excerpt in zip(hunks, explanation.excerpts, strict=False):
        hunk["code"] = [line._asdict() for line in excerpt]
    return change_as_json(explanation.assessment) | {
        "hunks": hunks,
        "tests": explanation.report.tests and as_json(explanation.report.tests),
        "usual": {name: usual._asdict() for name, usual in explanation.usual.items()},
        "usual_among": explanation.usual_among,
        "history": {
            path: [each._asdict() for each in commits]
            for path, commits in explanation.history.items()
        },
        "familiar": [file._asdict() for file in explanation.familiar],
    }
