"""Which of the commits behind a fix's clues most likely introduced the defect."""

from collections import defaultdict
from dataclasses import dataclass
from math import log, log1p
from typing import NamedTuple

import numpy as np

from .clues import Role
from .log import Commit, Log
from .tracing import Trace

_ROLE_WEIGHT = {Role.CHANGED: 1.0, Role.BESIDE: 0.4, Role.INCIDENTAL: 0.1}
_DAY = 86_400


class Line(NamedTuple):
    """As the commit that introduced it numbers it, in the new version of the file."""

    path: str
    number: int


@dataclass(frozen=True)
class Candidate:
    commit: str
    weight: float  # 0 to 1
    lines: list[Line]
    named: bool = False  # by the fix's message


class Evidence(NamedTuple):
    share: float  # the logarithm of its share of the fix's clues
    newer: float  # the logarithm of its place, newest first
    age: float  # the logarithm of the days until the fix
    undone: float
    restored: float
    size: float  # the logarithm of the lines that it added


WEIGHTS = Evidence(share=0.8, newer=-0.8, age=-0.3, undone=0.8, restored=1.5, size=-0.05)
NOBODY = -3.0  # the score of "none of these"


def rank(fix: Commit, traces: list[Trace], history: Log) -> list[Candidate]:
    """Likeliest first. The weights sum to less than 1: the culprit may be none of them."""
    evidence = gather(fix, traces, history)
    if not evidence:
        return []
    odds = np.exp(np.array(list(evidence.values())) @ WEIGHTS)
    weights = odds / (odds.sum() + np.exp(NOBODY))
    lines = defaultdict(set)
    for trace in traces:
        lines[trace.commit].add(Line(trace.path, trace.line))
    candidates = [
        Candidate(commit, float(weight), sorted(lines[commit]))
        for commit, weight in zip(evidence, weights, strict=True)
    ]
    return sorted(candidates, key=lambda candidate: -candidate.weight)


def gather(fix: Commit, traces: list[Trace], history: Log) -> dict[str, Evidence]:
    by_commit = defaultdict(list)
    for trace in traces:
        by_commit[trace.commit].append(trace)
    total = _support(traces)
    evidence = {}
    for place, commit in enumerate(sorted(by_commit, key=lambda name: (-history[name].time, name))):
        own = by_commit[commit]
        evidence[commit] = Evidence(
            share=log(_support(own) / total),
            newer=log1p(place),
            age=log1p(max(0, fix.time - history[commit].time) / _DAY),
            undone=max(trace.undone for trace in own),
            restored=max(trace.restored for trace in own),
            size=log1p(own[0].commit_size),
        )
    return evidence


def _support(traces: list[Trace]) -> float:
    return sum(trace.clue.share * _ROLE_WEIGHT[trace.clue.role] for trace in traces)
