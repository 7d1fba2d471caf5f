"""Reads the weights of an ONNX file, and writes a new one. The numbers are those of onnx.proto."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from jitguard.model.protobuf import Message, write_message

Axes = Sequence[int | str]  # a length, or the name of an axis of any length

FLOAT, INT64, BOOL = 1, 7, 9
_TYPES = {"f": (FLOAT, "<f4"), "i": (INT64, "<i8"), "b": (BOOL, "?")}  # by numpy's kind
_IR_VERSION, _OPSET = 8, 18
_INTEGER_ATTRIBUTE, _TEXT_ATTRIBUTE = 2, 3

_MODEL_IR_VERSION, _MODEL_GRAPH, _MODEL_OPSET = 1, 7, 8
_OPSET_VERSION = 2
_GRAPH_NODE, _GRAPH_NAME, _GRAPH_TENSOR, _GRAPH_INPUT, _GRAPH_OUTPUT = 1, 2, 5, 11, 12
_NODE_INPUT, _NODE_OUTPUT, _NODE_OPERATOR, _NODE_ATTRIBUTE = 1, 2, 4, 5
_ATTRIBUTE_NAME, _ATTRIBUTE_INTEGER, _ATTRIBUTE_TEXT, _ATTRIBUTE_TYPE = 1, 3, 4, 20
_TENSOR_LENGTH, _TENSOR_TYPE, _TENSOR_NAME, _TENSOR_DATA = 1, 2, 8, 9
_VALUE_NAME, _VALUE_TYPE = 1, 2
_TYPE_TENSOR = 1
_TENSOR_TYPE_ELEMENT, _TENSOR_TYPE_SHAPE = 1, 2
_SHAPE_AXIS = 1
_AXIS_LENGTH, _AXIS_NAME = 1, 2


def read_weights(data: bytes) -> dict[str, np.ndarray]:
    """Each float32 tensor whose numbers stand in the file itself. Nothing else is looked at."""
    graph = Message(Message(data).content(_MODEL_GRAPH))
    weights = {}
    for stored in map(Message, graph.contents[_GRAPH_TENSOR]):
        name = stored.content(_TENSOR_NAME).decode(errors="replace")
        if stored.integers[_TENSOR_TYPE] == [FLOAT]:
            with contextlib.suppress(ValueError):  # its numbers do not fill its shape
                numbers = np.frombuffer(stored.content(_TENSOR_DATA), "<f4")
                weights[name] = numbers.reshape(stored.integers[_TENSOR_LENGTH])
    return weights


def write_file(
    nodes: Iterable[bytes],
    tensors: Mapping[str, np.ndarray],
    inputs: Iterable[bytes],
    outputs: Iterable[bytes],
) -> bytes:
    graph = write_message(
        [
            *((_GRAPH_NODE, each) for each in nodes),
            (_GRAPH_NAME, "jitguard"),
            *((_GRAPH_TENSOR, _tensor(name, array)) for name, array in tensors.items()),
            *((_GRAPH_INPUT, each) for each in inputs),
            *((_GRAPH_OUTPUT, each) for each in outputs),
        ]
    )
    opset = write_message([(_OPSET_VERSION, _OPSET)])
    return write_message(
        [(_MODEL_IR_VERSION, _IR_VERSION), (_MODEL_GRAPH, graph), (_MODEL_OPSET, opset)]
    )


def node(
    operator: str, inputs: Iterable[str], output: str, attributes: Mapping[str, int | str]
) -> bytes:
    return write_message(
        [
            *((_NODE_INPUT, name) for name in inputs),
            (_NODE_OUTPUT, output),
            (_NODE_OPERATOR, operator),
            *((_NODE_ATTRIBUTE, _attribute(name, value)) for name, value in attributes.items()),
        ]
    )


def declaration(name: str, element: int, axes: Axes) -> bytes:
    """Of an input or an output."""
    shape = write_message(
        (_SHAPE_AXIS, write_message([(_AXIS_NAME if isinstance(a, str) else _AXIS_LENGTH, a)]))
        for a in axes
    )
    tensor = write_message([(_TENSOR_TYPE_ELEMENT, element), (_TENSOR_TYPE_SHAPE, shape)])
    value_type = write_message([(_TYPE_TENSOR, tensor)])
    return write_message([(_VALUE_NAME, name), (_VALUE_TYPE, value_type)])


def _attribute(name: str, value: int | str) -> bytes:
    if isinstance(value, str):
        field, kind = _ATTRIBUTE_TEXT, _TEXT_ATTRIBUTE
    else:
        field, kind = _ATTRIBUTE_INTEGER, _INTEGER_ATTRIBUTE
    return write_message([(_ATTRIBUTE_NAME, name), (field, value), (_ATTRIBUTE_TYPE, kind)])


def _tensor(name: str, array: np.ndarray) -> bytes:
    element, layout = _TYPES[array.dtype.kind]
    return write_message(
        [
            *((_TENSOR_LENGTH, length) for length in array.shape),
            (_TENSOR_TYPE, element),
            (_TENSOR_NAME, name),
            (_TENSOR_DATA, array.astype(layout).tobytes()),
        ]
    )
