from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Weights = dict[str, NDArray[Any]]
Operand = str | float | NDArray[Any]
"""A value's name, or a constant."""

CONTRIB = "com.microsoft"


class Graph:
    """Builds an ONNX graph one operator at a time."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.precision: type[np.floating] = np.float32
        """Of the constants that follow."""

    def __call__(self, operator: str, *inputs: Operand, **attributes: Any) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: Operand, **attributes: Any) -> list[str]:
        outputs = [f"{operator}_{len(self.nodes)}_{index}" for index in range(count)]
        self.nodes.append(helper.make_node(operator, [self.name(value) for value in inputs], outputs, **attributes))
        return outputs

    def name(self, value: Operand) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        stored = array.astype(self.precision if array.dtype.kind == "f" else np.int64)
        self.constants.append(numpy_helper.from_array(stored, f"constant_{len(self.constants)}"))
        return self.constants[-1].name

    def reshape(self, value: Operand, *shape: int) -> str:
        return self("Reshape", value, np.array(shape))

    def split(self, value: str, sizes: list[int], axis: int) -> list[str]:
        return self.several(len(sizes), "Split", value, np.array(sizes), axis=axis)
