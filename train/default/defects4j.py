"""Trains the same network on JIT-Defects4J's training split, and tests it on its test split.

python -m jitguard_train.default.defects4j --clones CLONES --data DATA
"""

import csv
import pickle
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import torch
from sklearn.metrics import f1_score

from jitguard.assess.pipeline import Pipeline
from jitguard.backtest import measures
from jitguard.files import replacing
from jitguard.labels.result import Line
from jitguard.report.progress import track
from jitguard.settings import Settings
from jitguard.store.version import code_version

from ..clones import open_clone
from ..measures import best_threshold
from .examples import Blame, Example, read_examples
from .fitting import Recipe, calibrate, train
from .rebuild import MEMBERS
from .saving import probabilities

RECIPE = Recipe(epochs=16, batch_size=64, weight_decay=1, word_decay=16, intercept_rate=0)
Splits = dict[str, list[Example]]


def read_splits(clones: Path, folder: Path) -> Splits:
    def rows(name: str) -> list[dict[str, str]]:
        with (folder / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    lines: dict[str, dict[Line, float]] = defaultdict(dict)
    for row in rows("buggy_lines.csv"):
        lines[row["commit"]][Line(row["file"], int(row["line_number"]))] = 1.0
    commits = rows("commits.csv")
    blame = {
        row["commit"]: Blame(True, 1.0, lines[row["commit"]], frozenset(lines[row["commit"]]))
        for row in commits
        if row["label"] == "1"
    }
    splits: Splits = defaultdict(list)
    for project in track(rows("repositories.csv"), "Mining"):
        repository = open_clone(clones, project["github"].replace("parquet-mr", "parquet-java"))
        split_of = {r["commit"]: r["split"] for r in commits if r["project"] == project["project"]}
        for example in read_examples(Pipeline(repository, Settings()), list(split_of), blame):
            splits[split_of[example.commit]].append(example)
    return splits


def figures(splits: Splits, scores: dict[str, np.ndarray], split: str) -> dict[str, float]:
    """The threshold for F1 is the best one on the validation split."""
    labels = {name: np.array([e.blamed for e in splits[name]]) for name in scores}
    threshold = best_threshold(labels["valid"], scores["valid"])
    return {
        "F1": f1_score(labels[split], scores[split] >= threshold),
        "AUC": measures.auc(labels[split], scores[split]),
    }


@click.command(help=__doc__)
@click.option("--clones", type=click.Path(path_type=Path), required=True)
@click.option(
    "--data", type=click.Path(path_type=Path), required=True, help="Holds jit_defects4j/."
)
@click.option("--work", type=click.Path(path_type=Path), default="build/mined")
@click.option("--split", type=click.Choice(["valid", "test"]), default="test")
def main(clones: Path, data: Path, work: Path, split: str) -> None:
    torch.set_num_threads(1)
    mined = work / f"defects4j-{code_version()}.pickle"
    if not mined.exists():
        work.mkdir(parents=True, exist_ok=True)
        with replacing(mined) as file:
            pickle.dump(dict(read_splits(clones, data / "jit_defects4j")), file)
    splits: Splits = pickle.loads(mined.read_bytes())
    network = train([splits["train"]], MEMBERS, RECIPE, seed=0, track=track)
    calibrate(network, splits["valid"])
    print(f"{split}: {len(splits[split]):,} commits")
    scorers: dict[str, Callable[[list[Example]], np.ndarray]] = {
        "Hunk network": lambda examples: probabilities(network, examples),
        "Lines added": lambda examples: np.array([e.source_added for e in examples]),
    }
    for name, score in scorers.items():
        found = figures(splits, {part: score(splits[part]) for part in ("valid", split)}, split)
        print(
            f"{name:13}", *(f"{measure} {value:.3f}" for measure, value in found.items()), sep="  "
        )


if __name__ == "__main__":
    main()
