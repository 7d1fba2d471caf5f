"""Rebuilds models/default: its weights, their validation, and the figures on its card.

python -m jitguard_train.default.rebuild --clones CLONES --data DATA --out models/default
"""

import json
from pathlib import Path

import click
import numpy as np
import torch

from jitguard.report.plain import as_json
from jitguard.report.progress import track

from ..clones import open_clone
from . import card
from .accuracy import SCOPES, Comparison, calibration, compare
from .corpus import Corpus, mine_all, projects
from .fitting import Recipe, calibrate, score, train
from .losses import from_each_label
from .network import HunkNetwork
from .saving import probabilities, provenance, save

MEMBERS = 5
RECIPE = Recipe(from_each_label, epochs=2)
_FOLDER = click.Path(file_okay=False, path_type=Path)


def evaluate(network: HunkNetwork, corpus: Corpus) -> dict[str, Comparison]:
    scored = {project.name: (each, score(network, each)) for project, each in corpus.items()}
    return {name: compare(scored, scope) for name, scope in SCOPES.items()}


@click.command(help=__doc__)
@click.option("--clones", type=_FOLDER, required=True, help="Those that it lacks are cloned.")
@click.option("--data", type=_FOLDER, required=True, help="Holds apachejit/{labels,fixes}.csv.")
@click.option("--work", type=_FOLDER, default="build/mined", help="Keeps the mined examples.")
@click.option("--out", type=_FOLDER, required=True)
@click.option("--jobs", type=click.IntRange(1), default=2)
@click.option("--seed", type=int, default=0)
def main(clones: Path, data: Path, work: Path, out: Path, jobs: int, seed: int) -> None:
    torch.set_num_threads(1)  # more would make the weights depend on the machine's cores
    training, validation, test = (
        mine_all(projects(role), clones, data, work, jobs, track)
        for role in ("train", "validation", "test")
    )
    network = train(list(training.values()), MEMBERS, RECIPE, seed, track)
    everyday = [example for examples in training.values() for example in examples]
    calibrate(network, everyday)
    unseen = [example for examples in (validation | test).values() for example in examples]
    facts: card.DefaultFacts = {
        "seed": seed,
        "members": MEMBERS,
        "weights": sum(parameter.numel() for parameter in network.parameters()),
        "commits": len(everyday),
        "languages": sorted({project.language for project in training}),
        "trained_on": [
            provenance(project.name, open_clone(clones, project.name, project.commit), examples)
            for project, examples in training.items()
        ],
        "validation": evaluate(network, validation),
        "test": evaluate(network, test),
        "calibration": calibration(
            np.array([example.blamed for example in unseen]), probabilities(network, unseen)
        ),
    }
    facts = json.loads(json.dumps(as_json(facts)), parse_float=lambda text: round(float(text), 4))
    text = card.describe(facts)
    save(network, everyday, out, facts, text)
    print(text)


if __name__ == "__main__":
    main()
