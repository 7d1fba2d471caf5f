"""The verdict on a change: how risky, where, and why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from jitguard.change import Skipped
from jitguard.features.metrics import Metrics
from jitguard.partners import MissingPartner
from jitguard.reference import level_of
from jitguard.settings import LEVELS

if TYPE_CHECKING:
    from jitguard.classes.risk import ClassRisk

PLACES = 3  # to look first


class Place(NamedTuple):
    path: str
    start: int
    end: int
    line: int  # the hunk's first line of new logic
    share: float  # of the change's risk
    reasons: Sequence[str]


@dataclass
class Assessment:
    commit: str | None
    subject: str
    time: int
    metrics: Metrics
    probability: float
    percentile: int
    hunks: list[Place]  # riskiest first
    missing_partner: MissingPartner | None
    left_out: list[str]  # what a limit kept from being read, in words
    classes: "list[ClassRisk] | None" = None  # riskiest first; None unless asked for

    @property
    def level(self) -> str:
        return level_of(self.percentile)

    @property
    def density(self) -> float:
        return self.probability / max(1, self.metrics.la + self.metrics.ld)

    @property
    def places(self) -> list[Place]:
        """Where to look first."""
        return [hunk for hunk in self.hunks[:PLACES] if hunk.reasons]

    def reaches(self, level: str | None) -> bool:
        return level is not None and LEVELS.index(self.level) >= LEVELS.index(level)


class Report(NamedTuple):
    """What every format prints. `changes` may be read once; `skipped` fills meanwhile."""

    model: str
    provider: str
    complete: bool
    usual_rate: float | None  # None where the probability is not calibrated
    ranked_among: int  # commits of this repository; 0 for the model's own reference scores
    changes: Iterable[Assessment]
    skipped: list[Skipped]
