"""A retrained model beside the one before it, and the baselines."""

from typing import NamedTuple, TextIO

from jitguard.backtest.intervals import Measured
from jitguard.report import drawing
from jitguard.report.terminal import Screen, apart

Comparison = dict[str, dict[str, float]]  # by method and measure; NaN where one is undefined

_MEASURES = {"auc": "AUC", "top_tenth": "Bugs in the top 10%", "auc_within_size": "AUC within size"}
_CLASS_MEASURES = {"auc": "AUC", "f1": "F1", "average_precision": "Average precision"}
_LEGEND = "AUC: how often what was later fixed outranks the rest; 0.5 is chance."


class TrainingCommits(NamedTuple):
    commits: int
    until: str


class HeldOutCommits(NamedTuple):
    commits: int
    later_fixed: int
    from_: str


class Retraining(NamedTuple):
    old_model: str
    trained: TrainingCommits
    compared: HeldOutCommits
    comparison: Comparison
    lead: Measured  # the new model's AUC less the old one's
    better: bool  # beyond noise


class RevisionCounts(NamedTuple):
    revisions: int
    later_fixed: int


class ClassRetraining(NamedTuple):
    commit: str | None
    seed: int
    trained_on: RevisionCounts
    tested_on: RevisionCounts
    validation: Comparison
    better: bool  # than the bundled model
    languages: list[str]  # in which it gives a probability


def write_retraining(result: Retraining, stream: TextIO) -> None:
    trained, compared = result.trained, result.compared
    scope = (
        f"Trained on {trained.commits:,} commits up to {trained.until}. Compared on "
        f"{compared.commits:,} newer ones, {compared.later_fixed:,} of them later fixed."
    )
    names = {"new": "New", "old": f"Old ({result.old_model})", "lines_added": "Sort by lines added"}
    rows = {name: result.comparison[key] for key, name in names.items()}
    losses = _losses(_MEASURES, result.comparison["old"], result.comparison["new"])
    _write(scope, _MEASURES, rows, [_lead(result), losses], stream)


def write_class_retraining(result: ClassRetraining, stream: TextIO) -> None:
    trained, tested = result.trained_on, result.tested_on
    scope = (
        f"Trained on {trained.revisions:,} class revisions. Compared on "
        f"{tested.revisions:,} newer ones, {tested.later_fixed:,} of them later fixed."
    )
    rows = {method.capitalize(): figures for method, figures in result.validation.items()}
    losses = _losses(_CLASS_MEASURES, rows["Bundled"], rows["Retrained"])
    _write(scope, _CLASS_MEASURES, rows, [losses], stream)


def _losses(headings: dict[str, str], old: dict[str, float], new: dict[str, float]) -> str:
    """Every figure that the table shows to have fallen, since a verdict does not rest on all."""
    losses = [
        f'"{heading}" fell from {old[key]:.3f} to {new[key]:.3f}'
        for key, heading in headings.items()
        if round(new[key], 3) < round(old[key], 3)
    ]
    return f"What got worse: {'; '.join(losses)}." if losses else ""


def _lead(result: Retraining) -> str:
    value, interval = result.lead
    difference = f"The new model's AUC less the old one's is {value:+z.3f}"
    if not interval:
        return f"{difference}. The later-fixed commits lie too close together to rule out noise."
    low, high = interval
    if result.better:
        meaning = "The new one leads beyond noise."
    else:
        meaning = "The old one leads beyond noise." if high < 0 else "That is within noise."
    return f"{difference} (95% confidence interval: {low:+z.3f} to {high:+z.3f}). {meaning}"


def _write(
    scope: str, headings: dict[str, str], rows: Comparison, remarks: list[str], stream: TextIO
) -> None:
    screen = Screen(stream)
    cells = (
        [screen.paint(name), *(f"{figures[key]:.3f}".replace("nan", "-") for key in headings)]
        for name, figures in rows.items()
    )
    table = drawing.table(screen, ["Model", *headings.values()], cells)
    screen.show(apart(screen.wrapped(scope), table, *map(screen.wrapped, [_LEGEND, *remarks])))
