from dataclasses import asdict

import numpy as np
import onnx
import pytest
import torch

from jitguard.errors import JitguardError
from jitguard_train import export
from jitguard_train.tcn.fitting import ClassRecipe

RECIPE = ClassRecipe(inputs=3, layers=2, filters=4, logarithm=False)
FACTS = {"kind": "classes", "inputs": ["a", "b", "c"], "recipe": asdict(RECIPE)}


def sample(classes, steps):
    history = np.random.default_rng(0).random((classes, steps, 3))
    return {"history": history, "present": np.ones((classes, steps))}


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    return RECIPE.build()


@pytest.fixture(scope="module")
def graph(network):
    return export.to_onnx(network, FACTS)


def test_the_graph_is_valid_onnx_of_a_pinned_version(graph):
    model = onnx.load_from_string(graph)
    onnx.checker.check_model(model, full_check=True)
    assert (model.ir_version, model.opset_import[0].version) == (8, 18)


def test_the_check_passes_the_network_at_any_length_and_no_other(network, graph):
    assert export.check_export(network, graph, [sample(1, 1), sample(7, 20)]) < 1e-6
    with pytest.raises(JitguardError, match="differs from the trained network"):
        export.check_export(RECIPE.build(), graph, [sample(7, 20)])


def test_each_weight_comes_back_under_its_name(network, graph):
    weights = {name: each for name, each in network.state_dict().items() if "batches" not in name}
    torch.testing.assert_close(export.weights_of(graph), weights, rtol=0, atol=0)
