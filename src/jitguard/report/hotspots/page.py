"""Hotspots as one page, with a treemap that Plotly's script draws."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from plotly.offline import get_plotlyjs

from jitguard.git.dates import YEAR, day
from jitguard.hotspots.result import Hotspots
from jitguard.report.hotspots import phrases as words
from jitguard.report.pages import COLOURS, plot, write_page
from jitguard.report.phrases import name_of
from jitguard.report.plain import visible

_QUARTERS = 8


class _Library:
    """The one value that goes into the page as it is."""

    def __html__(self) -> str:
        return str(get_plotlyjs())


def write_hotspots_page(path: Path, found: Hotspots, project: str) -> None:
    functions = defaultdict(list)
    for spot in found.functions:
        functions[spot.path].append([visible(spot.function or ""), spot.line, len(spot.fixes)])
    files = [
        {
            "path": visible(spot.path),
            "trend": spot.trend,
            "record": words.record_of(spot),
            "functions": functions[spot.path],
            "fixes": [
                [name_of(fix.commit), day(fix.time), visible(fix.subject)] for fix in spot.fixes
            ],
        }
        for spot in found.files
    ]
    write_page(
        path,
        "hotspots.html",
        title=f"Hotspots of {project}/{found.path}".removesuffix("/"),
        summary=words.summary(found),
        notes=[*found.notes, *words.why_empty(found)],
        commit=name_of(found.commit),
        files=files,
        quarters=plot(partial(_draw_quarters, found), 9, 1.8),
        library=_Library(),
    )


def _draw_quarters(found: Hotspots, figure: Figure) -> None:
    quarter = YEAR // 4
    ends = [found.time - quarter * back for back in reversed(range(_QUARTERS))]
    counts = [0] * _QUARTERS
    for fix in found.fixes:
        counts[-1 - max(0, found.time - fix.time) // quarter] += 1
    axes = figure.subplots()
    axes.bar_label(axes.bar([f"to {day(end)}" for end in ends], counts, color=COLOURS[0]))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set_ylabel("Fixes")
