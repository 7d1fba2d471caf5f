"""Every method on every fold of every project."""

import math
import zlib
from collections.abc import Sequence

import numpy as np

from jitguard.backtest import measures
from jitguard.budget import Track, silent
from jitguard.report.validation import ByMethod, MethodResult, Validation

from ..measures import effort_aware
from .data import DataSet
from .methods import Orders, score_all
from .network import fit, prepare
from .protocols import make_folds
from .published import PUBLISHED

EFFORT_GRID = np.linspace(0, 1, 201)

Lifts = dict[str, np.ndarray]  # by method: the mean share found at each point of EFFORT_GRID


def validate(
    projects: Sequence[DataSet], protocol: str, target: str, seed: int, track: Track = silent
) -> tuple[Validation, dict[str, Lifts]]:
    """The figures, and each project's lift curves."""
    results, lift = {}, {}
    for number, project in enumerate(projects, 1):
        # Seeded by name, so that a project's figures do not depend on which others are given.
        random = np.random.default_rng([seed, zlib.crc32(project.name.encode(errors="replace"))])
        folds = make_folds(protocol, project, projects, random)
        sets = [prepare(training, random) for training, _ in folds]
        networks = fit(sets, random, target, track, f"Project {number} of {len(projects)}")
        tests = [test for _, test in folds]
        scores = [score_all(*fold) for fold in zip(networks, sets, tests, strict=True)]
        by_method = {method: [fold[method] for fold in scores] for method in scores[0]}
        published = PUBLISHED.get(project.name, {}) if protocol == "10-fold" else {}
        results[project.name] = {
            method: _summary(tests, by_method[method], published.get(method))
            for method in by_method
        }
        lift[project.name] = {method: _mean_lift(tests, by_method[method]) for method in by_method}
    complete = [results[project.name] for project in projects if not project.partial]
    mean = _over_projects(complete) if len(complete) > 1 else None
    described = {project.name: project.describe() for project in projects}
    return Validation(protocol, target, seed, described, results, mean), lift


def _summary(
    tests: Sequence[DataSet], scores: Sequence[Orders], published: dict[str, float] | None
) -> MethodResult:
    folds = [
        effort_aware(test.bugs, queue, test.lines) | {"auc": measures.auc(test.bugs, risk)}
        for test, (risk, queue) in zip(tests, scores, strict=True)
    ]
    return MethodResult(_means(folds), [_means([fold]) for fold in folds], published)


def _mean_lift(tests: Sequence[DataSet], scores: Sequence[Orders]) -> np.ndarray:
    curves = [
        np.interp(EFFORT_GRID, *measures.lift_curve(test.bugs, queue, test.lines))
        for test, (_, queue) in zip(tests, scores, strict=True)
    ]
    return np.asarray(np.mean(curves, axis=0))


def _over_projects(results: Sequence[ByMethod]) -> ByMethod:
    def mean(rows: list[MethodResult]) -> MethodResult:
        published = [row.published for row in rows if row.published]
        theirs = _means(published) if len(published) == len(rows) else None
        return MethodResult(_means([row.means for row in rows]), [], theirs)

    return {method: mean([result[method] for result in results]) for method in results[0]}


def _means(rows: Sequence[dict[str, float]]) -> dict[str, float]:
    """Of each measure, over the rows in which it is defined; NaN where there is no such row."""

    def mean(name: str) -> float:
        values = [row[name] for row in rows if not math.isnan(row[name])]
        return round(float(np.mean(values)), 6) if values else math.nan

    return {name: mean(name) for name in rows[0]}
