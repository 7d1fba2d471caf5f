"""A classifier as a model's folder, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from jitguard.classes.history import WINDOW
from jitguard.classes.inputs import INPUTS
from jitguard.classes.model import KIND
from jitguard.model.folder import load_model

from ..export import check_export, to_onnx, weights_of
from ..model_folder import write_model
from .dataset import Revisions
from .fitting import ClassRecipe
from .network import Classifier

_CHECKED = 256


def export(model: Classifier, recipe: ClassRecipe, sample: Revisions) -> bytes:
    """The graph, checked against the network on one revision, a full window and far more."""
    inputs = {"history": sample.history[-_CHECKED:], "present": sample.present[-_CHECKED:]}
    graph = to_onnx(model, {"kind": KIND, "inputs": INPUTS, "recipe": asdict(recipe)})
    short = {name: array[:, -1:] for name, array in inputs.items()}
    long = {name: np.concatenate([array[:4]] * 20, 1) for name, array in inputs.items()}
    check_export(model, graph, [short, inputs, long])
    return graph


def save(
    folder: Path,
    model: Classifier,
    recipe: ClassRecipe,
    trained_on: Revisions,
    languages: Sequence[str],
    facts: Mapping[str, object],
    card: str,
    root: Path | None = None,
) -> None:
    described = {
        "kind": KIND,
        "inputs": list(INPUTS),
        "languages": list(languages),
        "window": WINDOW,
        "weights": model.weights,
        "usual_rate": round(float(trained_on.inducing.mean()), 4),
        "recipe": asdict(recipe),
    }
    graph = export(model, recipe, trained_on)
    write_model(folder, graph, described | dict(facts), card, root)


def load_bundled() -> tuple[Classifier, ClassRecipe]:
    bundled = load_model("tcn")
    recipe = ClassRecipe(**bundled.fact("recipe", dict))
    model = recipe.build()
    counters = {name: value for name, value in model.state_dict().items() if "num_batches" in name}
    model.load_state_dict(weights_of(bundled.graph) | counters)
    return model.eval(), recipe
