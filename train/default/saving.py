"""Between a hunk network and a model's folder, in both directions."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from jitguard.features.hunks import INPUTS
from jitguard.git.repository import Repository
from jitguard.git.revisions import list_commits
from jitguard.model.folder import Model, Provenance

from ..export import check_export, reference_scores, to_onnx, weights_of
from ..model_folder import write_model
from .examples import Example
from .fitting import batch_of, score
from .network import HunkNetwork


def probabilities(network: HunkNetwork, examples: Sequence[Example]) -> np.ndarray:
    return network.calibrated(torch.from_numpy(score(network, examples).logits)).numpy()


def save(
    network: HunkNetwork,
    examples: Sequence[Example],
    folder: Path,
    facts: Mapping[str, object],
    card: str,
    root: Path | None = None,
) -> None:
    """`examples` give the usual rate and the reference scores, and check the export."""
    scored = [example for example in examples if len(example.rows)]
    samples = [_inputs(example) for example in scored[:: max(1, len(scored) // 50)]]
    reference = reference_scores(probabilities(network, examples))
    floor = float(f"{network.calibration[2]:.4g}")
    facts = {
        "kind": "hunks",
        **facts,
        "members": network.members,
        "usual_rate": round(float(np.mean([example.blamed for example in examples])), 4),
        "rate_without_logic": floor,
        "inputs": INPUTS,
        "reference": [max(floor, float(f"{value:.4g}")) for value in reference],
    }
    graph = to_onnx(network, facts)
    check_export(network, graph, samples, tolerance=1e-3)
    write_model(folder, graph, facts, card, root)


def provenance(name: str, repository: Repository, examples: Sequence[Example]) -> Provenance:
    newest = examples[0]
    root = list_commits(repository, [newest.commit], "--max-parents=0", "--first-parent")[0]
    return Provenance(name, root, newest.commit, newest.time)


def network_of(model: Model) -> HunkNetwork:
    """The network whose export this is, to train further. Inputs that it lacks weigh nothing."""
    network, stored = HunkNetwork(model.fact("members", int)), weights_of(model.graph)
    fresh, known = network.state_dict(), model.columns_among(INPUTS)
    for name in ("mean", "spread"):
        fresh[name][known] = stored.pop(name)
    first_layer = fresh["body.0.weight"].zero_()
    words = range(len(INPUTS), first_layer.shape[1])
    first_layer[:, [*known, *words]] = stored.pop("body.0.weight")
    widened = {name: fresh[name] for name in ("mean", "spread", "body.0.weight")}
    network.load_state_dict(stored | widened)
    return network.eval()


def _inputs(example: Example) -> dict[str, np.ndarray]:
    batch = batch_of([example])
    return {name: getattr(batch, name).numpy() for name in ("rows", "words", "bags")}
