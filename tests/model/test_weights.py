"""A model's folder gives weights, and its own graph never runs."""

import json
import random
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import jitguard_models
from jitguard.errors import JitguardError
from jitguard.model.architectures import rebuild_graph
from jitguard.model.folder import load_model

BUNDLED = Path(jitguard_models.__file__).parent
METRICS = np.arange(20.0).reshape(2, 10)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "kamei", tmp_path / "mine")


def load_edited(folder, edit):
    model = onnx.load(folder / "model.onnx")
    edit(model.graph)
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    return load_model(str(folder))


@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("default", {"rows": (2000, 131), "words": (100_000,), "bags": (100_000,)}),
        ("default", {"rows": (1, 131), "words": (0,), "bags": (0,)}),
        ("kamei", {"metrics": (1000, 10)}),
        ("tcn", {"history": (512, 16, 53), "present": (512, 16)}),
        ("tcn", {"history": (1, 1, 53), "present": (1, 1)}),
    ],
)
def test_a_copy_of_a_bundled_model_gives_the_same_numbers(name, shapes):
    rng = np.random.default_rng(0)
    inputs = {
        key: rng.integers(1, 50, shape).astype(int if key in ("words", "bags") else float)
        for key, shape in shapes.items()
    }
    expected = load_model(name).network.run(**inputs)
    np.testing.assert_equal(load_model(str(BUNDLED / name)).network.run(**inputs), expected)


def test_the_operators_in_a_folder_never_run(folder):
    def replace_operators(graph):
        graph.ClearField("node")
        graph.node.append(helper.make_node("Unheard", ["metrics"], ["probability"]))

    outputs = load_edited(folder, replace_operators).network.run(metrics=METRICS)
    np.testing.assert_equal(outputs, load_model("kamei").network.run(metrics=METRICS))


def in_another_file():
    tensor = onnx.TensorProto(name="scaling.low", dims=[10], data_type=1, data_location=1)
    tensor.external_data.add(key="location", value="private")
    return tensor


UNFIT = {
    "in another file": in_another_file(),
    "of another name": numpy_helper.from_array(np.ones(10, np.float32), "low"),
    "of another shape": numpy_helper.from_array(np.ones((10, 1), np.float32), "scaling.low"),
    "of another type": numpy_helper.from_array(np.ones(10, np.int32), "scaling.low"),
    "cut short": onnx.TensorProto(name="scaling.low", dims=[10], data_type=1, raw_data=b"1234"),
    "vast": onnx.TensorProto(name="scaling.low", dims=[2**62, -1], data_type=1, raw_data=b"1234"),
}


@pytest.mark.parametrize("tensor", UNFIT.values(), ids=UNFIT)
def test_a_weight_that_does_not_fit_is_named(folder, tensor, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "private").write_bytes(bytes(40))
    with pytest.raises(JitguardError, match=r"lacks the weight scaling.low, as float32 .* \[10\]"):
        load_edited(folder, lambda graph: graph.initializer[0].CopyFrom(tensor))


def test_a_result_must_be_a_number(folder):
    unknown = numpy_helper.from_array(np.full((1, 1), np.nan, np.float32), "weights.5")
    model = load_edited(folder, lambda graph: graph.initializer[-1].CopyFrom(unknown))
    with pytest.raises(JitguardError, match="no finite number"):
        model.network.run(metrics=METRICS)


@pytest.mark.parametrize(
    ("name", "size", "value"),
    [
        ("default", "members", 17),
        ("default", "members", "5"),
        ("tcn", "layers", 10),
        ("tcn", "filters", 65),
        ("tcn", "activation", ["relu"]),
    ],
)
def test_a_network_beyond_the_limits_is_refused(name, size, value):
    facts = json.loads((BUNDLED / name / "model.json").read_text())
    facts.get("recipe", facts)[size] = facts[size] = value
    with pytest.raises(ValueError, match=f"no network whose `{size}` is"):
        rebuild_graph(facts, (BUNDLED / name / "model.onnx").read_bytes())


def test_a_file_of_countless_fields_is_refused(folder):
    (folder / "model.onnx").write_bytes(b"\x08\x08" * (4 << 20))
    with pytest.raises(JitguardError, match="too many parts"):
        load_model(str(folder))


def test_a_mangled_file_is_read_or_refused_with_a_cause():
    rng, refused, model = random.Random(0), 0, load_model("kamei")
    for _ in range(500):
        data = bytearray(model.graph)
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            rebuild_graph(model.facts, bytes(data))
        except ValueError as error:
            assert str(error).startswith("it ")
            refused += 1
    assert 0 < refused < 500
