"""Where two rules name the same commits, a person reads it once. Gates and the JSON keep both."""

from jitguard.findings.finding import Finding
from jitguard.wording import short_id


def said_once(findings: list[Finding]) -> list[Finding]:
    """The findings of undone fixes say more, so they stay if they name every overwritten commit."""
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
    ids = ", ".join(map(short_id, undone))
    both = stale._replace(
        rule=f"{stale.rule}, undoes-fix", message=f"{stale.message}. Fixes among them: {ids}"
    )
    return [both if each is stale else each for each in findings if each not in fixes]
