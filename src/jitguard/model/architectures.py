"""The graph of each kind of model. A model's folder gives it only weights and a few small sizes.

So a model that comes with a clone can read no file, and costs little more than a bundled one.
Training has the same networks in PyTorch, and checks each export against them. Stored models rely
on every number here, so a network that changes needs a new kind.
"""

import reprlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from jitguard.features.hunks import BAGS
from jitguard.features.words import BUCKETS
from jitguard.model.bounds import bounds_of
from jitguard.model.graph import Graph, Value, concat
from jitguard.model.onnx_file import INT64, read_weights

Facts = Mapping[str, Any]  # those of model.json
_Choice = TypeVar("_Choice")

# The head has an output for each kind of label, and a change's score is this blend of them.
BLEND = {"szz": 0.2, "named": 0.4, "tracker": 0.4}
WORD_WIDTH = 8
HUNK_WIDTHS = 64, 32
HEAD_WIDTH = 32
CLIP = 5.0  # standard deviations
LOGIT_RANGE = -15.0, 8.0
_CHANGE_INPUTS = 31  # the last ones, which are the same for all hunks of a change

KAMEI_WIDTHS = 20, 10, 1

# With the limits on a change, these bound the memory and the time of a run.
_MEMBERS = range(1, 17)
_LAYERS = range(1, 10)
_FILTERS = range(1, 65)

_ACTIVATIONS: dict[str, Callable[[Value], Value]] = {
    "relu": lambda x: x.then("Relu"),
    "mish": lambda x: x * x.then("Softplus").then("Tanh"),
    "swish": lambda x: x * x.then("Sigmoid"),
}


def build_graph(facts: Facts, weights: Mapping[str, np.ndarray]) -> bytes:
    """An ONNX file. Raises ValueError, with the cause, where the facts and weights do not fit."""
    kinds = {"hunks": _hunks, "kamei": _kamei, "classes": _classes}
    graph = Graph(weights)
    kinds[_choice(facts, "kind", list(kinds))](graph, facts)
    return graph.as_file()


def rebuild_graph(facts: Facts, stored: bytes) -> bytes:
    return build_graph(facts, read_weights(stored))


def _choice(facts: object, name: str, allowed: Sequence[_Choice]) -> _Choice:
    given = facts.get(name) if isinstance(facts, Mapping) else None
    if given not in allowed:
        raise ValueError(f"this jitguard has no network whose `{name}` is {reprlib.repr(given)}")
    return allowed[allowed.index(given)]


def _kamei(graph: Graph, facts: Facts) -> None:
    width = len(facts["inputs"])
    metrics = graph.input("metrics", "changes", width)
    low, span = graph.weight("scaling.low", width), graph.weight("scaling.span", width)
    scaled = (metrics.then("Relu").log1p() - low) / span
    is_fix = np.array([name == "fix" for name in facts["inputs"]])
    hidden = graph.apply("Where", is_fix, metrics, scaled)
    for depth, activation in enumerate(("Tanh", "Relu", "Sigmoid")):
        weight = graph.weight(f"weights.{2 * depth}", width, KAMEI_WIDTHS[depth])
        width = KAMEI_WIDTHS[depth]
        bias = graph.weight(f"weights.{2 * depth + 1}", 1, width)
        hidden = (hidden @ weight + bias).then(activation)
    graph.output("probability", hidden.then("Squeeze", [1]), ["changes"])


def _hunks(graph: Graph, facts: Facts) -> None:
    members, width = _choice(facts, "members", _MEMBERS), len(facts["inputs"])

    def layer(name: str, value: Value, inputs: int, outputs: int) -> Value:
        weight = graph.weight(f"{name}.weight", members, inputs, outputs)
        return value @ weight + graph.weight(f"{name}.bias", members, 1, outputs)

    rows = graph.input("rows", "hunks", width)
    mean, spread = graph.weight("mean", width), graph.weight("spread", width)
    columns, sums, slack = bounds_of(facts["inputs"])
    bounded = rows.then("Min", rows.then("Gather", columns, axis=1) @ sums + slack)
    scaled = ((bounded.log1p() - mean) / spread).then("Clip", -CLIP, CLIP)

    wide, narrow = HUNK_WIDTHS
    hidden = concat([scaled, _bag_meanings(graph, rows)], 1)
    hidden = layer("body.0", hidden, width + len(BAGS) * WORD_WIDTH, wide).then("Tanh")
    hidden = layer("body.2", hidden, wide, narrow).then("Relu")
    logits = layer("risk", hidden, narrow, 1).then("Clip", *LOGIT_RANGE)
    risks = logits.then("Exp")

    summed = concat([risks, risks * hidden], 2).sum(1, keepdims=True)
    risk = summed.slice(2, end=1)
    log_risk = risk.then("Log")
    totals = scaled.slice(0, end=1).slice(1, -_CHANGE_INPUTS).then("Expand", [members, 1, 1])
    evidence = concat([log_risk / 2.0 + 1.0, summed.slice(2, 1) / risk, totals], 2)
    head = layer("head.0", evidence, 1 + narrow + _CHANGE_INPUTS, HEAD_WIDTH).then("Tanh")
    by_label = (log_risk + layer("head.2", head, HEAD_WIDTH, len(BLEND))).mean(0)
    blended = by_label @ np.array([*BLEND.values()])

    calibration = graph.weight("calibration", 3)
    slope, intercept, floor = (calibration.slice(0, place, place + 1) for place in range(3))
    chance = (slope * blended + intercept).then("Sigmoid")
    graph.output("probability", floor + graph.apply("Sub", 1.0, floor) * chance, [1])
    graph.output("risks", logits.mean(0, 2).then("Exp"), ["hunks"])


