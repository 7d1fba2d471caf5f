"""Works out from shapes alone what a graph would cost, so that a costly one never starts.

Once started, onnxruntime cannot be stopped inside an operator, nor held to a limit on memory.
"""

import math
from collections.abc import Mapping

from jitguard.model.graph import (
    BYTES,
    INT64,
    MOST_INTEGERS,
    Declared,
    Graph,
    Node,
    Shape,
    Tensor,
    checked_shape,
    read_graph,
)
from jitguard.model.operators import ABSENT, PRODUCTS, RULES, result_of

MOST_BYTES = 512 << 20
MOST_STEPS = 10**9  # multiplications; reading or writing a number counts as several
_STEPS_FOR_A_NUMBER = 4
_TRIAL_LENGTH = 2  # of each free axis
# What onnxruntime takes beside the results:
_SCRATCH_BYTES = 16  # for each number of the largest tensor, as tables of indices
_PACKED_BYTES = 64  # for each number on the right of a product, which it pads
_MATRIX_BYTES = 128  # for each matrix in a stack


class Limits:
    """Refuses a graph, or one run of it, with a ValueError that names the cause."""

    def __init__(self, data: bytes) -> None:
        self._graph = graph = read_graph(data)
        for node in graph.nodes:
            if node.operator not in RULES:
                raise ValueError(f"the operator {node.operator[:40]!r} is not allowed")
        # Loading works out shapes too. It is safe if they are small, and declared truly.
        values = dry_run(graph, {value.name: _trial_shape(value) for value in graph.inputs})
        if any(t.type == INT64 and _size(t.shape) > MOST_INTEGERS for t in values.values()):
            raise ValueError("it computes too many integers")
        if not all(_is_true(value, values) for value in graph.outputs + graph.others):
            raise ValueError("a value does not have the shape that it declares")
        self._last_allowed: Mapping[str, Shape] | None = None

    def check_run(self, shapes: Mapping[str, Shape]) -> None:
        if shapes != self._last_allowed:
            dry_run(self._graph, {name.encode(): shape for name, shape in shapes.items()})
            self._last_allowed = shapes


def dry_run(graph: Graph, shapes: Mapping[bytes, Shape]) -> dict[bytes, Tensor]:
    """Every value. No result counts as freed, since the order of the work is onnxruntime's."""
    if shapes.keys() != {value.name for value in graph.inputs}:
        raise ValueError("it takes other inputs than this jitguard computes")
    values = {value.name: Tensor(shapes[value.name], value.type) for value in graph.inputs}
    values |= {b"": ABSENT, **graph.stored}
    memory = steps = largest = 0
    for node in graph.nodes:
        try:
            inputs = [values[name] for name in node.inputs]
            result = result_of(node, inputs)
        except (ValueError, LookupError, ZeroDivisionError) as error:
            raise ValueError(f"it uses {node.operator} in a way that is not allowed") from error
        checked_shape(result.shape)
        if len(result.integers or ()) > MOST_INTEGERS:
            raise ValueError("it computes too many integers")
        written = _size(result.shape) * len(node.outputs)
        read = [_size(tensor.shape) for tensor in inputs]
        largest = max(largest, written, *read)
        memory += written * BYTES[result.type]
        steps += (written + sum(read)) * _STEPS_FOR_A_NUMBER
        if node.operator in PRODUCTS:
            memory += _memory_of_product(node, inputs[1].shape, result.shape)
            steps += written * _size(inputs[0].shape[-1:])
        _require_room(memory + largest * _SCRATCH_BYTES, steps)
        for name in node.outputs:
            values[name] = result
    for output in graph.outputs:  # each is copied once more
        if output.name not in values:
            raise ValueError("it does not compute one of its outputs")
        memory += _size(values[output.name].shape) * BYTES[output.type]
    _require_room(memory, steps)
    return values


def _memory_of_product(node: Node, right: Shape, result: Shape) -> int:
    is_stack = node.operator == "MatMul" and len(right) > 2
    return _size(right) * _PACKED_BYTES + (_size(result[:-1]) * _MATRIX_BYTES if is_stack else 0)


def _require_room(memory: int, steps: int) -> None:
    if memory > MOST_BYTES:
        raise ValueError(f"one run would take more than {MOST_BYTES >> 20} MiB")
    if steps > MOST_STEPS:
        raise ValueError(f"one run would take more than {MOST_STEPS:,} steps")


def _size(shape: Shape) -> int:
    """An empty axis counts as one, since a loop over the others may still run."""
    return math.prod(shape) or math.prod(length or 1 for length in shape)


def _trial_shape(value: Declared) -> Shape:
    if value.shape is None:
        raise ValueError("an input has no shape")
    return tuple(_TRIAL_LENGTH if length is None else length for length in value.shape)


def _is_true(value: Declared, values: Mapping[bytes, Tensor]) -> bool:
    if value.name not in values:
        return False
    if value.shape is None:
        return True
    shape = values[value.name].shape
    return len(value.shape) == len(shape) and all(
        declared in (None, length) for declared, length in zip(value.shape, shape, strict=True)
    )
