"""What a rule is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from jitguard.budget import Budget
from jitguard.findings.precedents import Precedents
from jitguard.git.change import Change
from jitguard.git.tree import Trees
from jitguard.history.past import Past
from jitguard.source.reader import ChangeReader


class Finding(NamedTuple):
    rule: str
    path: str
    line: int  # in the new version of the file
    commits: list[str]  # the evidence, as full ids
    message: str  # what happened, without the place and without a full stop
    details: Mapping[str, str | int] | None = None  # for a rule with a JSON field of its own


class Inquiry(NamedTuple):
    """One change, with what the repository knows about it."""

    change: Change
    past: Past
    reader: ChangeReader  # has the repository and its settings
    budget: Budget
    precedents: Precedents  # the earlier fixes of its files
    trees: Trees
    left_out: list[str]  # a rule adds here, in words, what it could not check


class Rule(NamedTuple):
    name: str
    check: Callable[[Inquiry], Iterable[Finding]]
    summary: str  # these three describe the rule to a code scanner
    description: str
    advice: str
    is_default: bool = True
    reads_lines: bool = True  # not just paths
    reads_history: bool = True
