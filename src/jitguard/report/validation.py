"""The NNR paper's tables, with our figures beside the published ones."""

import math
from pathlib import Path
from typing import NamedTuple, TextIO

from jitguard.report import drawing
from jitguard.report.plain import as_json, write_json
from jitguard.report.terminal import Screen, apart
from jitguard.wording import counted

METHODS = {
    "nnr": "NNR",
    "ealr": "EALR",
    "lt": "LT",
    "cbs": "CBS",
    "smallest": "Smallest first",
    "lines_added": "Most added",
}
HEADINGS = ("Method", "Recall", "Paper", "Popt", "Paper", "Opened", "Alarms", "AUC")
_METHODS_LEGEND = (
    "NNR: the paper's neural network, by risk per line. EALR: a linear regression on defects per "
    "line. LT: changes to the shortest files first. CBS: changes that a classifier suspects, "
    "smallest first. Smallest first and Most added sort by lines, with no model."
)
_MEASURES_LEGEND = (
    "Recall: defective changes found in 20% of the changed lines. Popt: how close the order is to "
    "the best for finding defects in few lines, from 0 to 1. Opened: the share of all changes in "
    "those 20%. Alarms: clean changes before the first defective one. AUC: how often a defective "
    "change outranks a clean one, by risk before it is divided by size; 0.5 is chance."
)
_PARTIAL = (
    "Partial data lacks FIX and some months, and its Most added counts deleted lines too. It is "
    "left out of the mean, and does not compare directly with the paper."
)
_PROTOCOLS = {
    "10-fold": "10-fold cross-validation",
    "time": "Time-ordered validation",
    "cross-project": "Cross-project validation",
}


class DataSummary(NamedTuple):
    changes: int
    defective: int
    partial: bool
    sha256: str


class MethodResult(NamedTuple):
    means: dict[str, float]  # by measure; NaN where no fold defines it
    folds: list[dict[str, float]]  # none in a mean over projects
    published: dict[str, float] | None


ByMethod = dict[str, MethodResult]


class Validation(NamedTuple):
    protocol: str
    target: str
    seed: int
    projects: dict[str, DataSummary]
    results: dict[str, ByMethod]  # by project
    mean: ByMethod | None  # of the complete projects, if there are several


def describe_protocol(validation: Validation) -> str:
    target = ", NNR trained on defect density" if validation.target == "density" else ""
    return f"{_PROTOCOLS[validation.protocol]}{target}, seed {validation.seed}"


def sections(validation: Validation) -> list[tuple[str, list[list[str]]]]:
    """A title and rows under HEADINGS for each project, and then for their mean."""
    results = [
        (f"{name} (partial)" if validation.projects[name].partial else name, result)
        for name, result in validation.results.items()
    ]
    if validation.mean:
        complete = sum(not project.partial for project in validation.projects.values())
        results.append((f"Mean of {counted(complete, 'project')}", validation.mean))
    return [(title, [_row(name, result[name]) for name in METHODS]) for title, result in results]


def notes(validation: Validation) -> list[str]:
    partial = any(project.partial for project in validation.projects.values())
    legends = [_METHODS_LEGEND, _MEASURES_LEGEND]
    return [*legends, _PARTIAL] if partial else legends


def write_validation_json(
    validation: Validation, model: Path, export_error: float, stream: TextIO
) -> None:
    def flat(results: ByMethod) -> dict[str, object]:
        return {
            method: {**means, **({"folds": folds} if folds else {}), "published": published}
            for method, (means, folds, published) in results.items()
        }

    document = {"schema": 1, **validation._asdict()}
    del document["results"], document["mean"]
    document["validation"] = {name: flat(each) for name, each in validation.results.items()}
    document["mean"] = flat(validation.mean) if validation.mean else None
    document |= {"model": str(model.resolve()), "export_error": export_error}
    write_json(as_json(document), stream)


def write_validation(validation: Validation, stream: TextIO) -> None:
    screen, cells = Screen(stream), []
    styles = ["dim" if heading == "Paper" else "" for heading in HEADINGS[1:]]
    for title, rows in sections(validation):
        cells.append([screen.paint(title, "bold")])
        cells += ([f"  {method}", *map(screen.paint, figures, styles)] for method, *figures in rows)
    heading = screen.wrapped(describe_protocol(validation), "bold")
    table = drawing.table(screen, HEADINGS, cells)
    screen.show(apart(heading, table, *map(screen.wrapped, notes(validation))))


def _row(method: str, result: MethodResult) -> list[str]:
    def shown(figures: dict[str, float], name: str, form: str = ".3f") -> str:
        return "" if math.isnan(figures.get(name, math.nan)) else format(figures[name], form)

    ours, theirs = result.means, result.published or {}
    return [
        METHODS[method],
        *(shown(side, name) for name in ("recall", "popt") for side in (ours, theirs)),
        shown(ours, "opened", ".1%"),
        shown(ours, "false_alarms", ".1f"),
        shown(ours, "auc"),
    ]
