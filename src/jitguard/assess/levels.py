"""From a probability to a rank and a level."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from math import fsum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from jitguard.model.folder import Norms

FEWEST = 50  # commits with logic; with fewer, the model's own reference scores stand in
HIGH_FROM, ELEVATED_FROM = 95, 80
_NEVER_LOW = 2  # times the usual chance


class Scale(NamedTuple):
    """The probabilities that a reader needs to make sense of another."""

    usual: float | None  # None where they are not calibrated
    elevated_above: float
    high_above: float


NO_LEVELS = Scale(None, 1.0, 1.0)


class Ranking:
    """A level follows the rank, but never contradicts the chance that is shown beside it."""

    def __init__(self, recent: Iterable[float], norms: "Norms") -> None:
        own = sorted(recent)
        # Among changes to docs alone, any line of logic would rank at the top.
        with_logic = len(own) - bisect_right(own, norms.without_logic)
        self.size = len(own) if with_logic >= FEWEST else 0  # 0: not this repository's commits
        self._scores = own if self.size else sorted(norms.reference)
        usual = norms.usual_rate
        elevated_above, high_above = map(self._last_below, (ELEVATED_FROM, HIGH_FROM))
        if usual is not None:
            if self.size:
                usual = float(f"{fsum(own) / len(own):.7g}")
            elevated_above = min(max(elevated_above, usual), _NEVER_LOW * usual)
            high_above = max(high_above, usual)
        self.scale = Scale(usual, elevated_above, high_above)

    def percentile(self, probability: float) -> int:
        return 100 * bisect_left(self._scores, probability) // len(self._scores)

    def level(self, probability: float) -> str:
        if probability > self.scale.high_above:
            return "high"
        return "elevated" if probability > self.scale.elevated_above else "low"

    def _last_below(self, percentile: int) -> float:
        """The highest score that falls short of this rank."""
        return self._scores[(percentile * len(self._scores) - 1) // 100]
