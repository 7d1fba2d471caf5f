"""A fix, and the commits that may have introduced its defect."""

from dataclasses import dataclass
from typing import NamedTuple


class Line(NamedTuple):
    path: str
    number: int


@dataclass(frozen=True)
class Candidate:
    commit: str
    weight: float  # 0 to 1
    lines: list[Line]  # as this commit left its files
    subject: str = ""
    rewritten: bool = False  # the fix changed lines of it, and did not just add beside them
    named: bool = False  # by the fix's message


@dataclass(frozen=True)
class TracedFix:
    commit: str
    time: int  # the author date
    subject: str
    inducing: list[str]  # the candidates that are believed
    candidates: list[Candidate]  # likeliest first
    complete: bool = True  # not so if the clone lacks a file version that the search needed
