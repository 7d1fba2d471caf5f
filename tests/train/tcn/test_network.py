import numpy as np
import pytest
import torch

from jitguard.classes.inputs import INPUTS
from jitguard.classes.metrics import NAMES
from jitguard.model.folder import load_model
from jitguard.model.session import Network
from jitguard_train.tcn import fitting, paper
from jitguard_train.tcn.dataset import Revisions
from jitguard_train.tcn.fitting import OPTIMIZERS, ClassRecipe, calibrate, fit, log_odds
from jitguard_train.tcn.forward import baselines, compare, split_by_time
from jitguard_train.tcn.network import ACTIVATIONS
from jitguard_train.tcn.saving import export, load_bundled
from jitguard_train.tcn.search import search

WMC = INPUTS.index("WMC")


def invented(count=400, steps=4, seed=0):
    """A revision is defective if the one before it was complex: only its history tells."""
    random = np.random.default_rng(seed)
    history = np.ones((count, steps, len(INPUTS)), np.float32)
    history[:, :, WMC] = random.integers(0, 40, (count, steps))
    defective, time = history[:, -2, WMC] > 28, np.arange(count)
    fixed_at = np.where(defective, time + 50, np.inf)
    present = np.ones((count, steps), np.float32)
    return Revisions(history, present, time, time % 7, fixed_at, defective, time // 8, time)


def noise(steps, classes=3):
    return torch.rand(classes, steps, len(INPUTS)), torch.ones(classes, steps)


@pytest.mark.parametrize("layers", [6, 9])
def test_no_step_sees_a_later_one(layers):
    torch.manual_seed(0)
    network = ClassRecipe(layers=layers).build().network.eval()
    history, present = noise(40)
    changed = history.clone()
    changed[:, 25] += 1
    before, after = (network.activations(one, present) for one in (history, changed))
    assert torch.equal(before[:, :, :25], after[:, :, :25])
    assert (before[:, -1, 25:] != after[:, -1, 25:]).any(2).all()


def test_padding_changes_nothing():
    torch.manual_seed(0)
    model = ClassRecipe().build().eval()
    history, present = noise(16)
    present[:, :11] = 0
    assert torch.allclose(model(history, present), model(history[:, 11:], present[:, 11:]))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_export_agrees_with_pytorch_on_short_and_long_histories(activation):
    revisions = invented(100)
    recipe = ClassRecipe(activation=activation, epochs=1)
    model = fit(recipe, revisions, revisions.inducing)
    graph = Network(export(model, recipe, revisions), "test")
    for steps in (1, 2, 16, 100):
        history, present = noise(steps, classes=steps % 3 + 1)
        exported = graph.run(history=40 * history.numpy(), present=present.numpy())["probability"]
        assert exported == pytest.approx(model(40 * history, present).detach().numpy(), abs=1e-5)


def test_the_bundled_graph_loads_back_into_pytorch():
    history, present = noise(16)
    expected = load_model("tcn").network.run(history=history.numpy(), present=present.numpy())
    loaded = load_bundled()[0](history, present).detach().numpy()
    assert loaded == pytest.approx(expected["probability"], abs=1e-5)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_it_learns_what_the_last_revision_cannot_tell(optimizer):
    known, later = invented(), invented(seed=1)
    rate = 0.05 if optimizer == "sgd" else 0.01
    recipe = ClassRecipe(
        len(NAMES), optimizer=optimizer, rate=rate, batch=64, epochs=10, sparsity=0
    )
    model = fit(recipe, known, known.inducing)
    results = compare({"tcn": lambda rows: log_odds(model, rows)} | baselines(known), known, later)
    assert results["tcn"]["auc"] > 0.9
    assert results["logistic, all inputs"]["auc"] < 0.6


def test_a_seed_repeats_and_calibration_meets_the_rate():
    revisions = invented(100)
    first, second = (fit(ClassRecipe(oversample=True), revisions, revisions.inducing) for _ in "12")
    assert np.array_equal(log_odds(first, revisions), log_odds(second, revisions))
    calibrate(first, revisions)
    mean = torch.tensor(log_odds(first, revisions)).sigmoid().mean()
    assert mean == pytest.approx(revisions.inducing.mean(), abs=1e-3)


def test_the_search_keeps_to_the_papers_ranges_and_returns_the_best():
    tried = []

    def quality(recipe):
        tried.append(recipe)
        return recipe.rate

    assert search(ClassRecipe(), quality, trials=20).rate == max(recipe.rate for recipe in tried)
    assert tried[0] == ClassRecipe()
    assert {6} < {recipe.layers for recipe in tried} <= {6, 7, 8, 9}
    assert {recipe.batch for recipe in tried} == {64, 128, 256}


def test_the_past_does_not_know_of_later_fixes():
    revisions = invented()
    past, later = split_by_time(revisions, 0.5)
    assert past.time.max() < later.time.min() == 200
    assert np.array_equal(past.inducing, revisions.inducing[:200] & (past.time < 150))


def test_the_papers_protocol_oversamples_and_tests_without_a_leak(monkeypatch):
    runs, balances = [], []
    verdicts, descend = paper.fit_and_judge, fitting.descend
    monkeypatch.setattr(paper, "fit_and_judge", lambda *a: runs.append(a[1:3]) or verdicts(*a))
    monkeypatch.setattr(
        fitting, "descend", lambda *a, **k: balances.append(a[2].labels.mean()) or descend(*a, **k)
    )
    result = paper.reproduce(invented(200), trials=1)
    *honest, leaky = runs
    unseen = set(honest[-1][1].family)
    assert len(honest) == 1 + paper.FOLDS + 1
    for training, held_out in honest:
        assert not set(training.family) & {*held_out.family, *unseen}
        assert set(held_out.family) == unseen or not set(held_out.family) & unseen
    assert set(leaky[0].family) & set(leaky[1].family)
    assert set(map(float, balances)) == {0.5}
    assert 0 <= result.results["unseen classes"]["f1"] <= 1
