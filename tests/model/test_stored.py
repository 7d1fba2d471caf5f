"""What an earlier release stored opens whole, and gives the answers that it gave then."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from jitguard.classes import inputs as classes
from jitguard.classes.history import WINDOW
from jitguard.features import hunks
from jitguard.features.words import packed_buckets
from jitguard.files import Folder
from jitguard.history.fix_messages import says_fix
from jitguard.model.architectures import build_graph
from jitguard.model.folder import load_model
from jitguard.model.onnx_file import read_weights
from jitguard.settings import Settings, load_settings
from tests.classes.java_files import java_class
from tests.scoring import pipeline_of

STORED = Path(__file__).parents[1] / "stored" / "format-1"
RELEASES = [STORED, STORED.with_name("format-1-opset-18")]
KINDS = ["hunks", "kamei", "classes"]
UNKNOWN = 7  # for an input that jitguard has gained since


def cases(kind):
    return [
        (release / kind, case)
        for release in RELEASES
        for case in json.loads((release / f"{kind}.json").read_text())
    ]


def table(inputs, names):
    """A row for each hunk or revision, and a column for each of `names`."""
    length = len(next(iter(inputs.values())))
    return np.array([inputs.get(name, [UNKNOWN] * length) for name in names], np.float32).T


def close_to(value):
    return pytest.approx(value, rel=1e-4)


@pytest.mark.parametrize(("folder", "case"), cases("hunks"))
def test_a_hunks_model_gives_its_probability(repo, folder, case):
    repo.write({".jitguard.toml": f"model = '{folder}'"})
    rows = table(case["inputs"], hunks.INPUTS)
    words, bag_sizes = np.array(case["words"]), np.array(case["bag_sizes"])
    probability, risks = pipeline_of(repo).predictor([]).run_hunks(rows, words, bag_sizes)
    assert probability == close_to(case["probability"])
    assert risks.tolist() == close_to(case["risks"])


def test_words_keep_the_buckets_that_stored_models_learned():
    words = {b"maxSize": [649, 1130], b"HTTP_client": [3506, 1109], b"42": [4232]}
    assert {word: list(memoryview(packed_buckets(word)).cast("H")) for word in words} == words
    assert hunks.BAGS == ("new words", "gone words", "path")


@pytest.mark.parametrize(("folder", "case"), cases("kamei"))
def test_a_kamei_model_gives_its_probability(folder, case):
    model = load_model(str(folder))
    row = np.array([[case["inputs"][name] for name in model.inputs]])
    assert model.network.run(metrics=row)["probability"].item() == close_to(case["probability"])


@pytest.mark.parametrize(("folder", "case"), cases("classes"))
def test_a_classes_model_gives_its_probability(folder, case):
    model = load_model(str(folder))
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


def stored_weights(kind):
    stored = read_weights((STORED / kind / "model.onnx").read_bytes())
    return {name: array.copy() for name, array in stored.items()}


def variant(folder, kind, weights, **changed):
    facts = json.loads((STORED / kind / "model.json").read_text()) | changed
    folder.mkdir(exist_ok=True)
    (folder / "model.json").write_text(json.dumps(facts))
    (folder / "model.onnx").write_bytes(build_graph(facts, weights))
    return folder


@pytest.mark.parametrize(
    ("kind", "axes"),
    [
        ("hunks", {"mean": 0, "spread": 0, "body.0.weight": 1}),
        ("kamei", {"scaling.low": 0, "scaling.span": 0, "weights.0": 0}),
    ],
)
def test_a_model_gets_its_columns_in_the_order_that_it_names(java, tmp_path, kind, axes):
    def turned(count):
        return [*reversed(range(10)), *range(10, count)]

    inputs, weights = load_model(str(STORED / kind)).inputs, stored_weights(kind)
    inputs = [inputs[column] for column in turned(len(inputs))]
    misnamed = variant(tmp_path / "misnamed", kind, weights, inputs=inputs)
    for name, axis in axes.items():
        weights[name] = weights[name].take(turned(weights[name].shape[axis]), axis)
    reordered = variant(tmp_path / "reordered", kind, weights, inputs=inputs)
    expected = close_to(scored(java, kind, STORED / kind))
    assert scored(java, kind, reordered) == expected
    assert scored(java, kind, misnamed) != expected


def class_probe(folder, shares, **facts):
    """A model whose log odds are the sum of the newest revision's inputs, each times its share."""
    weights = {name: array * 0 for name, array in stored_weights("classes").items()}
    weights["low"], weights["span"] = np.zeros(len(shares)), np.full(len(shares), 100.0)
    first = weights["network.layers.0.convolve.weight"] = np.zeros((4, 2 * len(shares)))
    first[0, len(shares) :] = [100 * share for share in shares.values()]
    for part in ("weight", "running_var"):
        weights[f"network.layers.0.finish.0.{part}"][0] = 1
    weights["network.output.weight"][0, 4] = 1
    recipe = {"layers": 2, "filters": 4, "activation": "relu", "logarithm": False}
    return variant(folder, "classes", weights, inputs=list(shares), recipe=recipe, **facts)


def chance_at(log_odds):
    return pytest.approx(1 / (1 + np.exp(-log_odds)), abs=1e-4)


@pytest.mark.parametrize("order", [list, reversed])
def test_a_class_model_gets_exactly_the_columns_that_it_names(java, tmp_path, order):
    shares = dict(order({"WMC": 0.1, "is_new": 0.5}.items()))
    assert scored(java, "classes", class_probe(tmp_path / "probe", shares)) == chance_at(0.9)


def test_a_class_model_gets_constructors_counted_as_it_learned_them(repo, tmp_path):
    repo.commit({"Pool.java": java_class("Pool", 2, inner="Pool() { if (a) b(); }")})
    folder, shares = tmp_path / "probe", {"WMC": 0.1, "methods_added": 0.01}
    assert scored(repo, "classes", class_probe(folder, shares)) == chance_at(0.22)
    assert (
        repo.json("score", "HEAD", "--classes")["changes"][0]["classes"][0]["metrics"]["WMC"] == 4
    )
    class_probe(folder, shares, languages=["java"])
    assert scored(repo, "classes", folder) == chance_at(0.43)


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
