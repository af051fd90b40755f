"""An ONNX graph while it is being built."""

from typing import Any

import numpy as np
from onnx import helper, numpy_helper

_OPERATORS = {
    **{
        name: name.capitalize()
        for name in ("add", "abs", "exp", "log", "sqrt", "sin", "cos", "where", "less", "greater")
    },
    "subtract": "Sub",
    "multiply": "Mul",
    "divide": "Div",
    "negative": "Neg",
    "greater_equal": "GreaterOrEqual",
    "maximum": "Max",
    "minimum": "Min",
    "clip": "Clip",
    "arctan": "Atan",
    "arcsin": "Asin",
    "arccos": "Acos",
}


class Graph:
    """The nodes and constants so far. Their names never clash with the user's."""

    def __init__(self, taken_names: list[str]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._prefix = "_"
        while any(name.startswith(self._prefix) for name in taken_names):
            self._prefix += "_"

    def add(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """Add a node, and return its output's name. An input that is no name becomes a constant, by default float32."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = output or f"{self._prefix}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def stack(self, vectors: list[str]) -> str:
        """Return a matrix with these equally long vectors as its rows."""
        return self.add("Reshape", self.add("Concat", *vectors, axis=0), np.array([len(vectors), -1], np.int64))

    def emit(self, operation: str, *operands: Any) -> str:
        """Add the operation that has this name in NumPy, and return its output's name."""
        if operation == "zeros_like":
            return self.add("Mul", operands[0], 0)
        return self.add(_OPERATORS[operation], *operands)

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, None if isinstance(value, np.generic | np.ndarray) else np.float32)
        self.constants.append(numpy_helper.from_array(array, f"{self._prefix}c{len(self.constants)}"))
        return self.constants[-1].name
