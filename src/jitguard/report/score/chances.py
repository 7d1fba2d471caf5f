"""A change's probability as it is shown, and the sentences that make sense of it."""

import math
from collections.abc import Iterator

from jitguard.assess.levels import Scale
from jitguard.assess.result import Assessment, Report
from jitguard.findings.unchecked import SCORE
from jitguard.report.phrases import is_low_but_flagged, peers, size_of, why_unscored

_DIGITS = (2, 3, 4)  # whole per cent, unless the level "elevated" is narrower than that


def heading(report: Report) -> str:
    return "Score" if report.scale.usual is None else "Chance"


def figures_of(report: Report, change: Assessment) -> tuple[str, str, str]:
    """Its rank, its chance and its lines."""
    if not change.is_scored:
        return "-", "-", size_of(change)
    return str(change.percentile), rounded(change.probability, report.scale), size_of(change)


def verdict_of(report: Report, change: Assessment) -> Iterator[str]:
    """In sentences."""
    if not change.is_scored:
        yield f"{why_unscored([change]).capitalize()}."
        return
    level, chance = f"{change.level.capitalize()} risk", rounded(change.probability, report.scale)
    if is_low_but_flagged(change):
        level = f"Risk rank {change.percentile} of 100"
    scope = "" if SCORE in change.checked else " in what was read"
    yield f"{level}{scope}: riskier than {change.percentile}% of {peers(report)}."
    if report.scale.usual is None:
        yield f"Score {chance}: the network's output, not a calibrated chance."
    else:
        yield f"The chance that a later fix changes these lines is {chance}."
        yield _where_levels_begin(report, report.scale.usual)


def rounded(probability: float, scale: Scale) -> str:
    """Next to where a level begins it rounds away from there, so no two levels share a figure."""
    bounds = scale.elevated_above, scale.high_above
    digits = next((each for each in _DIGITS if _tells_apart(*bounds, each)), _DIGITS[-1])
    units = round(probability * 10**digits)
    for bound in bounds:
        last_below = math.floor(bound * 10**digits)
        units = max(units, last_below + 1) if probability > bound else min(units, last_below)
    if scale.usual is None:
        return f"{units / 10**digits:.{digits}f}"
    percentage = f"{max(units, 1) / 10**digits:.{digits - 2}%}"
    return percentage if units else f"<{percentage}"


def _tells_apart(lower: float, upper: float, digits: int) -> bool:
    return lower == upper or math.floor(lower * 10**digits) < math.floor(upper * 10**digits)


def _where_levels_begin(report: Report, usual: float) -> str:
    scale = report.scale
    elevated, high = (
        rounded(math.nextafter(bound, math.inf), scale)
        for bound in (scale.elevated_above, scale.high_above)
    )
    where = "Here" if report.ranked_among else "In the model's own data"
    levels = f"high from {high}"
    if elevated != high:
        levels = f"elevated from {elevated}, and {levels}"
    return f"{where} it is usually {rounded(usual, scale)}; {levels}."
