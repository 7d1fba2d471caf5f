"""A report as SARIF 2.1.0, with every property that GitHub code scanning requires."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import quote

from jitguard.assessment import Assessment, Place, Report
from jitguard.git import encode
from jitguard.report import phrases
from jitguard.report.line_hash import line_hash
from jitguard.report.markdown import prose
from jitguard.report.plain import print_json
from jitguard.repository import Repository
from jitguard.wording import counted

MOST_RESULTS = 5_000  # GitHub shows no more, and refuses a run with over 25,000
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULES = {  # a summary, a description and advice
    "risky-change": (
        "A place to look first in a risky change",
        "The change ranks above most recent ones in this repository for the chance that a later "
        "fix changes its lines, and this hunk is among those that carry most of that risk.",
        "Review these lines first, and check that a test covers them. This is a prediction from "
        "the diff and the history: no defect has been found.",
    ),
    "missing-partner": (
        "A file that usually changes with this one did not",
        "Nearly every recent commit to this file also changed another file, and this one does not.",
        "Check whether the other file needs a matching change.",
    ),
}


class _Finding(NamedTuple):
    rule: str
    level: str
    message: str
    place: Place
    probability: float
    percentile: int
    commit: str | None


def print_report_sarif(report: Report, repository: Repository) -> None:
    notes: list[str] = []
    counts: Counter[str] = Counter()

    def findings() -> Iterator[_Finding]:
        for change in report.changes:
            name = phrases.name_of(change.commit)
            notes.extend(f"{name}: {prose(f'left out {part}')}" for part in change.left_out)
            # GitHub refuses a result that has no location.
            counts["placeless"] += change.reaches("elevated") and not change.places
            for finding in _findings(report, change):
                counts["found"] += 1
                yield finding

    kept = heapq.nlargest(MOST_RESULTS, findings(), lambda finding: finding.probability)
    if dropped := counts["found"] - len(kept):
        notes.append(f"left out {counted(dropped, 'result')}: these are the {len(kept):,} riskiest")
    if counts["placeless"]:
        changes = counted(counts["placeless"], "elevated or high change")
        notes.append(f"left out {changes}: the model names no lines to look at")
    notes += phrases.caveats(report)
    notifications = [{"level": "warning", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "jitguard", "version": version("jitguard"), "rules": _rules()}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {"%SRCROOT%": {"description": _message("The repository's root.")}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, repository) for finding in kept],
    }
    print_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rules() -> list[dict[str, Any]]:
    return [
        {
            "id": rule,
            "shortDescription": _message(summary),
            "fullDescription": _message(description),
            "help": _message(advice),
            "properties": {"precision": "low", "problem.severity": "recommendation"},
        }
        for rule, (summary, description, advice) in _RULES.items()
    ]


def _findings(report: Report, change: Assessment) -> Iterator[_Finding]:
    origin = change.probability, change.percentile, change.commit
    # Never "error": that fails GitHub's check, and gating is for --fail-at to do.
    level = "warning" if change.level == "high" else "note"
    for place in change.places:
        message = (
            f"{change.level.capitalize()} risk: {prose('; '.join(place.reasons))}. "
            f"The change is riskier than {change.percentile}% of {phrases.peers(report)}."
        )
        yield _Finding("risky-change", level, message, place, *origin)
    if partner := change.missing_partner:
        inside = (hunk for hunk in change.hunks if hunk.path == partner.changed_with)
        place = next(inside, Place(partner.changed_with, 1, 1, 1, 0.0, ()))
        yield _Finding("missing-partner", "note", f"{prose(partner.statement)}.", place, *origin)


def _result(finding: _Finding, repository: Repository) -> dict[str, Any]:
    place = finding.place
    lines = _lines(repository, finding.commit, place.path)
    # A deletion at the top of a file is at line 0, and a deleted file has no lines at all.
    start, end = max(1, place.start), max(1, place.end)
    lines += [""] * (end - len(lines))
    location = {
        "artifactLocation": {"uri": quote(encode(place.path)), "uriBaseId": "%SRCROOT%"},
        "region": {
            "startLine": start,
            "startColumn": 1,
            "endLine": end,
            "endColumn": len(lines[end - 1]) + 1,
        },
    }
    return {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": _message(finding.message),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": line_hash(lines, start)},
        "properties": {
            "commit": finding.commit,
            "probability": finding.probability,
            "percentile": finding.percentile,
            "share": place.share,
        },
    }


def _lines(repository: Repository, commit: str | None, path: str) -> list[str]:
    # Git takes one name a line, and ":0" is the index.
    names = [] if "\n" in path else [f"{commit or ':0'}:{path}"]
    content = next(repository.objects(names), None) or b""
    return re.split(r"\r?\n", content.decode(errors="replace"))


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads [this](1) as a link and {0} as a placeholder."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}
