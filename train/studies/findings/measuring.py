"""Runs the rules as `jitguard score` does, but without the model, which no rule needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from jitguard.budget import UNLIMITED
from jitguard.findings import drops_test, repeats_reverted, still_referenced, undoes_fix
from jitguard.findings.checker import Checker
from jitguard.findings.finding import Finding, Inquiry
from jitguard.git.change import Change
from jitguard.history.past import History
from jitguard.settings import Settings
from jitguard.source.reader import ChangeReader

from .cases import Lost, Undone
from .disguises import trials
from .workshop import Workshop

RULES = (undoes_fix.RULE, repeats_reverted.RULE, drops_test.RULE, still_referenced.RULE)
ORDINARY = "Ordinary commits"


class Outcome(NamedTuple):
    repository: str
    kind: str
    commit: str
    fixes: list[str]  # one of which a finding should name; none for an ordinary commit
    counts: bool  # whether a finding names one, or for an ordinary commit whether there is any
    findings: list[Finding]


class Answer(NamedTuple):
    findings: list[Finding]
    without_message: list[Finding]
    rewritten: list[str]  # what a looser rule would name: each fix that loses half of what it wrote


def undone_outcomes(workshop: Workshop, cases: Sequence[Undone]) -> Iterator[Outcome]:
    made = [(case, trial) for case in cases for trial in trials(workshop, case)]
    answers = answers_for(workshop, [trial.commit for _, trial in made])
    for case, trial in made:
        findings = answers[trial.commit].findings
        counts = any(case.fix in finding.commits for finding in findings)
        yield Outcome(case.repo, trial.kind, trial.commit, [case.fix], counts, findings)


def lost_outcomes(workshop: Workshop, cases: Sequence[Lost]) -> Iterator[Outcome]:
    answers = answers_for(workshop, [case.commit for case in cases])
    for case in cases:
        findings, _, rewritten = answers[case.commit]
        named = {commit for finding in findings for commit in finding.commits}
        for kind, commits in ("Lost", named), ("Lost, by the looser rule", named.union(rewritten)):
            counts = not commits.isdisjoint(case.fixes)
            yield Outcome(case.repo, kind, case.commit, case.fixes, counts, findings)


def ordinary_outcomes(workshop: Workshop, count: int) -> Iterator[Outcome]:
    """The newest commits, as a push sees them and as a commit does, before it has a message."""
    name = workshop.project.repository
    commits = workshop.repository.text("rev-list", "--no-merges", f"-{count}", "HEAD").split()
    for commit, (findings, unexplained, rewritten) in answers_for(workshop, commits).items():
        yield Outcome(name, ORDINARY, commit, [], bool(findings), findings)
        yield Outcome(name, f"{ORDINARY}, without a message", commit, [], bool(unexplained), [])
        yield Outcome(
            name, f"{ORDINARY}, by the looser rule", commit, [], bool(findings or rewritten), []
        )


def answers_for(workshop: Workshop, commits: Sequence[str]) -> dict[str, Answer]:
    if not commits:
        return {}
    repository, settings = workshop.repository, Settings()
    reader, history = ChangeReader(repository, settings), History(repository, settings, commits)
    checker = Checker(reader, history, UNLIMITED)
    answers = dict.fromkeys(commits, Answer([], [], []))  # a commit that cannot be read is a miss
    for change in reader.commits(commits):
        if isinstance(change, Change):
            inquiry = checker.inquiry(change)
            unexplained = _find(inquiry._replace(change=replace(change, message=None)))
            findings = _find(inquiry) if unexplained else []  # a message can only silence
            answers[str(change.commit)] = Answer(findings, unexplained, _rewritten(inquiry))
    return answers


def _find(inquiry: Inquiry) -> list[Finding]:
    return [finding for rule in RULES for finding in rule.check(inquiry)]


def _rewritten(inquiry: Inquiry) -> list[str]:
    return [
        overlap.fix.commit
        for overlap in inquiry.precedents.overlaps
        if overlap.share_of([match for match in overlap.matches if match.lost >= 0.5]) >= 0.5
        and overlap.fix.commit[:7] not in (inquiry.change.message or "")
    ]
