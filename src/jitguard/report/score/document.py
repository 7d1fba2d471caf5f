"""A report as JSON and as CSV, each written a change at a time."""

import json
from typing import TextIO

from jitguard.assess.result import Assessment, Report
from jitguard.features.metrics import Metrics
from jitguard.git.dates import moment
from jitguard.report.spreadsheet import write_csv
from jitguard.stakes.stake import IN_JSON


def report_header(report: Report) -> dict[str, object]:
    return {
        "schema": 1,
        "model": report.model,
        "provider": report.provider,
        "history": "complete" if report.complete else "partial",
        "usual_rate": report.usual_rate,
        "ranked_among": report.ranked_among,
    }


def write_report_json(report: Report, stream: TextIO) -> None:
    opening = json.dumps(report_header(report)).removesuffix("}") + ',\n "changes": ['
    separator = ""
    for change in report.changes:
        stream.write(f"{opening}{separator}\n  {json.dumps(change_as_json(change))}")
        opening, separator = "", ","
    skipped = json.dumps([skip._asdict() for skip in report.skipped])
    print(f'{opening}],\n "skipped": {skipped}}}', file=stream)


def change_as_json(change: Assessment) -> dict[str, object]:
    classes = change.classes
    partners = (each.details for each in change.findings if each.rule == "missing-partner")
    return {
        "commit": change.commit,
        "subject": change.subject,
        "metrics": change.metrics._asdict(),
        "probability": change.probability,
        "density": change.density,
        "percentile": change.percentile,
        "level": change.level,
        "findings": [
            {name: value for name, value in finding._asdict().items() if name != "details"}
            for finding in change.findings
        ],
        "at_stake": [{name: getattr(each, name) for name in IN_JSON} for each in change.at_stake],
        "hunks": [hunk._asdict() for hunk in change.hunks],
        "missing_partner": next(partners, None),
        "is_scored": change.is_scored,
        "checked": change.checked,
        "unchecked": [gap._asdict() for gap in change.unchecked],
        "unread": change.unread,
        "left_out": change.left_out,
        **({} if classes is None else {"classes": [risk.as_json() for risk in classes]}),
    }


def write_report_csv(report: Report, stream: TextIO) -> None:
    verdict = ("probability", "density", "percentile", "level", "subject")
    write_csv(
        ("commit", "date", *Metrics._fields, *verdict, "findings", "unchecked", "at_stake"),
        (
            (
                change.commit,
                moment(change.time),
                *change.metrics,
                *(getattr(change, name) for name in verdict),
                " | ".join(f"{f.path}:{f.line}: {f.rule}: {f.message}" for f in change.findings),
                " | ".join(gap.what for gap in change.unchecked),
                " | ".join(f"{s.path}:{s.line}: {s.message}" for s in change.at_stake),
            )
            for change in report.changes
        ),
        stream,
    )
