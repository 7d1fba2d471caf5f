"""Runs the rules as `jitguard score` does, but without the model, which no rule needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from jitguard.budget import UNLIMITED
from jitguard.findings import rules
from jitguard.findings.checker import Checker
from jitguard.findings.finding import Finding, Inquiry
from jitguard.git.change import Change
from jitguard.history.past import History
from jitguard.settings import Settings
from jitguard.source.reader import ChangeReader

from .cases import Lost, Undone
from .disguises import trials
from .workshop import Workshop

RULES = rules.active_rules(Settings())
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
        findings = answers[case.commit].findings
        counts = any(commit in case.fixes for finding in findings for commit in finding.commits)
        yield Outcome(case.repo, "Lost", case.commit, case.fixes, counts, findings)


def ordinary_outcomes(workshop: Workshop, count: int) -> Iterator[Outcome]:
    """The newest commits, as a push sees them and as a commit does, before it has a message."""
    name = workshop.project.repository
    commits = workshop.repository.text("rev-list", "--no-merges", f"-{count}", "HEAD").split()
    for commit, (findings, unexplained) in answers_for(workshop, commits).items():
        yield Outcome(name, ORDINARY, commit, [], bool(findings), findings)
        yield Outcome(name, f"{ORDINARY}, without a message", commit, [], bool(unexplained), [])


def answers_for(workshop: Workshop, commits: Sequence[str]) -> dict[str, Answer]:
    if not commits:
        return {}
    repository, settings = workshop.repository, Settings()
    reader, history = ChangeReader(repository, settings), History(repository, settings, commits)
    checker = Checker(reader, history, UNLIMITED)
    answers = dict.fromkeys(commits, Answer([], []))  # a commit that cannot be read is a miss
    for change in reader.commits(commits):
        if isinstance(change, Change):
            inquiry = checker.inquiry(change)
            unexplained = _find(inquiry._replace(change=replace(change, message=None)))
            findings = _find(inquiry) if unexplained else []  # a message can only silence
            answers[str(change.commit)] = Answer(findings, unexplained)
    return answers


def _find(inquiry: Inquiry) -> list[Finding]:
    return [finding for rule in RULES for finding in rule.check(inquiry)]
