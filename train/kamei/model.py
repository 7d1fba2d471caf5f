"""The model that is saved: one NNR, trained on all the projects together."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from jitguard.budget import Track
from jitguard.report.validation import HEADINGS, Validation, describe_protocol, sections

from .. import export
from ..markdown import table
from ..model_folder import write_model
from .data import INPUTS, DataSet, pool
from .network import fit, prepare

_CARD = """\
# The NNR of Qiao and Wang

The network of "Effort-aware and just-in-time defect prediction with neural network" (2019):
logarithm, min-max, 20 tanh, 10 ReLU and one sigmoid output, {weights} weights in all.
`jitguard retrain --kamei DATA --seed {seed}` wrote this folder.

## Inputs and output

`metrics` is float32 [n, 10]: {inputs}.
They follow the data's own conventions: `lt` and `npt` are means over files, `pd` is a sum, and
`entropy` is divided by log2 of the files. An unknown `fix` takes `fix_mean` from `model.json`.

`probability` is [n]. Training saw as many clean changes as defective ones, so it ranks changes
and is not calibrated: {rate:.0%} of the data is defective, and the mean output is {mean:.0%}.

## Data

Change metrics and SZZ labels in the format of Kamei et al., "A large-scale empirical study of
just-in-time quality assurance" (2013). `model.json` has each file's SHA-256.

| Project | Changes | Defective |
|---|--:|--:|
{projects}

## Validation

{protocol}.
Each fold trains a network of its own. The saved one is trained on all the data, on the label.

{figures}

## Limits

The network sees neither the code nor the size of a change. Ranking by probability per line earns
nearly all of its recall and Popt from the lines, so read them beside "smallest first", and its AUC
beside "most added". See docs/methods/papers.md in jitguard's repository.
"""


def save_model(
    projects: Sequence[DataSet],
    validation: Validation,
    folder: Path,
    root: Path | None,
    track: Track,
) -> float:
    """Train, export, check and write. Returns how far the export is from the network."""
    seed = validation.seed
    data, random = pool(projects), np.random.default_rng(seed)
    (network,) = fit([prepare(data, random)], random, track=track, job="Training on all the data")

    metrics = network.scaling.filled(data.metrics)
    probabilities = network.predict(metrics)
    facts = {
        "kind": "kamei",
        "inputs": list(INPUTS),
        "fix_mean": round(network.scaling.fix_mean, 6),
        "seed": seed,
        "torch": torch.__version__,
        "data": validation.projects,
        "reference": export.reference_scores(probabilities).round(6).tolist(),
    }
    graph = export.to_onnx(network, facts)
    gap = export.check_export(network, graph, [{"metrics": metrics}, {"metrics": metrics[:1]}])

    title, rows = sections(validation)[-1]  # the mean, or the only project
    card = _CARD.format(
        weights=sum(weights.numel() for weights in network.parameters()),
        seed=seed,
        inputs=", ".join(f"`{name}`" for name in INPUTS),
        rate=data.bugs.mean(),
        mean=probabilities.mean(),
        projects="\n".join(f"| {p.name} | {len(p.bugs):,} | {p.bugs.sum():,} |" for p in projects),
        protocol=describe_protocol(validation),
        figures=table([title, *HEADINGS[1:]], rows),
    )
    write_model(folder, graph, facts, card, root)
    return gap
