"""Reads the outline of an ONNX graph, without the slow import of `onnx`.

Only the fields of onnx.proto that are listed here may occur. That leaves out subgraphs, functions,
sparse tensors and sequences, wherever they stand.
"""

import math
import struct
from typing import NamedTuple

from jitguard.model.protobuf import Message, Reader, WireError

Shape = tuple[int, ...]
DeclaredShape = tuple[int | None, ...]  # None is an axis of any length

MOST_INTEGERS = 256  # in a tensor that is stored, or computed from shapes
FLOAT, INT64, BOOL = 1, 7, 9
BYTES = {FLOAT: 4, INT64: 8, BOOL: 1}
_OPSETS = range(13, 22)
_MOST_AXES = 8
_MOST_NODES = 2000
_LONGEST_AXIS_NAME = 200  # each operator would copy it

# The fields of each message, with their names and numbers in onnx.proto.
_MODEL = {
    "ir_version": 1,
    "producer_name": 2,
    "producer_version": 3,
    "domain": 4,
    "model_version": 5,
    "doc_string": 6,
    "graph": 7,
    "opset_import": 8,
    "metadata_props": 14,
}
_OPSET = {"domain": 1, "version": 2}
_GRAPH = {
    "node": 1,
    "name": 2,
    "initializer": 5,
    "doc_string": 10,
    "input": 11,
    "output": 12,
    "value_info": 13,
}
_NODE = {
    "input": 1,
    "output": 2,
    "name": 3,
    "op_type": 4,
    "attribute": 5,
    "doc_string": 6,
    "domain": 7,
}
_ATTRIBUTE = {"name": 1, "f": 2, "i": 3, "s": 4, "t": 5, "ints": 8, "type": 20}
_TENSOR = {
    "dims": 1,
    "data_type": 2,
    "float_data": 4,
    "int32_data": 5,
    "int64_data": 7,
    "name": 8,
    "raw_data": 9,
    "external_data": 13,
    "data_location": 14,
}
_VALUE = {"name": 1, "type": 2, "doc_string": 3}
_TYPE = {"tensor_type": 1}
_TENSOR_TYPE = {"elem_type": 1, "shape": 2}
_SHAPE = {"dim": 1}
_AXIS = {"dim_value": 1, "dim_param": 2}


class Tensor(NamedTuple):
    shape: Shape
    type: int
    integers: tuple[int, ...] | None = None  # its content, where a shape may depend on it


class Node(NamedTuple):
    operator: str
    inputs: list[bytes]  # an empty name leaves out an optional input
    outputs: list[bytes]
    attributes: dict[bytes, tuple[int, ...]]  # those that are integers
    value: Tensor | None  # the attribute that is a tensor


class Declared(NamedTuple):
    name: bytes
    type: int
    shape: DeclaredShape | None


class Graph(NamedTuple):
    inputs: list[Declared]
    outputs: list[Declared]
    others: list[Declared]
    stored: dict[bytes, Tensor]  # weights and constants
    nodes: list[Node]


def read_graph(data: bytes) -> Graph:
    """Raises ValueError, with the cause, for anything but a plain graph."""
    model = Message(data, _MODEL, Reader())
    opsets = [
        (opset.string("domain"), opset.number("version"))
        for opset in model.messages("opset_import", _OPSET)
    ]
    if opsets not in ([(b"", version)] for version in _OPSETS):
        raise ValueError(f"it must use ONNX's own operators, of opset {_OPSETS[0]}-{_OPSETS[-1]}")
    graph = model.message("graph", _GRAPH)
    if len(graph.strings("node")) > _MOST_NODES:
        raise ValueError(f"it has more than {_MOST_NODES:,} operators")
    inputs, outputs, others = (
        [_declared(value) for value in graph.messages(field, _VALUE)]
        for field in ("input", "output", "value_info")
    )
    weights = graph.messages("initializer", _TENSOR)
    stored = [(tensor.string("name"), _tensor(tensor)) for tensor in weights]
    nodes = []
    for node in map(_node, graph.messages("node", _NODE)):
        if node.operator == "Constant" and node.value and len(node.outputs) == 1:
            stored.append((node.outputs[0], node.value))
        else:
            nodes.append(node)
    names = [value.name for value in inputs] + [name for name, _ in stored]
    names += [name for node in nodes for name in node.outputs]
    if len(set(names)) != len(names) or not all(names):
        raise ValueError("each of its values must have a name of its own")
    return Graph(inputs, outputs, others, dict(stored), nodes)


def _node(node: Message) -> Node:
    if node.string("domain"):
        raise ValueError("it must use ONNX's own operators")
    attributes, value = {}, None
    for attribute in node.messages("attribute", _ATTRIBUTE):
        name = attribute.string("name")
        if name in attributes or sum(map(attribute.has, ("f", "i", "s", "t", "ints"))) > 1:
            raise WireError
        is_single = attribute.has("i")
        attributes[name] = (attribute.number("i"),) if is_single else attribute.numbers("ints")
        if attribute.has("t"):
            value = _tensor(attribute.message("t", _TENSOR))
    if value and list(attributes) != [b"value"]:
        raise WireError
    operator = node.string("op_type").decode(errors="replace")
    return Node(operator, node.strings("input"), node.strings("output"), attributes, value)


def _tensor(tensor: Message) -> Tensor:
    if tensor.has("external_data") or tensor.number("data_location"):
        raise ValueError("it takes weights from another file")
    shape, kind = checked_shape(tensor.numbers("dims")), _checked_type(tensor.number("data_type"))
    size = math.prod(shape)
    raw = tensor.string("raw_data") + tensor.string("float_data")
    listed = tensor.numbers("int64_data") + tensor.numbers("int32_data")
    sources = sum(map(tensor.has, ("raw_data", "float_data", "int64_data", "int32_data")))
    if sources > 1 or len(raw) + len(listed) * BYTES[kind] != size * BYTES[kind]:
        raise ValueError("a weight's size does not fit its shape")
    if kind != INT64:
        return Tensor(shape, kind)
    if tensor.has("float_data") or tensor.has("int32_data") or size > MOST_INTEGERS:
        raise ValueError("it stores too many integers")
    return Tensor(shape, kind, listed or struct.unpack(f"<{size}q", raw))


def _declared(value: Message) -> Declared:
    tensor = value.message("type", _TYPE).message("tensor_type", _TENSOR_TYPE)
    name, kind = value.string("name"), _checked_type(tensor.number("elem_type"))
    if not tensor.has("shape"):
        return Declared(name, kind, None)
    axes = tensor.message("shape", _SHAPE).messages("dim", _AXIS)
    if any(len(axis.string("dim_param")) > _LONGEST_AXIS_NAME for axis in axes):
        raise ValueError("the name of an axis is too long")
    shape = tuple(axis.number("dim_value") if axis.has("dim_value") else None for axis in axes)
    checked_shape(tuple(length or 0 for length in shape))
    return Declared(name, kind, shape)


def checked_shape(shape: Shape) -> Shape:
    if len(shape) > _MOST_AXES or min(shape, default=0) < 0:
        raise ValueError("a tensor has an impossible shape")
    return shape


def _checked_type(kind: int) -> int:
    if kind not in BYTES:
        raise ValueError("it may hold only float32, int64 and bool")
    return kind
