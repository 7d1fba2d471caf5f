"""`python -m jitguard_train.studies.oracle DATA CLONES`: SZZ against developers' own answers."""

import csv
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

import click
import numpy as np

from jitguard.git.repository import Repository
from jitguard.labels.log import Log
from jitguard.labels.ranking import believed, rank
from jitguard.labels.tracing import Tracer
from jitguard.report.progress import track
from jitguard.settings import Settings

from .. import arguments
from ..clones import open_clone
from .counting import precision_recall_f1

MANIFEST = Path(__file__).with_name("oracle_repositories.csv")
_RESAMPLES = 10_000


class OracleCase(TypedDict):
    repo: str
    fix: str
    inducing: list[str]  # as its developers said; the rest are published methods' answers
    r_szz: list[str]
    b_szz: list[str]
    pydriller: list[str]


def split_of(name: str) -> str:
    return "test" if hashlib.sha256(name.lower().encode()).digest()[0] % 2 else "tuning"


def read_cases(data: Path) -> list[OracleCase]:
    with (data / "szz_oracle" / "oracle.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def repositories(
    data: Path, clones: Path, split: str
) -> Iterator[tuple[Repository, list[OracleCase]]]:
    """Each repository of the manifest in this split, with the oracle's fixes that it holds."""
    cases = read_cases(data)
    with MANIFEST.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if split_of(row["name"]) == split]
    for row in track(rows, "Reading repositories"):
        repository = open_clone(clones, row["name"], row["commit"])
        own = [case for case in cases if case["repo"] == row["name"]]
        yield repository, [case for case in own if repository.commit_id(case["fix"])]


def answers(repository: Repository, case: OracleCase) -> dict[str, list[str]]:
    """What each method blames. Ours never sees the message, which holds the answer."""
    fix = case["fix"]
    history = Log(repository, [fix])
    traces = Tracer(repository, Settings(), history, by_file=True).trace_fixes({fix})[fix]
    candidates = rank(fix, traces, history)
    largest = sorted(traces, key=lambda each: (-each.commit_size, each.commit))[:1]
    return {
        "jitguard": believed(candidates),
        "jitguard, every candidate": [candidate.commit for candidate in candidates],
        "the candidate with most lines added": [each.commit for each in largest],
        "R-SZZ": case["r_szz"],
        "B-SZZ": case["b_szz"],
        "PyDriller": case["pydriller"],
    }


@click.command()
@arguments.data
@arguments.clones
@click.option("--split", type=arguments.SPLIT, default="test")
def main(data: Path, clones: Path, split: str) -> None:
    """DATA holds szz_oracle/oracle.jsonl. Repositories absent from CLONES are cloned."""
    counts = defaultdict(list)
    for repository, cases in repositories(data, clones, split):
        for case in cases:
            truth = set(case["inducing"])
            for method, blamed in answers(repository, case).items():
                counts[method].append((len(truth & set(blamed)), len(set(blamed)), len(truth)))
    fixes = len(counts["jitguard"])
    print(f"| {fixes} {split} fixes | Precision | Recall | F1 |\n|---|---|---|---|")
    for method, rows in counts.items():
        figures = precision_recall_f1(*np.sum(rows, axis=0))
        print(f"| {method} | {' | '.join(f'{figure:.3f}' for figure in figures)} |")
    draws = np.random.default_rng(0).integers(fixes, size=(_RESAMPLES, fixes))
    ours, theirs = (
        precision_recall_f1(*np.array(counts[method])[draws].sum(axis=1).T)[2]
        for method in ("jitguard", "R-SZZ")
    )
    low, high = np.percentile(ours - theirs, [2.5, 97.5])
    print(f"\nF1 above R-SZZ, 95% interval over fixes: {low:+.3f} to {high:+.3f}")


if __name__ == "__main__":
    main()
