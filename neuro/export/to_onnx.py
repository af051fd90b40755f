"""ONNX. Each column is an input and each target an output, under its own name.

Numbers are doubles with NaN for a gap, dates are seconds since 1970, and categories are strings with "" for a gap.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from neuro.data.encoder import CategoryInput, ClassTarget, NumberInput
from neuro.data.names import numeric_codes
from neuro.data.reading.spelling import GAPS
from neuro.export.tracing import trace
from neuro.network.activations import ACTIVATIONS, LIMIT, ZERO
from neuro.network.evaluator import THRESHOLD
from neuro.network.rows import BIAS
from neuro.runs.model import Model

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
_OPSETS = (helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 2))
_IR_VERSION = 8


class _Graph:
    def __init__(self, taken_names: list[str]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._prefix = "_"
        while any(name.startswith(self._prefix) for name in taken_names):
            self._prefix += "_"

    def add(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """An input that is not a name becomes a constant. A plain Python number becomes a float32."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = output or f"{self._prefix}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def emit(self, operation: str, *operands: Any) -> str:
        if operation == "zeros_like":
            return self.add("Mul", operands[0], 0)
        return self.add(_OPERATORS[operation], *operands)

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, None if isinstance(value, np.generic | np.ndarray) else np.float32)
        self.constants.append(numpy_helper.from_array(array, f"{self._prefix}c{len(self.constants)}"))
        return self.constants[-1].name


def write(model: Model) -> bytes:
    encoder = model.encoder
    graph = _Graph([*(column.name for column in encoder.inputs), *encoder.target_names])
    _decode(graph, model, _evaluate(graph, model, _encode(graph, model)))
    types = {
        column.name: TensorProto.STRING if column.kind == "category" else TensorProto.DOUBLE
        for column in encoder.inputs
    }
    output_type = TensorProto.STRING if isinstance(encoder.targets, ClassTarget) else TensorProto.DOUBLE
    inputs = [helper.make_tensor_value_info(name, kind, ["rows"]) for name, kind in types.items()]
    outputs = [helper.make_tensor_value_info(name, output_type, ["rows"]) for name in encoder.target_names]
    whole = helper.make_graph(graph.nodes, "neuro", inputs, outputs, graph.constants, doc_string=__doc__)
    return helper.make_model(
        whole, opset_imports=_OPSETS, ir_version=_IR_VERSION, producer_name="Neuro"
    ).SerializeToString()


def _encode(graph: _Graph, model: Model) -> dict[int, str]:
    """The value of each input slot that is in use."""
    values, gap_codes = {}, dict(model.encoder.gap_codes)
    for column, slots in model.used_inputs:
        codes = gap_codes.get(column.name, ())
        if isinstance(column, NumberInput):
            values[slots[0]] = _scaled(graph, column, codes)
            continue
        level = _level(graph, column, codes)
        for slot, code in zip(slots, column.codes, strict=True):
            if model.network.live_slots[slot]:
                values[slot] = graph.add("Cast", graph.add("Equal", level, np.int64(code)), to=TensorProto.FLOAT)
    return values


def _scaled(graph: _Graph, column: NumberInput, codes: tuple[str, ...]) -> str:
    is_gap = graph.add("IsNaN", column.name)
    for code in numeric_codes(codes):
        is_gap = graph.add("Or", is_gap, graph.add("Equal", column.name, np.float64(code)))
    value = graph.add("Where", is_gap, np.float64(column.fill), column.name)
    for operator, number in (("Sub", column.low), ("Div", column.span / 2), ("Sub", 1)):
        value = graph.add(operator, value, np.float64(number))
    return graph.add("Clip", graph.add("Cast", value, to=TensorProto.FLOAT), -LIMIT, LIMIT)


def _level(graph: _Graph, column: CategoryInput, codes: tuple[str, ...]) -> str:
    """ONNX cannot fold case everywhere, so each level is listed in its usual spellings."""
    exact = {level: place for place, level in enumerate((*column.levels, *column.unmarked))}
    labels = {level: place for level, place in exact.items() if level is not None}
    places = {spell(label): place for spell in (str.title, str.upper, str.lower) for label, place in labels.items()}
    places |= dict.fromkeys((*GAPS, *codes), exact.get(None, -1)) | labels
    table = {"keys_strings": list(places), "values_int64s": list(places.values()), "default_int64": -1}
    return graph.add("LabelEncoder", column.name, domain="ai.onnx.ml", **table)  # type: ignore[arg-type]


def _evaluate(graph: _Graph, model: Model, values: dict[int, str]) -> list[str]:
    network, rows = model.network, graph.add("Shape", model.encoder.inputs[0].name)
    for node, is_needed in zip(network.nodes(), network.wiring.needed[network.first_node :], strict=True):
        if not is_needed:
            continue
        links = [] if node.function == ZERO else node.links
        terms = [weight if source == BIAS else graph.add("Mul", values[source], weight) for source, weight in links]
        if not any(isinstance(term, str) for term in terms):
            terms = [graph.add("Expand", sum(terms), rows)]
        total = terms[0]
        for term in terms[1:]:
            total = graph.add("Add", total, term)
        values[node.id] = trace(ACTIVATIONS[node.function].formula, graph.add("Clip", total, -LIMIT, LIMIT), graph.emit)
    return [values[node] for node in network.node_ids[-network.n_outputs :].tolist()]


def _decode(graph: _Graph, model: Model, outputs: list[str]) -> None:
    targets = model.encoder.targets
    if not isinstance(targets, ClassTarget):
        for scale, output in zip(targets.columns, outputs, strict=True):
            stretched = graph.add("Mul", graph.add("Cast", output, to=TensorProto.DOUBLE), np.float64(scale.span))
            graph.add("Add", stretched, np.float64(scale.low), output=scale.name)
        return
    if len(outputs) == 1:
        chosen = graph.add("Cast", graph.add("Greater", outputs[0], THRESHOLD), to=TensorProto.INT64)
    else:
        stacked = graph.add(
            "Concat", *(graph.add("Unsqueeze", own, np.array([1], np.int64)) for own in outputs), axis=1
        )
        chosen = graph.add("ArgMax", stacked, axis=1, keepdims=0)
    graph.add("Gather", np.array(targets.classes, object), chosen, output=targets.name)
