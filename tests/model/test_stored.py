"""What an earlier release stored opens whole, and gives the answers that it gave then."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx.parser
import pytest

from jitguard.classes import inputs as classes
from jitguard.classes.history import WINDOW
from jitguard.features import hunks
from jitguard.features.words import packed_buckets
from jitguard.files import Folder
from jitguard.history.fix_rule import says_fix
from jitguard.model.folder import load_model
from jitguard.settings import Settings, load_settings
from tests.classes.java_files import java_class
from tests.scoring import pipeline_of

STORED = Path(__file__).parents[1] / "stored" / "format-1"
KINDS = ["hunks", "kamei", "classes"]
UNKNOWN = 7  # for an input that jitguard has gained since


def cases(kind):
    return json.loads((STORED / f"{kind}.json").read_text())


def table(inputs, names):
    """A row for each hunk or revision, and a column for each of `names`."""
    length = len(next(iter(inputs.values())))
    return np.array([inputs.get(name, [UNKNOWN] * length) for name in names], np.float32).T


def close_to(value):
    return pytest.approx(value, rel=1e-4)


@pytest.mark.parametrize("case", cases("hunks"))
def test_a_hunks_model_gives_its_probability(repo, case):
    repo.write({".jitguard.toml": f"model = '{STORED / 'hunks'}'"})
    rows = table(case["inputs"], hunks.INPUTS)
    words, bag_sizes = np.array(case["words"]), np.array(case["bag_sizes"])
    probability, risks = pipeline_of(repo).predictor([]).run_hunks(rows, words, bag_sizes)
    assert probability == close_to(case["probability"])
    assert risks.tolist() == close_to(case["risks"])


def test_words_keep_the_buckets_that_stored_models_learned():
    words = {b"maxSize": [649, 1130], b"HTTP_client": [3506, 1109], b"42": [4232]}
    assert {word: list(memoryview(packed_buckets(word)).cast("H")) for word in words} == words
    assert hunks.BAGS == ("new words", "gone words", "path")


@pytest.mark.parametrize("case", cases("kamei"))
def test_a_kamei_model_gives_its_probability(case):
    model = load_model(str(STORED / "kamei"))
    row = np.array([[case["inputs"][name] for name in model.inputs]])
    assert model.network.run(metrics=row)["probability"].item() == close_to(case["probability"])


@pytest.mark.parametrize("case", cases("classes"))
def test_a_classes_model_gives_its_probability(case):
    model = load_model(str(STORED / "classes"))
    steps = table(case["inputs"], classes.INPUTS)[:, model.columns_among(classes.INPUTS)]
    padding = (WINDOW - len(steps), 0)
    outputs = model.network.run(
        history=np.pad(steps, (padding, (0, 0)))[None],
        present=np.pad(np.ones(len(steps)), padding)[None],
    )
    assert outputs["probability"].item() == close_to(case["probability"])


@pytest.fixture
def java(repo):
    for size in (1, 2, 9):
        repo.commit({"Pool.java": java_class("Pool", size)})
    return repo


def scored(repo, kind, folder):
    """The probability that the real command gives with this model."""
    if kind == "classes":
        repo.write({".jitguard.toml": f"class-model = '{folder}'"})
        [change] = repo.json("score", "HEAD", "--classes")["changes"]
        return change["classes"][0]["probability"]
    [change] = repo.json("score", "HEAD", "--model", folder)["changes"]
    return change["probability"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_model_scores_through_the_command(java, kind):
    probability = scored(java, kind, STORED / kind)
    assert 0 < probability < 1
    bundled = {"hunks": "default", "kamei": "kamei", "classes": "tcn"}[kind]
    assert probability != scored(java, kind, bundled)


# For each kind, a graph that sums its inputs, each times its weight.
PROBES = {
    "hunks": """
        (float[n, WIDTH] rows, int64[w] words, int64[w] bags)
            => (float[1] probability, float[n] risks) {
            CONSTANTS
            weighted = Mul (rows, weights)
            risks = ReduceSum <keepdims = 0> (weighted, last)
            probability = ReduceSum (risks)
        }""",
    "kamei": """
        (float[n, WIDTH] metrics) => (float[n] probability) {
            CONSTANTS
            weighted = Mul (metrics, weights)
            probability = ReduceSum <keepdims = 0> (weighted, last)
        }""",
    "classes": """
        (float[n, s, WIDTH] history, float[n, s] present) => (float[n] probability) {
            CONSTANTS
            weighted = Mul (history, weights)
            steps = ReduceSum <keepdims = 0> (weighted, last)
            probability = ReduceSum <keepdims = 0> (steps, last)
        }""",
}


def probe(folder, kind, weights):
    constants = f"""
        weights = Constant <value = float[{len(weights)}] {{{", ".join(weights.values())}}}> ()
        last = Constant <value = int64[1] {{-1}}> ()"""
    body = PROBES[kind].replace("WIDTH", str(len(weights))).replace("CONSTANTS", constants)
    graph = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> probe {body}')
    shutil.copytree(STORED / kind, folder)
    facts = json.loads((folder / "model.json").read_text()) | {"inputs": list(weights)}
    (folder / "model.json").write_text(json.dumps(facts))
    (folder / "model.onnx").write_bytes(graph.SerializeToString())
    return folder


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("kind", "weights", "expected"),
    [
        ("hunks", {"nf": "0.1", "exp": "0.01"}, 0.12),  # one file, after two commits
        ("kamei", {"nf": "0.1", "exp": "0.01"}, 0.12),
        ("classes", {"WMC": "0.01", "is_new": "0.5"}, 0.62),  # 1, 2 and 9, and new once
    ],
)
def test_a_model_gets_exactly_the_columns_that_it_names(
    java, tmp_path, kind, weights, expected, order
):
    folder = probe(tmp_path / "probe", kind, dict(order(weights.items())))
    assert scored(java, kind, folder) == close_to(expected)


def test_a_class_model_gets_constructors_counted_as_it_learned_them(repo, tmp_path):
    repo.commit({"Pool.java": java_class("Pool", 2, inner="Pool() { if (a) b(); }")})
    folder = probe(tmp_path / "probe", "classes", {"WMC": "0.1", "methods_added": "0.01"})
    assert scored(repo, "classes", folder) == close_to(0.22)
    assert (
        repo.json("score", "HEAD", "--classes")["changes"][0]["classes"][0]["metrics"]["WMC"] == 4
    )
    facts = json.loads((folder / "model.json").read_text()) | {"languages": ["java"]}
    (folder / "model.json").write_text(json.dumps(facts))
    assert scored(repo, "classes", folder) == close_to(0.43)


def test_stored_settings_mean_what_they_meant(tmp_path):
    shutil.copy(STORED / "settings.toml", tmp_path / ".jitguard.toml")
    settings = load_settings(Folder(tmp_path))
    assert settings == Settings(
        model=".jitguard/model",
        fail_at="high",
        show_at="elevated",
        ignore=("docs/", "*.snap", "!kept.snap"),
        fix_pattern=r"(?i)\bBUG-\d+",
        classes=True,
        class_model=".jitguard/classes",
    )
    paths = ["docs/a.c", "x/a.snap", "kept.snap", "a.c"]
    assert list(filter(settings.ignores, paths)) == ["docs/a.c", "x/a.snap"]
    assert says_fix("See bug-12", settings) and not says_fix("Fix a crash", settings)
