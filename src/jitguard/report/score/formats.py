"""A report for programs, written a change at a time. Also the choice among all formats."""

import json
from typing import TextIO

from jitguard.assess.result import Assessment, Report
from jitguard.features.metrics import Metrics
from jitguard.git.dates import moment
from jitguard.report import phrases
from jitguard.report.plain import note_after_results, write_diagnostic
from jitguard.report.score.markdown import write_markdown
from jitguard.report.score.screen import write_table
from jitguard.report.spreadsheet import write_csv
from jitguard.stakes.stake import IN_JSON


def write(report: Report, output: str, with_metrics: bool, stream: TextIO) -> None:
    if output == "table":
        write_table(report, stream, with_metrics)
    elif output == "markdown":
        write_markdown(report, stream, with_metrics)
    elif output == "sarif":
        from jitguard.report.score.sarif import write_sarif  # importlib.metadata is slow to load

        write_sarif(report, stream)
    else:
        {"json": _write_json, "csv": _write_csv, "line": write_lines}[output](report, stream)
    note_after_results([*phrases.caveats(report), *report.notes])


def report_header(report: Report) -> dict[str, object]:
    return {
        "schema": 1,
        "model": report.model,
        "provider": report.provider,
        "history": "complete" if report.complete else "partial",
        "usual_rate": report.usual_rate,
        "ranked_among": report.ranked_among,
    }


def _write_json(report: Report, stream: TextIO) -> None:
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


def _write_csv(report: Report, stream: TextIO) -> None:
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


def write_lines(report: Report, stream: TextIO) -> None:
    """As compilers print them, for editors and reviewdog.

    What belongs to no line joins the report's notes, as silence must not pass for "low".
    """
    for change in report.changes:
        origin = f" (in {phrases.name_of(change.commit)})" if change.commit else ""
        for finding in change.findings:
            message = f"{finding.message} [{finding.rule}]{origin}"
            write_diagnostic(finding.path, finding.line, "warning", message, stream)
        for stake in change.at_stake:
            message = f"{phrases.stake_in_full(stake)} [{phrases.AT_STAKE}]{origin}"
            write_diagnostic(stake.path, stake.line, "note", message, stream)
        level = "warning" if change.level == "high" else "note"
        is_flagged = phrases.is_low_but_flagged(change)
        opening = "look here first" if is_flagged else f"{change.level} risk"
        for place in change.places:
            message = phrases.with_reasons(opening, place) + origin
            write_diagnostic(place.path, place.line, level, message, stream)
        report.notes.extend(f"left out {part}{origin}" for part in change.unread)
        if change.reaches("elevated") and not change.places:
            report.notes.append(f"{change.level} risk{origin}, but the model names no lines")