def _bag_meanings(graph: Graph, rows: Value) -> Value:
    """For each hunk and bag, the sum of its words' vectors over the root of their number plus 1."""
    words = graph.input("words", "words", element=INT64)
    bags = graph.input("bags", "words", element=INT64)
    vectors = graph.weight("words.weight", BUCKETS, WORD_WIDTH).then("Gather", words)
    counted = concat([vectors, vectors.slice(1, end=1) * 0.0 + 1.0], 1)
    shape = (rows.then("Shape", end=1) * [len(BAGS)]).then("Concat", [WORD_WIDTH + 1], axis=0)
    places = bags.then("Unsqueeze", [1]).then("Expand", [1, WORD_WIDTH + 1])
    sums = shape.then("ConstantOfShape").then("ScatterElements", places, counted, reduction="add")
    meanings = sums.slice(1, end=-1) / (sums.slice(1, -1) + 1.0).then("Sqrt")
    return meanings.then("Reshape", [-1, len(BAGS) * WORD_WIDTH])


def _classes(graph: Graph, facts: Facts) -> None:
    recipe, width = facts.get("recipe"), len(facts["inputs"])
    layers, filters = _choice(recipe, "layers", _LAYERS), _choice(recipe, "filters", _FILTERS)
    activate = _ACTIVATIONS[_choice(recipe, "activation", list(_ACTIVATIONS))]

    history = graph.input("history", "classes", "steps", width)
    present = graph.input("present", "classes", "steps")
    if _choice(recipe, "logarithm", [False, True]):
        history = history.log1p()
    scaled = (history - graph.weight("low", width)) / graph.weight("span", width)
    mask = present.then("Unsqueeze", [2])
    shape = present.then("Shape").then("Concat", [filters], axis=0)

    def layer(depth: int, steps: Value, inputs: int) -> Value:
        convolved = _causal_convolution(graph, depth, steps, inputs, filters)
        return activate(convolved).then("Reshape", shape) * mask

    outputs = [layer(0, scaled.then("Clip", 0.0, 1.0) * mask, width)]
    for depth in range(1, layers):
        outputs.append(outputs[-1] + layer(depth, outputs[-1], filters))
    activations = concat([output.then("Unsqueeze", [1]) for output in outputs], 1)

    within = graph.weight("network.within_layers", layers, 1, filters)
    scores = (activations * within).sum(3, keepdims=True)
    attention = scores.then("Tanh").then("Exp") * mask.then("Unsqueeze", [1])
    by_layer = activate((attention * activations).sum(2) / attention.sum(2))
    across = graph.weight("network.across_layers", filters, 1)
    shares = (by_layer @ across).then("Tanh").then("Softmax", axis=1)
    summary = activate((shares * by_layer).sum(1))

    evidence = concat([summary, outputs[-1].then("Gather", -1, axis=1)], 1)
    log_odds = _linear(graph, "network.output", evidence, 2 * filters, 1).then("Squeeze", [1])
    graph.output("probability", (log_odds + graph.weight("shift")).then("Sigmoid"), ["classes"])


def _causal_convolution(graph: Graph, depth: int, steps: Value, inputs: int, filters: int) -> Value:
    """A normalised row for each step, which sees itself and the one 2 ** depth before."""
    name, dilation = f"network.layers.{depth}", 2**depth
    earlier = concat([steps.slice(1, end=dilation) * 0.0, steps.slice(1, end=-dilation)], 1)
    pairs = concat([earlier, steps], 2).then("Reshape", [-1, 2 * inputs])
    convolved = _linear(graph, f"{name}.convolve", pairs, 2 * inputs, filters)
    parts = ("weight", "bias", "running_mean", "running_var")
    norm = [graph.weight(f"{name}.finish.0.{part}", filters) for part in parts]
    return convolved.then("BatchNormalization", *norm)


def _linear(graph: Graph, name: str, rows: Value, inputs: int, outputs: int) -> Value:
    weight = graph.weight(f"{name}.weight", outputs, inputs)
    return rows.then("Gemm", weight, graph.weight(f"{name}.bias", outputs), transB=True)
