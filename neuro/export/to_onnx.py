"""ONNX. Each column is an input and each target an output, under its own name.

Numbers are doubles with NaN for a gap, dates are seconds since 1970, and categories are strings with "" for a gap.
"""

import numpy as np
from onnx import TensorProto, helper

from neuro.data.encoder import ClassTarget
from neuro.export.onnx_graph import Graph
from neuro.export.onnx_inputs import encode_inputs
from neuro.export.tracing import trace
from neuro.network.activations import ACTIVATIONS, LIMIT, ZERO
from neuro.network.evaluator import THRESHOLD
from neuro.network.rows import BIAS
from neuro.runs.model import Model

_OPSETS = (helper.make_opsetid("", 20), helper.make_opsetid("ai.onnx.ml", 2))
_IR_VERSION = 9


def write(model: Model) -> bytes:
    encoder = model.encoder
    graph = Graph([*(column.name for column in encoder.inputs), *encoder.target_names])
    _decode(graph, model, _evaluate(graph, model, encode_inputs(graph, model)))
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


def _evaluate(graph: Graph, model: Model, values: dict[int, str]) -> list[str]:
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


def _decode(graph: Graph, model: Model, outputs: list[str]) -> None:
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
