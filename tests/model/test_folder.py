import json
import shutil
import sys
from pathlib import Path

import onnxruntime
import pytest

import jitguard_models
from jitguard.errors import JitguardError
from jitguard.features.hunks import INPUTS
from jitguard.model.session import Network
from tests.repos import run

BUNDLED = Path(jitguard_models.__file__).parent


@pytest.fixture
def model(repo):
    repo.commit({"a.c": "int a = 1;\n"})
    return shutil.copytree(BUNDLED / "default", repo.path / "mine")


def edit_facts(**facts):
    def edit(folder):
        path = folder / "model.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | facts))

    return edit


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "model.onnx").write_bytes(b"junk"), "cannot load the model mine"),
        (lambda folder: (folder / "model.onnx").unlink(), "model.onnx does not exist"),
        (lambda folder: (folder / "model.json").write_text("{"), "model.json is not JSON"),
        (shutil.rmtree, "no model 'mine'"),
        (edit_facts(format=2), "has format 2, and this jitguard reads format 1"),
        (edit_facts(inputs=["x", *INPUTS[1:]]), "computes no input 'x'"),
        (edit_facts(inputs=INPUTS[1:]), "lacks the weight mean, as float32 of the shape"),
        (edit_facts(kind="trees"), "no network whose `kind` is 'trees'"),
        (
            lambda folder: shutil.copytree(BUNDLED / "tcn", folder, dirs_exist_ok=True),
            "does not score changes",
        ),
        (edit_facts(reference=["x"]), "no reference scores"),
    ],
)
def test_a_damaged_model_is_one_line(repo, model, damage, cause):
    damage(model)
    result = repo.jitguard("score", "HEAD", "--model", "mine")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("name", "cause"), [("cuda", "onnxruntime-gpu"), ("nope", "unknown provider")]
)
def test_an_unavailable_provider_is_an_error(repo, model, name, cause):
    result = repo.jitguard("score", "HEAD", "--provider", name, "--format", "json")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_a_provider_that_cannot_start_is_reported_by_its_cause_alone(monkeypatch):
    signature = "/src/cuda_call.cc:154 void CudaCall(ERR, const char*) [with ERR = cudaError] "
    cause = "CUDA failure 100: no CUDA-capable device is detected"

    def fail(*_, **__):
        raise RuntimeError(f"{2 * signature}{cause} ; GPU=-1 ; hostname=vm ; \n\n")

    monkeypatch.setattr(onnxruntime, "InferenceSession", fail)
    with pytest.raises(JitguardError, match=f"^cannot load the model mine: {cause}$"):
        Network(b"", "mine")


def test_telemetry_is_off_before_onnxruntime_loads(tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    for package in ("jitguard", "jitguard_train"):
        code = f"import os, sys, {package}; "
        code += "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
        assert run([sys.executable, "-c", code], tmp_path).stdout == "1 False\n"
