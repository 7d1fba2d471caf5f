"""Builds an ONNX graph around given weights, from arithmetic that reads like NumPy's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from jitguard.model import onnx_file
from jitguard.model.onnx_file import FLOAT, Axes

Operand: TypeAlias = "Value | float | list[int] | np.ndarray"
CONSTANT = "constant:"  # begins the name of each stored tensor that is no weight
_END = 2**63 - 1  # of an axis


class Graph:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._weights = weights
        self._tensors: dict[str, np.ndarray] = {}
        self._nodes: list[bytes] = []
        self._inputs: list[bytes] = []
        self._outputs: list[bytes] = []

    def input(self, name: str, *axes: int | str, element: int = FLOAT) -> "Value":
        self._inputs.append(onnx_file.declaration(name, element, axes))
        return Value(self, name)

    def weight(self, name: str, *shape: int) -> "Value":
        """The only way for a model's file into the graph."""
        if name not in self._weights or self._weights[name].shape != shape:
            raise ValueError(f"it lacks the weight {name}, as float32 of the shape {list(shape)}")
        self._tensors[name] = self._weights[name]
        return Value(self, name)

    def apply(self, operator: str, *operands: Operand, **attributes: int | str) -> "Value":
        inputs, output = map(self._name_of, operands), f"value:{len(self._nodes)}"
        self._nodes.append(onnx_file.node(operator, inputs, output, attributes))
        return Value(self, output)

    def output(self, name: str, value: "Value", axes: Axes) -> None:
        self._nodes.append(onnx_file.node("Identity", [value.name], name, {}))
        self._outputs.append(onnx_file.declaration(name, FLOAT, axes))

    def as_file(self) -> bytes:
        return onnx_file.write_file(self._nodes, self._tensors, self._inputs, self._outputs)

    def _name_of(self, operand: Operand) -> str:
        if isinstance(operand, Value):
            return operand.name
        # A small constant is named by its content, so that it is stored once.
        name = f"{CONSTANT}{len(self._tensors) if isinstance(operand, np.ndarray) else operand}"
        self._tensors[name] = np.asarray(operand)
        return name


@dataclass(frozen=True)
class Value:
    graph: Graph
    name: str

    def then(self, operator: str, *others: Operand, **attributes: int | str) -> "Value":
        return self.graph.apply(operator, self, *others, **attributes)

    def __add__(self, other: Operand) -> "Value":
        return self.then("Add", other)

    def __sub__(self, other: Operand) -> "Value":
        return self.then("Sub", other)

    def __mul__(self, other: Operand) -> "Value":
        return self.then("Mul", other)

    def __truediv__(self, other: Operand) -> "Value":
        return self.then("Div", other)

    def __matmul__(self, other: Operand) -> "Value":
        return self.then("MatMul", other)

    def log1p(self) -> "Value":
        return (self + 1.0).then("Log")

    def sum(self, axis: int, keepdims: bool = False) -> "Value":
        return self.then("ReduceSum", [axis], keepdims=keepdims)

    def mean(self, *axes: int) -> "Value":
        return self.then("ReduceMean", list(axes), keepdims=False)

    def slice(self, axis: int, start: int = 0, end: int = _END) -> "Value":
        return self.then("Slice", [start], [end], [axis])


def concat(parts: list[Value], axis: int) -> Value:
    return parts[0].then("Concat", *parts[1:], axis=axis)
