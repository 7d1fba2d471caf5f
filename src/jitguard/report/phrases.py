"""The words that every format of a report shares."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from jitguard.assess.result import Assessment, Place, Report
from jitguard.features.metrics import Metrics
from jitguard.findings.finding import Finding
from jitguard.findings.unchecked import SCORE
from jitguard.git.change import MERGE
from jitguard.git.process import Unreadable
from jitguard.report.plain import visible
from jitguard.source.reader import SHALLOW_BOUNDARY
from jitguard.stakes.stake import Stake
from jitguard.wording import short_id

if TYPE_CHECKING:
    from jitguard.assess.excerpts import CodeLine
    from jitguard.hotspots.result import Hotspot, StandingFix

AT_STAKE = "at-stake"  # where a format wants the name of a rule

_MOST_TESTS = 3  # that are named in a sentence
_AFTER_REASON = {
    MERGE: " (no finding in how it was resolved)",
    SHALLOW_BOUNDARY: " (run git fetch --unshallow)",
    Unreadable.MISSING.value: " (fetch the rest of this clone)",
}
_UNUSUAL = {
    "nf": "{} files",
    "nd": "{} folders",
    "la": "{} lines added",
    "ld": "{} lines deleted",
    "age": "{} days since these files changed",
}


def name_of(commit: str | None) -> str:
    return short_id(commit) if commit else "staged"


def title_of(change: Assessment) -> str:
    return "worktree" if change.in_worktree else name_of(change.commit)


def place_of(item: "Finding | Stake | Place | Hotspot") -> str:
    return f"{item.path}:{item.line}"


def size_of(change: Assessment) -> str:
    return f"+{change.metrics.la} -{change.metrics.ld}"


def level_of(change: Assessment) -> str:
    if change.is_scored:  # a level may only be higher than that of the part which was read
        return change.level if change.reaches("elevated") or SCORE in change.checked else "unread"
    if change.is_merge:
        return "merge"
    return "unread" if change.unread else "no logic"


def is_low_but_flagged(change: Assessment) -> bool:
    """Beside a finding or a stake, "low risk" would read as an all-clear."""
    return level_of(change) == "low" and bool(change.findings or change.at_stake)


def why_unscored(changes: Sequence[Assessment]) -> str:
    if any(change.unread for change in changes):
        return "not assessed: no logic changed in what could be read"
    if all(change.is_merge for change in changes):
        if any(change.findings for change in changes):
            return "a merge gets no score; the findings are in how it was resolved"
        return "a merge gets no score, and there is no finding in how it was resolved"
    if not any(change.metrics.nf for change in changes):
        return "nothing to score: no file that counts changed"
    return "nothing to score: only docs, tests, data, comments or layout changed"


def peers(report: Report) -> str:
    """What a rank is measured against."""
    if report.ranked_among:
        return f"the last {report.ranked_among} changes here"
    return "the model's reference changes"


def said_once(findings: list[Finding]) -> list[Finding]:
    """Where two rules name the same commits, a person reads it once. Gates and JSON keep both.

    The findings of undone fixes say more, so they stay if they name every overwritten commit.
    """
    stale = next((each for each in findings if each.rule == "overwrites-work"), None)
    if stale is None:
        return findings
    lost = set(stale.commits)
    fixes = [each for each in findings if each.rule == "undoes-fix" and lost >= set(each.commits)]
    undone = dict.fromkeys(commit for each in fixes for commit in each.commits)
    if undone.keys() == lost:
        return [each for each in findings if each is not stale]
    if not undone:
        return findings
    message = f"{stale.message}. Fixes among them: {', '.join(map(short_id, undone))}"
    both = stale._replace(rule=f"{stale.rule}, undoes-fix", message=message)
    return [both if each is stale else each for each in findings if each not in fixes]


def next_steps(fix: "Stake | StandingFix") -> list[str]:
    """How to run the fix's tests, their names where no runner is known, or how to read the fix."""
    if not fix.tests:
        return [f"read: git show {short_id(fix.commit)}"] if isinstance(fix, Stake) else []
    if not fix.commands:
        others = len(fix.tests[_MOST_TESTS:])
        rest = f" and {others:,} more" if others else ""
        return [f"tests: {', '.join(fix.tests[:_MOST_TESTS])}{rest}"]
    return [f"run: {command}" for command in fix.commands]


def stake_in_full(stake: Stake) -> str:
    return "; ".join([stake.message, *next_steps(stake)])


def with_reasons(opening: str, place: Place) -> str:
    return f"{opening}: {'; '.join(place.reasons)}" if place.reasons else opening


def readable(line: "CodeLine") -> str:
    return visible(line.text.expandtabs(4)) + (" ..." if line.cut else "")


def unusual_phrases(change: Assessment) -> Iterator[str]:
    for metric, value, usually in change.unusual:
        yield f"{_UNUSUAL[metric].format(f'{value:,.0f}')}; usually {usually:,.0f}."


def metric_phrases(metrics: Metrics) -> list[str]:
    values = metrics._asdict().items()
    return [f"{metric_name(name)} {metric_value(name, value)}" for name, value in values]


def metric_name(name: str) -> str:
    return "Entropy" if name == "entropy" else name.upper()


def metric_value(name: str, value: float | None) -> str:
    if value is None:
        return "?"
    if name == "fix":
        return "yes" if value else "no"
    decimals = {"entropy": 2, "age": 1, "rexp": 1}.get(name, 0)
    return f"{value:,.{decimals}f}"


def remarks(change: Assessment) -> Iterator[str]:
    """What was left out, which is said at any level."""
    for part in change.left_out:
        yield f"Left out {part}."


def caveats(report: Report, partial: bool = True) -> Iterator[str]:
    """Skipped commits and partial history. Ask once the changes have been read."""
    for reason, count in Counter(skip.reason for skip in report.skipped).items():
        first = next(skip.commit for skip in report.skipped if skip.reason == reason)
        which = name_of(first) if first else "the staged change"
        if count > 1:
            which += f" and {count - 1:,} more"
        yield f"skipped {which}: {reason}{_AFTER_REASON.get(reason, '')}"
    if partial and not report.complete:
        yield "history is partial (a shallow or incomplete clone), so scores are rough"
