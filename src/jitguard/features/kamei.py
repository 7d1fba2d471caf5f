"""A git change in the conventions of Kamei's data set, on which `models/kamei` was trained."""

import math

from jitguard.features.metrics import Metrics
from jitguard.history.past import Past

INPUTS = ["ns", "nf", "entropy", "lt", "fix", "ndev", "pd", "npt", "exp", "sexp"]


def kamei_inputs(metrics: Metrics, past: Past, fix_mean: float) -> list[float]:
    files, files_in = max(1, metrics.nf), past.history.index.size
    return [
        metrics.ns,
        metrics.nf,
        metrics.entropy / math.log2(files) if files > 1 else 0.0,
        metrics.lt / files,
        fix_mean if metrics.fix is None else metrics.fix,
        metrics.ndev,
        metrics.age * sum(len(commits) > 0 for commits in past.by_file),  # a sum over files
        metrics.nuc / files,
        files_in[past.by_author].sum(),  # experience counts changed files, not commits
        files_in[past.by_author_nearby].sum(),
    ]
