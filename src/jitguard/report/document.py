"""A report as JSON and as CSV, each written a change at a time."""

import json
from typing import Any

from jitguard.assessment import Assessment, Report
from jitguard.dates import moment
from jitguard.features.metrics import Metrics
from jitguard.report.spreadsheet import print_csv


def report_header(report: Report) -> dict[str, Any]:
    return {
        "schema": 1,
        "model": report.model,
        "provider": report.provider,
        "history": "complete" if report.complete else "partial",
        "usual_rate": report.usual_rate,
        "ranked_among": report.ranked_among,
    }


def print_report_json(report: Report) -> None:
    opening = json.dumps(report_header(report)).removesuffix("}") + ',\n "changes": ['
    separator = ""
    for change in report.changes:
        print(f"{opening}{separator}\n  {json.dumps(change_as_json(change))}", end="")
        opening, separator = "", ","
    skipped = json.dumps([skip._asdict() for skip in report.skipped])
    print(f'{opening}],\n "skipped": {skipped}}}')


def change_as_json(change: Assessment) -> dict[str, Any]:
    partner, classes = change.missing_partner, change.classes
    return {
        "commit": change.commit,
        "subject": change.subject,
        "metrics": change.metrics._asdict(),
        "probability": change.probability,
        "density": change.density,
        "percentile": change.percentile,
        "level": change.level,
        "hunks": [hunk._asdict() for hunk in change.hunks],
        "missing_partner": partner and partner._asdict(),
        "left_out": change.left_out,
        **({} if classes is None else {"classes": [risk.as_json() for risk in classes]}),
    }


def print_report_csv(report: Report) -> None:
    verdict = ("probability", "density", "percentile", "level", "subject")
    print_csv(
        ("commit", "date", *Metrics._fields, *verdict),
        (
            (
                change.commit,
                moment(change.time),
                *change.metrics,
                *(getattr(change, name) for name in verdict),
            )
            for change in report.changes
        ),
    )
