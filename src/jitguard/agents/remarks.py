"""A change as remarks. Their keys stay the same when lines move, or when a part is mended."""

from collections.abc import Iterator

from jitguard.findings import drops_test, still_referenced, undoes_fix
from jitguard.findings.checker import Checker
from jitguard.findings.finding import Finding, Inquiry
from jitguard.git.change import Change, ChangedFile, Hunk, Skipped
from jitguard.report.conversation import EDIT, FINDING, GAP, STAKE, Remark
from jitguard.source.file_diff import NO_LINES
from jitguard.stakes.at_stake import stakes_with_losses
from jitguard.store.version import digest


def remarks_on(change: Change | Skipped | None, checker: Checker) -> Iterator[Remark]:
    if isinstance(change, Skipped):
        yield Remark(GAP, change.reason, change.reason)
    elif change:
        inquiry = checker.inquiry(change)
        findings, unchecked, resolutions = checker.check(inquiry)
        for finding in findings:
            for part, each in _parts(finding, inquiry):
                place = f"{each.path}:{each.line}"
                for subject in each.commits or [_subject(each)]:
                    key = f"{each.rule} {subject}"
                    yield Remark(FINDING, key, each.message, place, each.rule, part)
        yield from _stakes(inquiry, findings, resolutions)
        yield from (Remark(GAP, gap.what, gap.what) for gap in unchecked if gap.checks)
        yield from (Remark(EDIT, key) for file in change.files for key in hunks_by_key(file))


def hunks_by_key(file: ChangedFile) -> dict[str, Hunk]:
    return {digest(file.path, hunk.deleted, hunk.added): hunk for hunk in file.hunks or [NO_LINES]}


def _stakes(
    inquiry: Inquiry, findings: list[Finding], resolutions: list[Inquiry]
) -> Iterator[Remark]:
    """Each lost line is a cause, as the user may have rewritten one and the agent another."""
    for stake, loss in stakes_with_losses(inquiry, findings, resolutions):
        diff, tests = loss.diff, tuple(stake.tests)
        for line in dict.fromkeys(each.line for each in loss.lost):
            place = f"{stake.path}:{diff.file.line_in_file(diff.new_line(line - 1))}"
            part = digest(diff.old.code[line - 1].strip())
            yield Remark(STAKE, stake.commit, stake.message, place, part=part, tests=tests)


def _parts(finding: Finding, inquiry: Inquiry) -> list[tuple[str, Finding]]:
    """The user may have undone one passage of a fix or dropped one test, and the agent another."""
    parts = []
    if finding.rule == undoes_fix.RULE.name:
        parts = [
            (digest(match.original.before, match.original.after), each)
            for overlap in inquiry.precedents.overlaps
            if overlap.fix.commit in finding.commits
            for match, each in undoes_fix.undone_passages(overlap, inquiry)
        ]
    elif finding.rule == drops_test.RULE.name:
        parts = [
            (digest(lost.test and lost.test.names), finding._replace(path=path, line=lost.line))
            for fix, path, lost in drops_test.dropped_of_fixes(inquiry)
            if fix.commit in finding.commits
        ]
    return parts or [("", finding)]


def _subject(finding: Finding) -> str:
    """Of a finding that cites no commit."""
    if finding.rule == still_referenced.RULE.name:  # it moves on to the next line to mend
        return finding.message.partition(", which")[0]
    return finding.path
