"""A backtest as a page: its tables, lift and calibration, and the commits caught and missed."""

from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from jitguard.backtest.figures import Figures, Tenth
from jitguard.backtest.measures import EFFORT_BUDGET, lift_curve
from jitguard.backtest.run import Backtest
from jitguard.report import pages
from jitguard.report.backtest import parts as words
from jitguard.report.phrases import caveats, name_of

_COLOURS = dict(zip(words.METHODS, pages.COLOURS, strict=False))
_GREY = "#bbbbbb"
_GRID = np.linspace(0, 1, 401)


def write_backtest_page(path: Path, backtest: Backtest, name: str) -> None:
    figures, outcome = backtest.figures, backtest.outcome
    fixed = [commit for commit in backtest.commits if commit.fixed_by]
    pages.write_page(
        path,
        "backtest.html",
        title=f"Backtest of {name}",
        parts=words.parts(backtest),
        caveats=caveats(backtest.report),
        lift=figures and pages.plot(partial(_draw_lifts, figures), 9, 3.8),
        calibration=outcome and pages.plot(partial(_draw_tenths, outcome.calibration), 4.5, 3.8),
        is_calibrated=backtest.report.usual_rate is not None,
        caught=[commit for commit in fixed if commit.level != "low"],
        missed=[commit for commit in fixed if commit.level == "low"],
        short=name_of,
    )


def _draw_lifts(figures: Figures, figure: Figure) -> None:
    by_commits, by_lines = figure.subplots(1, 2)
    for axes, orders, effort, label in (
        (by_commits, figures.rankings, np.ones_like(figures.effort), "Commits opened"),
        (by_lines, figures.queues, figures.effort, "Changed lines read"),
    ):
        for method, scores in orders.items():
            found = np.interp(_GRID, *lift_curve(figures.fixed, scores, effort))
            dashes = "-" if method == "model" else "--"
            axes.plot(_GRID, found, dashes, color=_COLOURS[method], label=words.METHODS[method])
        _frame(axes, label, "Later-fixed commits found", 1.0)
    by_lines.axvline(EFFORT_BUDGET, color=_GREY, linewidth=0.8, zorder=0)
    figure.legend(*by_lines.get_legend_handles_labels(), loc="outside upper center", ncols=3)


def _draw_tenths(tenths: list[Tenth], figure: Figure) -> None:
    axes, colour = figure.subplots(), _COLOURS["model"]
    predicted = [tenth.predicted for tenth in tenths]
    low, high = zip(*(tenth.observed.interval for tenth in tenths), strict=True)
    axes.vlines(predicted, low, high, color=colour, linewidth=1)
    axes.plot(predicted, [tenth.observed.value for tenth in tenths], "o-", color=colour)
    _frame(axes, "Predicted", "Later fixed", min(1.0, 1.1 * max(*predicted, *high)))


def _frame(axes: Axes, across: str, up: str, top: float) -> None:
    axes.plot([0, top], [0, top], ":", color=_GREY, zorder=0)
    axes.set(xlabel=across, ylabel=up, xlim=(0, top), ylim=(0, 1.02 * top))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
