"""What the rules find in undone fixes, in lost ones and in ordinary commits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitguard.findings import rules
from jitguard.findings.finding import Finding
from jitguard.settings import Settings

from .cases import Lost, Undone
from .disguises import trials
from .examiner import Examiner, newest, without_message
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
    commits = newest(workshop.repository, count)
    for commit, (findings, unexplained) in answers_for(workshop, commits).items():
        yield Outcome(name, ORDINARY, commit, [], bool(findings), findings)
        yield Outcome(name, f"{ORDINARY}, without a message", commit, [], bool(unexplained), [])


def answers_for(workshop: Workshop, commits: Sequence[str]) -> dict[str, Answer]:
    if not commits:
        return {}
    examiner = Examiner(workshop.repository, commits)
    answers = dict.fromkeys(commits, Answer([], []))  # a commit that cannot be read is a miss
    for commit, inquiry in examiner.inquiries(commits):
        unexplained = examiner.findings(without_message(inquiry))
        findings = examiner.findings(inquiry) if unexplained else []  # a message can only silence
        answers[commit] = Answer(findings, unexplained)
    return answers
