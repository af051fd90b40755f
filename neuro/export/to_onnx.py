"""ONNX. Each column is an input and each target an output, under its own name.

Numbers are doubles with NaN for a gap, dates are seconds since 1970, and categories are strings with "" for a gap.
An agent's discrete action is an integer.

An agent with memory also takes `state`, a matrix of floats with a row for each row, and gives `next_state`. Start each
episode with zeros, and pass each step's `next_state` to the next step.
"""

import numpy as np
from onnx import TensorProto, helper

from neuro.data.encoder import ClassTarget
from neuro.data.names import distinct_names
from neuro.export.onnx_graph import Graph
from neuro.export.onnx_inputs import encode_inputs
from neuro.export.onnx_network import evaluate_network
from neuro.network.evaluator import THRESHOLD
from neuro.runs.model import Model

_OPSETS = (helper.make_opsetid("", 20), helper.make_opsetid("ai.onnx.ml", 2))
_IR_VERSION = 9


def write(model: Model) -> bytes:
    """Return the model as an ONNX file."""
    encoder = model.encoder
    names = [*(column.name for column in encoder.inputs), *encoder.target_names]
    states = distinct_names([*names, "state", "next_state"])[-2:]
    graph = Graph(names)
    shape = graph.add("Shape", encoder.inputs[0].name)
    _decode(graph, model, evaluate_network(graph, model.network, encode_inputs(graph, model), shape, states))
    types = {
        column.name: TensorProto.STRING if column.kind == "category" else TensorProto.DOUBLE
        for column in encoder.inputs
    }
    output_type = TensorProto.DOUBLE
    if isinstance(encoder.targets, ClassTarget):
        output_type = TensorProto.INT64 if encoder.actions else TensorProto.STRING
    inputs = [helper.make_tensor_value_info(name, kind, ["rows"]) for name, kind in types.items()]
    outputs = [helper.make_tensor_value_info(name, output_type, ["rows"]) for name in encoder.target_names]
    if memory_size := len(model.network.remembered_slots):
        for tensors, name in zip((inputs, outputs), states, strict=True):
            tensors.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", memory_size]))
    whole = helper.make_graph(graph.nodes, "neuro", inputs, outputs, graph.constants, doc_string=__doc__)
    return helper.make_model(
        whole, opset_imports=_OPSETS, ir_version=_IR_VERSION, producer_name="Neuro"
    ).SerializeToString()


def _decode(graph: Graph, model: Model, outputs: list[str]) -> None:
    targets, actions = model.encoder.targets, model.encoder.actions
    if not isinstance(targets, ClassTarget):
        bounds = actions.bounds if actions else ()
        for index, (scale, output) in enumerate(zip(targets.columns, outputs, strict=True)):
            stretched = graph.add("Mul", graph.add("Cast", output, to=TensorProto.DOUBLE), np.float64(scale.span))
            value = graph.add("Add", stretched, np.float64(scale.low))
            if bounds:
                value = graph.add("Clip", value, *map(np.float64, bounds[index]))
            graph.add("Identity", value, output=scale.name)
        return
    if len(outputs) == 1:
        chosen = graph.add("Cast", graph.add("Greater", outputs[0], THRESHOLD), to=TensorProto.INT64)
    else:
        chosen = graph.add("ArgMax", graph.stack(outputs), axis=0, keepdims=0)
    classes = (
        np.array([int(label) for label in targets.classes], np.int64) if actions else np.array(targets.classes, object)
    )
    graph.add("Gather", classes, chosen, output=targets.name)
