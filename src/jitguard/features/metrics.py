"""The 14 change metrics of Kamei et al."""

import math
from typing import NamedTuple

import numpy as np

from jitguard.git.change import Change
from jitguard.git.dates import DAY, YEAR
from jitguard.history.ancestry import union
from jitguard.history.fix_messages import says_fix
from jitguard.history.past import Past
from jitguard.settings import Settings
from jitguard.source.paths import folder_of, subsystem_of


class Metrics(NamedTuple):
    ns: int
    nd: int
    nf: int
    entropy: float
    la: int
    ld: int
    lt: int
    fix: bool | None
    ndev: int
    age: float
    nuc: int
    exp: int
    rexp: float
    sexp: int


def measure(change: Change, past: Past, settings: Settings) -> Metrics:
    files, times = change.files, past.history.index.time
    idle = [max(0, change.time - int(times[c].max())) for c in past.by_file if len(c)]
    to_any_file = union(past.by_file)
    return Metrics(
        ns=len({subsystem_of(file.path) for file in files}),
        nd=len({folder_of(file.path) for file in files}),
        nf=len(files),
        entropy=_entropy([file.lines_added + file.lines_deleted for file in files]),
        la=sum(file.lines_added for file in files),
        ld=sum(file.lines_deleted for file in files),
        lt=sum(file.lines_before for file in files),
        fix=None if change.message is None else says_fix(change.message, settings),
        ndev=int(np.count_nonzero(np.bincount(past.history.person[to_any_file]))),
        age=sum(idle) / len(idle) / DAY if idle else 0.0,
        nuc=len(to_any_file),
        exp=len(past.by_author),
        rexp=_recent_experience(change.time - times[past.by_author]),
        sexp=len(past.by_author_nearby),
    )


def _entropy(counts: list[int]) -> float:
    total = sum(counts)
    return math.fsum(count / total * math.log2(total / count) for count in counts if count)


def _recent_experience(ages: np.ndarray) -> float:
    # Counted by year first, so that the sum does not depend on the order of the index.
    by_year = np.bincount(np.maximum(ages, 0) // YEAR).tolist()
    return math.fsum(count / (1 + years) for years, count in enumerate(by_year))
