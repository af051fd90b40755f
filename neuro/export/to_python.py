"""One Python file that needs only NumPy. Users' words appear in it only through `ascii`, as literals."""

import inspect
import textwrap
from collections.abc import Iterator

import numpy as np

from neuro.data.encoder import CategoryInput, ClassTarget, Input
from neuro.data.names import label_key, numeric_codes
from neuro.data.reading.spelling import GAPS
from neuro.export import standalone
from neuro.export.tracing import trace
from neuro.network.activations import ACTIVATIONS, LIMIT, ZERO
from neuro.network.evaluator import THRESHOLD
from neuro.network.graph import Network
from neuro.network.rows import BIAS
from neuro.runs.model import Model
from neuro.views.naming import node_names

_SYMBOLS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "less": "<",
    "greater": ">",
    "greater_equal": ">=",
}
_HEADING = '''"""A network evolved with Neuro.

`predict(columns)` takes a mapping from column name to raw values, such as a DataFrame. It returns an array with a
column for each of TARGETS. Gaps are None or NaN. Dates are datetimes, or text such as 2024-01-31.
"""

import math
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timezone
from typing import Any

import numpy as np'''


def write(model: Model) -> str:
    encoder, network = model.encoder, model.network
    constants = [
        f"INPUTS = {[column.name for column in encoder.inputs]!a}",
        f"TARGETS = {encoder.target_names!a}",
        f"GAPS = {GAPS!a}",
        f"LIMIT = {LIMIT}",
        "UTC = timezone.utc",
    ]
    helpers = [label_key, *(getattr(standalone, name) for name in standalone.__all__)]
    codes = np.unique(network.functions[network.wiring.needed[network.first_node :]])
    parts = [
        _HEADING + "\n\n" + "\n".join(constants),
        "def predict(columns):\n" + textwrap.indent("\n".join(_body(model)), "    "),
        *(
            f"def {ACTIVATIONS[code].name}(x):\n    return {trace(ACTIVATIONS[code].formula, 'x', _source)}"
            for code in codes
        ),
        *(inspect.getsource(helper).strip() for helper in helpers),
    ]
    return "\n\n\n".join(parts) + "\n"


def _source(operation: str, *operands: object) -> str:
    if operation in _SYMBOLS:
        return f"({operands[0]} {_SYMBOLS[operation]} {operands[1]})"
    return f"(-{operands[0]})" if operation == "negative" else f"np.{operation}({', '.join(map(str, operands))})"


def _body(model: Model) -> Iterator[str]:
    network, targets, gap_codes = model.network, model.encoder.targets, dict(model.encoder.gap_codes)
    yield "columns = find_columns(columns, INPUTS)"
    yield "one = np.ones(len(columns[INPUTS[0]]), np.float32)"
    for column, slots in model.used_inputs:
        yield from _encoding(column, slots, network, gap_codes.get(column.name, ()))
    names = {BIAS: "one"} | {slot: f"x{slot}" for slot in range(1, network.first_node)} | node_names(network)
    for node, is_needed in zip(network.nodes(), network.wiring.needed[network.first_node :], strict=True):
        links = [] if node.function == ZERO else node.links
        terms = "".join(f", ({np.float32(weight)!s}, {names[source]})" for source, weight in links)
        if is_needed:
            yield f"{names[node.id]} = node({ACTIVATIONS[node.function].name}, one{terms})"
    yield f"outputs = np.column_stack([{', '.join(names[node] for node in network.node_ids[-network.n_outputs :])}])"
    if not isinstance(targets, ClassTarget):
        lows, spans = zip(*((scale.low, scale.span) for scale in targets.columns), strict=True)
        yield f"return np.array({list(lows)}) + outputs * np.array({list(spans)})"
        return
    yield f"classes = np.array({list(targets.classes)!a}, object)"
    chosen = f"(outputs[:, 0] > {THRESHOLD}).astype(int)" if network.n_outputs == 1 else "outputs.argmax(axis=1)"
    yield f"return classes[{chosen}, None]"


def _encoding(column: Input, slots: range, network: Network, codes: tuple[str, ...]) -> Iterator[str]:
    cells = f"columns[{column.name!a}]"
    if isinstance(column, CategoryInput):
        yield f"level = levels({cells}, {[*column.levels, *column.unmarked]!a}, {list(codes)!a})"
        for slot, code in zip(slots, column.codes, strict=True):
            yield from [f"x{slot} = level == {code}"] * bool(network.live_slots[slot])
        return
    values = f"seconds({cells})" if column.is_date else f"numbers({cells}, {numeric_codes(codes)})"
    yield f"x{slots[0]} = scaled({values}, low={column.low!r}, span={column.span!r}, fill={column.fill!r})"
