"""From a PyTorch network to a checked ONNX graph, and back to its weights."""

from collections.abc import Iterable, Mapping

import numpy as np
import torch

from jitguard.assess import reference
from jitguard.errors import JitguardError
from jitguard.model.architectures import Facts, build_graph
from jitguard.model.graph import CONSTANT
from jitguard.model.onnx_file import read_weights
from jitguard.model.session import Network

Inputs = Mapping[str, np.ndarray]  # by name, in the order of the network's arguments


def to_onnx(network: torch.nn.Module, facts: Facts) -> bytes:
    """The graph that `facts` describe, with the weights of `network`."""
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    return build_graph(facts, weights)


def weights_of(graph: bytes) -> dict[str, torch.Tensor]:
    """A graph keeps each weight under its name, so no second copy is shipped for retraining."""
    stored = read_weights(graph)
    return {name: torch.tensor(stored[name]) for name in stored if not name.startswith(CONSTANT)}


def check_export(
    network: torch.nn.Module, graph: bytes, samples: Iterable[Inputs], tolerance: float = 1e-4
) -> float:
    """The largest difference between the network and its graph, run as the hook runs it."""
    exported = Network(graph, "just exported")
    gaps = []
    for sample in samples:
        with torch.no_grad():
            expected = network.eval()(*_tensors(sample))
        wanted = [expected] if isinstance(expected, torch.Tensor) else expected
        for tensor, array in zip(wanted, exported.run(**sample).values(), strict=True):
            same_shape = tensor.shape == array.shape
            gaps.append(np.abs(tensor.numpy() - array).max(initial=0) if same_shape else np.inf)
    gap = float(np.max(gaps))
    if not gap <= tolerance:
        raise JitguardError(f"the ONNX export differs from the trained network by {gap:.2g}")
    return gap


def reference_scores(probabilities: np.ndarray) -> np.ndarray:
    """What a change is ranked among where its own history is short."""
    shares = (np.arange(reference.SIZE) + 0.5) / reference.SIZE
    return np.asarray(np.quantile(probabilities, shares))


def _tensors(inputs: Inputs) -> tuple[torch.Tensor, ...]:
    return tuple(
        torch.tensor(array, dtype=torch.float32 if array.dtype.kind == "f" else None)
        for array in inputs.values()
    )
