"""A report as SARIF 2.1.0, with every property that GitHub code scanning requires."""

import heapq
import re
from collections.abc import Iterator
from importlib.metadata import version
from typing import NamedTuple, TextIO
from urllib.parse import quote

from jitguard.assess.result import Assessment, Place, Report
from jitguard.findings.rules import RULES
from jitguard.git.process import encode
from jitguard.report import phrases
from jitguard.report.markdown import prose
from jitguard.report.plain import write_json
from jitguard.wording import counted

MOST_RESULTS = 5_000  # GitHub shows no more, and refuses a run with over 25,000
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RISKY_CHANGE = "risky-change"
_RISKY_CHANGE_TEXTS = (  # a summary, a description and advice
    "A place to look first in a risky change",
    "The change ranks above most recent ones in this repository for the chance that a later "
    "fix changes its lines, and this hunk is among those that carry most of that risk.",
    "Review these lines first, and check that a test covers them. This is a prediction from "
    "the diff and the history: no defect has been found.",
)
_AT_STAKE_TEXTS = (
    "The change rewrites code that a fix wrote",
    "It rewrites or removes lines that an earlier fix wrote. The fix may well survive that.",
    "Read the fix, and run the tests that came with it.",
)


class _Result(NamedTuple):
    rule: str
    level: str
    message: str
    place: Place
    change: Assessment
    evidence: list[str]  # commits


def write_sarif(report: Report, stream: TextIO) -> None:
    """The report's changes must have their anchors."""
    kept, notes = _most_important(report)
    notifications = [{"level": "warning", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "jitguard", "version": version("jitguard"), "rules": _rules()}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {"%SRCROOT%": {"description": _message("The repository's root.")}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_as_json, kept)),
    }
    write_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, stream)


def _most_important(report: Report) -> tuple[list[_Result], list[str]]:
    """As many results as GitHub shows, and notes on all that is not among them."""
    notes: list[str] = []
    found = placeless = 0

    def results() -> Iterator[_Result]:
        nonlocal found, placeless
        for change in report.changes:
            name = phrases.title_of(change)
            notes.extend(f"{name}: {prose(f'left out {part}')}" for part in change.left_out)
            # GitHub refuses a result that has no location.
            placeless += change.reaches("elevated") and not change.places
            for result in _results(report, change):
                found += 1
                yield result

    kept = heapq.nlargest(MOST_RESULTS, results(), _importance)
    if dropped := found - len(kept):
        notes.append(f"left out {counted(dropped, 'result')}: these are the {len(kept):,} riskiest")
    if placeless:
        changes = counted(placeless, "elevated or high change")
        notes.append(f"left out {changes}: the model names no lines to look at")
    return kept, [*notes, *phrases.caveats(report)]


def _importance(result: _Result) -> tuple[int, float]:
    """Findings, then stakes, then places."""
    return {_RISKY_CHANGE: 0, phrases.AT_STAKE: 1}.get(result.rule, 2), result.change.probability


def _rules() -> list[dict[str, object]]:
    texts = {_RISKY_CHANGE: _RISKY_CHANGE_TEXTS, phrases.AT_STAKE: _AT_STAKE_TEXTS}
    texts |= {rule.name: (rule.summary, rule.description, rule.advice) for rule in RULES}
    return [
        {
            "id": name,
            "shortDescription": _message(summary),
            "fullDescription": _message(description),
            "help": _message(advice),
            "properties": {"precision": "low", "problem.severity": "recommendation"},
        }
        for name, (summary, description, advice) in texts.items()
    ]


def _results(report: Report, change: Assessment) -> Iterator[_Result]:
    # Never "error": that fails GitHub's check, and gating is for --fail-at to do.
    level = "warning" if change.level == "high" else "note"
    for place in change.places:
        message = (
            f"{prose(phrases.with_reasons(f'{change.level.capitalize()} risk', place))}. "
            f"The change is riskier than {change.percentile}% of {phrases.peers(report)}."
        )
        yield _Result(_RISKY_CHANGE, level, message, place, change, [])
    for finding in change.findings:
        message = f"{prose(finding.message)}."
        level = "warning" if finding.commits else "note"
        place = change.place_of(finding)
        yield _Result(finding.rule, level, message, place, change, finding.commits)
    for stake in change.at_stake:
        message, place = f"{prose(phrases.stake_in_full(stake))}.", change.place_of(stake)
        yield _Result(phrases.AT_STAKE, "note", message, place, change, [stake.commit])


def _as_json(result: _Result) -> dict[str, object]:
    place, change = result.place, result.change
    anchor = change.anchors[place.path, place.start]
    location = {
        "artifactLocation": {"uri": quote(encode(place.path)), "uriBaseId": "%SRCROOT%"},
        "region": {
            "startLine": max(1, place.start),
            "startColumn": 1,
            "endLine": max(1, place.end),
            "endColumn": anchor.last_length + 1,
        },
    }
    return {
        "ruleId": result.rule,
        "level": result.level,
        "message": _message(result.message),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": anchor.line_hash},
        "properties": {
            "commit": change.commit,
            "probability": change.probability,
            "percentile": change.percentile,
            "share": place.share,
            "evidence": result.evidence,
        },
    }


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads [this](1) as a link and {0} as a placeholder."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}
