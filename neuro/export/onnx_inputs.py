"""The part of an ONNX export that encodes the user's columns."""

import numpy as np
from onnx import TensorProto

from neuro.data.encoder import CategoryInput, NumberInput
from neuro.data.names import numeric_codes
from neuro.data.reading.spelling import GAPS
from neuro.export.onnx_graph import Graph
from neuro.network.activations import LIMIT
from neuro.runs.model import Model


def encode_inputs(graph: Graph, model: Model) -> dict[int, str]:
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


def _scaled(graph: Graph, column: NumberInput, codes: tuple[str, ...]) -> str:
    is_gap = graph.add("IsNaN", column.name)
    for code in numeric_codes(codes):
        is_gap = graph.add("Or", is_gap, graph.add("Equal", column.name, np.float64(code)))
    value = graph.add("Where", is_gap, np.float64(column.fill), column.name)
    for operator, number in (("Sub", column.low), ("Div", column.span / 2), ("Sub", 1)):
        value = graph.add(operator, value, np.float64(number))
    return graph.add("Clip", graph.add("Cast", value, to=TensorProto.FLOAT), -LIMIT, LIMIT)


def _level(graph: Graph, column: CategoryInput, codes: tuple[str, ...]) -> str:
    """ONNX cannot fold case everywhere, so each level is listed in its usual spellings."""
    exact = {level: place for place, level in enumerate((*column.levels, *column.unmarked))}
    labels = {level: place for level, place in exact.items() if level is not None}
    places = {spell(label): place for spell in (str.title, str.upper, str.lower) for label, place in labels.items()}
    places |= dict.fromkeys((*GAPS, *codes), exact.get(None, -1)) | labels
    table = {"keys_strings": list(places), "values_int64s": list(places.values()), "default_int64": -1}
    return graph.add("LabelEncoder", column.name, domain="ai.onnx.ml", **table)  # type: ignore[arg-type]
