"""Rebuilds models/szz: the weights that rank the commits behind a fix."""

import json
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize

from jitguard.labels.log import Log
from jitguard.labels.ranking import WEIGHTS_FILE, Evidence, gather
from jitguard.labels.tracing import Tracer
from jitguard.settings import Settings

from . import arguments
from .culprits import named_culprits
from .studies.oracle import read_cases, repositories, split_of

_NAMED_PER_REPOSITORY = 30  # so that no project's habits prevail

Candidates = tuple[np.ndarray, np.ndarray]  # each one's evidence, and whether it is a culprit


def examples(data: Path, clones: Path) -> Iterator[Candidates]:
    """The oracle's tuning fixes, and others in the same repositories that name a culprit."""
    held_out = {case["fix"] for case in read_cases(data) if split_of(case["repo"]) == "test"}
    for repository, cases in repositories(data, clones, "tuning"):
        history, named = Log(repository), named_culprits(repository)
        # A revert is too easy to teach anything, and a fork may hold a test fix.
        usable = [fix for fix in named if "revert" not in history[fix].message.lower()]
        truth = {fix: named[fix] for fix in sorted(set(usable) - held_out)[:_NAMED_PER_REPOSITORY]}
        truth |= {case["fix"]: case["inducing"] for case in cases}
        history = Log(repository, truth)
        traces = Tracer(repository, Settings(), history, by_file=True).trace_fixes(truth.keys())
        for fix, culprits in truth.items():
            if evidence := gather(fix, traces[fix], history):
                yield np.array(list(evidence.values())), np.isin(list(evidence), culprits)


def fit(fixes: list[Candidates]) -> Evidence:
    """Penalised likelihood of a choice among the candidates and "none of them"."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = weights @ weights / 2, weights.copy()
        for evidence, is_culprit in fixes:
            scores, target = evidence @ weights, is_culprit / max(1, is_culprit.sum())
            normaliser = np.logaddexp.reduce(scores, initial=0.0)
            total += normaliser - target @ scores
            gradient += (np.exp(scores - normaliser) - target) @ evidence
        return total, gradient

    best = minimize(loss, np.zeros(len(Evidence._fields)), jac=True)
    return Evidence(*best.x.round(2).tolist())


@click.command()
@arguments.data
@arguments.clones
@click.option("--out", type=arguments.EXISTING_FOLDER, default="models/szz")
def main(data: Path, clones: Path, out: Path) -> None:
    """DATA holds szz_oracle/oracle.jsonl. Repositories absent from CLONES are cloned."""
    fixes = list(examples(data, clones))
    fitted = {"fixes": len(fixes), "weights": fit(fixes)._asdict()}
    (out / WEIGHTS_FILE).write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
