"""Which of the commits behind a fix's clues most likely introduced the defect."""

import json
from collections import defaultdict
from functools import cache
from math import log, log1p
from pathlib import Path
from typing import NamedTuple

import numpy as np

import jitguard_models
from jitguard.labels.clues import Role
from jitguard.labels.log import Log
from jitguard.labels.result import Candidate, Line
from jitguard.labels.tracing import Trace

WEIGHTS_FILE = "weights.json"
_ROLE_WEIGHT = {Role.CHANGED: 1.0, Role.BESIDE: 0.4, Role.INCIDENTAL: 0.1}
_BELIEVED = 0.15  # the weight that the likeliest candidate needs
_ALSO_BELIEVED = 0.35  # and that any other needs


class Evidence(NamedTuple):
    bias: float  # always 1
    share: float  # the logarithm of its share of the fix's clues
    changed: float  # its share of the lines that the fix rewrote or removed
    place: float  # the logarithm of its place among the candidates, newest first
    distance: float  # the logarithm of the number of commits from it to the fix
    undone: float  # as in Trace, at best
    restored: float
    echoed: float
    created: float  # 1 if it added these lines only by creating their files
    size: float  # the logarithm of the lines that it added


@cache
def _weights() -> Evidence:
    path = Path(jitguard_models.__file__).parent / "szz" / WEIGHTS_FILE
    return Evidence(**json.loads(path.read_bytes())["weights"])


def rank(fix: str, traces: list[Trace], history: Log) -> list[Candidate]:
    """Likeliest first. The weights sum to less than 1: the culprit may be none of them."""
    evidence = gather(fix, traces, history)
    if not evidence:
        return []
    odds = np.exp(np.array(list(evidence.values())) @ _weights())
    weights = (odds / (1 + odds.sum())).round(4).tolist()
    own = _by_commit(traces)
    candidates = [
        Candidate(commit, weight, _lines(own[commit]), history[commit].subject, facts.changed > 0)
        for (commit, facts), weight in zip(evidence.items(), weights, strict=True)
    ]
    return sorted(candidates, key=lambda candidate: -candidate.weight)


def believed(candidates: list[Candidate]) -> list[str]:
    # Developers mostly name recent culprits, so the weights sell old ones short. Where the fix
    # rewrote the likeliest candidate's own lines, age alone is no reason to doubt it.
    first = [each for each in candidates[:1] if each.rewritten or each.weight >= _BELIEVED]
    others = [each for each in candidates[1:] if each.weight >= _ALSO_BELIEVED]
    return [each.commit for each in first + others]


def gather(fix: str, traces: list[Trace], history: Log) -> dict[str, Evidence]:
    """What speaks against each candidate, newest first."""
    by_commit = _by_commit(traces)
    depth = history.depth
    support, changed = _support(traces), _changed(traces)
    evidence = {}
    for place, commit in enumerate(sorted(by_commit, key=lambda name: (-depth[name], name))):
        own = by_commit[commit]
        evidence[commit] = Evidence(
            bias=1.0,
            share=log(_support(own) / support),
            changed=_changed(own) / changed if changed else 0.0,
            place=log1p(place),
            distance=log(depth[fix] - depth[commit]),
            undone=max(trace.undone for trace in own),
            restored=max(trace.restored for trace in own),
            echoed=max(trace.echoed for trace in own),
            created=float(all(trace.created_file for trace in own)),
            size=log1p(own[0].commit_size),
        )
    return evidence


def _by_commit(traces: list[Trace]) -> dict[str, list[Trace]]:
    by_commit = defaultdict(list)
    for trace in traces:
        by_commit[trace.commit].append(trace)
    return by_commit


def _lines(traces: list[Trace]) -> list[Line]:
    telling = [trace for trace in traces if trace.clue.role is not Role.INCIDENTAL]
    return sorted({trace.line for trace in telling or traces})


def _support(traces: list[Trace]) -> float:
    return sum(trace.clue.share * _ROLE_WEIGHT[trace.clue.role] for trace in traces)


def _changed(traces: list[Trace]) -> float:
    return sum(trace.clue.share for trace in traces if trace.clue.role is Role.CHANGED)
