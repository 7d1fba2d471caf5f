"""What several studies count."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from jitguard.git.change import ChangedFile
from jitguard.git.diffs import parse_files
from jitguard.git.process import Unreadable
from jitguard.git.repository import Repository
from jitguard.report.progress import track

from ..markdown import table


def precision_recall_f1(*counts: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From the counts of right, blamed and wanted commits, or from arrays of them."""
    right, blamed, wanted = np.array(counts)
    return right / np.maximum(blamed, 1), right / wanted, 2 * right / (blamed + wanted)


def print_shares(outcomes: Sequence[tuple[str, bool]]) -> None:
    """For each kind of change, how many were found."""
    hits = Counter(kind for kind, is_found in outcomes if is_found)
    rows = (
        [kind, f"{hits[kind]:,}", f"{total:,}", f"{hits[kind] / total:.1%}"]
        for kind, total in Counter(kind for kind, _ in outcomes).items()
    )
    print(table(["Changes", "Found", "Of", "Share"], rows))


def changed_files(
    repository: Repository, commits: Sequence[str]
) -> Iterator[tuple[str, list[ChangedFile]]]:
    """Each commit with all its files. One that git cannot show has none."""
    for commit, diff in track(repository.diffs(commits, "-p", "-U0"), "Counting", len(commits)):
        yield commit, [] if isinstance(diff, Unreadable) else parse_files(diff)
