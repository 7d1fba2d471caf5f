"""The verdict on a change: how risky, where, and why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from jitguard.assess.levels import NO_LEVELS, Scale
from jitguard.assess.usual import Unusual
from jitguard.errors import JitguardError
from jitguard.features.metrics import Metrics
from jitguard.findings.finding import Finding
from jitguard.findings.unchecked import PARTIAL_HISTORY, Unchecked
from jitguard.git.change import Skipped
from jitguard.settings import LEVELS
from jitguard.stakes.stake import Stake
from jitguard.testing.result import TestsToRun

if TYPE_CHECKING:
    from jitguard.classes.result import ClassRisk

PLACES = 3  # to look first


class Place(NamedTuple):
    path: str
    start: int
    end: int
    line: int  # the hunk's first line of new logic
    share: float  # of the change's risk
    reasons: Sequence[str]


class Anchor(NamedTuple):
    """What a code scanner needs to know of a place's lines."""

    line_hash: str  # of the first
    last_length: int


@dataclass
class Assessment:
    commit: str | None
    subject: str
    time: int
    metrics: Metrics
    probability: float
    percentile: int
    level: str
    hunks: list[Place]  # riskiest first
    findings: list[Finding]
    checks: list[str]  # the score and the rules, as far as they were run
    unchecked: list[Unchecked]  # what kept any of them from finishing
    set_aside: list[str]  # generated, vendored and ignored files, in words
    is_scored: bool  # not so for a merge, or if the model found nothing to score
    is_merge: bool = False  # then it stands for how the merge was resolved
    in_worktree: bool = False
    place_count: int = 0  # how many of the first hunks are worth a look
    at_stake: list[Stake] = field(default_factory=list)  # what matters most comes first
    unusual: list[Unusual] = field(default_factory=list)  # metrics, where it is not low
    classes: "list[ClassRisk] | None" = None  # riskiest first; None unless asked for
    anchors: dict[tuple[str, int], Anchor] = field(default_factory=dict)  # by path and start

    @property
    def checked(self) -> list[str]:
        """The checks that finished."""
        unfinished = {check for gap in self.unchecked for check in gap.checks}
        return [check for check in self.checks if check not in unfinished]

    @property
    def is_clear(self) -> bool:
        return not self.findings and self.checked == self.checks

    @property
    def unread(self) -> list[str]:
        """In words, without partial history, which a report mentions once for all its changes."""
        return [gap.what for gap in self.unchecked if gap.what != PARTIAL_HISTORY]

    @property
    def left_out(self) -> list[str]:
        return self.unread + self.set_aside

    @property
    def density(self) -> float:
        return self.probability / max(1, self.metrics.la + self.metrics.ld)

    @property
    def places(self) -> list[Place]:
        """Where to look first."""
        return self.hunks[: self.place_count]

    def place_of(self, finding: Finding | Stake) -> Place:
        """The hunk that a finding or a stake points at, or else just its line."""
        path, line = finding.path, finding.line
        same = (hunk for hunk in self.hunks if (hunk.path, hunk.line) == (path, line))
        return next(same, Place(path, line, line, line, 0.0, ()))

    def reaches(self, level: str | None) -> bool:
        if level not in (None, *LEVELS):
            raise JitguardError(f"no level {level!r}; the levels are {', '.join(LEVELS)}")
        return level is not None and LEVELS.index(self.level) >= LEVELS.index(level)


@dataclass(frozen=True)
class Report:
    """What every format prints. `changes` may be read once, which fills `skipped` and `notes`."""

    model: str
    provider: str
    complete: bool
    usual_rate: float | None  # None where the probability is not calibrated
    ranked_among: int  # commits of this repository; 0 for the model's own reference scores
    changes: Iterable[Assessment]
    skipped: list[Skipped]
    notes: list[str] = field(default_factory=list)  # what the rows of classes do not show
    scale: Scale = NO_LEVELS  # beside `usual_rate`, where the levels begin
    tests: TestsToRun | None = None  # the first few, in some reports of a single change

    def read_whole(self) -> "FullReport":
        return FullReport(**vars(replace(self, changes=list(self.changes))))


@dataclass(frozen=True)
class FullReport(Report):
    changes: list[Assessment]
