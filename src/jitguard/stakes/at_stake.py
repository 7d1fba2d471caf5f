"""The fixes whose code a change rewrites or removes, with the tests that came with them.

inquiry = checker.inquiry(change)
checked = checker.check(inquiry)
stakes = at_stake(inquiry, checked.findings, checked.resolutions)
"""

from collections.abc import Iterable

from jitguard.findings.citations import Citation, cite
from jitguard.findings.finding import Finding, Inquiry
from jitguard.git.dates import day
from jitguard.source.outline import Symbol
from jitguard.source.sides import old_span
from jitguard.stakes.guards import Guards, commands_for
from jitguard.stakes.losses import Loss, greatest_of_each_fix, losses_in
from jitguard.stakes.merges import losses_in_merge
from jitguard.stakes.own_branch import own_branch
from jitguard.stakes.stake import Stake
from jitguard.testing.runners import Address

_MOST = 0.5  # of a fix's code


def at_stake(
    inquiry: Inquiry, findings: Iterable[Finding], resolutions: Iterable[Inquiry] = ()
) -> list[Stake]:
    """What matters most comes first. No fix is here that a finding or the message names.

    What there was no time for is added to `inquiry.left_out`.
    """
    return [stake for stake, _ in stakes_with_losses(inquiry, findings, resolutions)]


def stakes_with_losses(
    inquiry: Inquiry, findings: Iterable[Finding], resolutions: Iterable[Inquiry]
) -> list[tuple[Stake, Loss]]:
    change, repository = inquiry.change, inquiry.reader.repository
    if change.parent is None:
        return []
    if change.merged:
        edited, merged = [], losses_in_merge(inquiry, inquiry)
    else:
        edited = losses_in(inquiry)
        merged = [loss for each in resolutions for loss in losses_in_merge(each, inquiry)]
    if not (losses := greatest_of_each_fix(edited + merged)):
        return []
    known = {commit for finding in findings for commit in finding.commits}
    # People know when they rework their own fix, but not what a merge takes from it.
    by_merge = {loss.fix.commit for loss in merged}
    own = own_branch(inquiry.past, change.parent, change.time) - by_merge
    tree = change.commit if change.merged else change.parent  # no one parent has a merge's tests
    guards = Guards(repository, inquiry.past.history, inquiry.past.bounds, tree, change.files)
    # A fix and its cherry-picks are one, and so are known together.
    cited = [(cite(loss.fix.commit, repository), loss) for loss in losses]
    told = {
        (fix.time, fix.subject)
        for fix, _ in cited
        if fix.commit in known
        or fix.is_named_in(change.message)
        or (fix.commit in own and not fix.pull_request)  # which has left its branch
    }
    ranked = []
    for fix, loss in sorted(cited, key=lambda each: (-each[1].share, each[0].commit)):
        if (fix.time, fix.subject) not in told:
            told.add((fix.time, fix.subject))
            if inquiry.budget.is_spent:
                tests = []
                inquiry.left_out.append("the tests of some fixes at stake: no time to look")
            else:
                tests = guards.of(fix.commit, loss.fix.tests)
            urgency = loss.fix.is_security, loss.share >= _MOST, not tests
            ranked.append((urgency, (_stake(fix, loss, tests, fix.commit in by_merge), loss)))
    return [pair for _, pair in sorted(ranked, key=lambda each: each[0], reverse=True)]


def _stake(fix: Citation, loss: Loss, tests: list[Address], is_by_merge: bool) -> Stake:
    diff, first = loss.diff, loss.lost[0].line
    holder = diff.old_outline.function_at(first)
    return Stake(
        commit=fix.commit,
        subject=fix.subject,
        date=day(fix.time),
        is_security=loss.fix.is_security,
        path=diff.file.path,
        line=diff.file.line_in_file(diff.new_line(first - 1)),
        function=holder.qualified_name if holder else None,
        tests=[test.id for test in tests],
        message=_message(fix, loss, holder),
        commands=commands_for(tests),
        is_by_merge=is_by_merge,
    )


def _message(fix: Citation, loss: Loss, holder: Symbol | None) -> str:
    """The lines are counted in the function, if all that is lost lies there."""
    lost, standing = ({each.line for each in prints} for prints in (loss.lost, loss.standing))
    place = loss.diff.file.path.rpartition("/")[2]
    if holder and max(lost) <= holder.end:
        place = holder.qualified_name
        standing = {line for line in standing if holder.top <= line <= holder.end}
    replaced = (old_span(hunk) for hunk in loss.diff.file.hunks if hunk.added)
    is_rewritten = any(span.start < line <= span.stop for span in replaced for line in lost)
    lines = "the line" if len(standing) == 1 else f"the {len(standing):,} lines"
    if lost != standing:
        lines = f"{len(lost):,} of {lines}"
    action = "rewrites" if is_rewritten else "removes"
    return f"{action} {lines} that {fix.short_id} wrote in {place}: {fix.title}"
