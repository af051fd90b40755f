"""One Python file that needs only NumPy. Users' words appear in it only through `ascii`, as literals."""

import textwrap
from collections.abc import Iterator

import numpy as np

from neuro.data.cells import dates, format, labels, numbers, units
from neuro.data.encoder import CategoryInput, ClassTarget, Input
from neuro.export import standalone
from neuro.export.copying import joined_source
from neuro.export.tracing import trace
from neuro.network.activations import ACTIVATIONS, LIMIT, ZERO
from neuro.network.evaluator import THRESHOLD
from neuro.network.graph import Network
from neuro.network.rows import BIAS
from neuro.runs.model import Model
from neuro.views.text.naming import node_names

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

`predict(columns)`, at the end of this file, takes a mapping from column name to raw values, such as a DataFrame. It
returns an array with a column for each of TARGETS. Text is read as it was in the training table. Gaps are None or NaN.
"""'''


def write(model: Model) -> str:
    """Return the source of the file."""
    encoder, network = model.encoder, model.network
    imports, definitions = joined_source([format, units, numbers, dates, labels, standalone])
    formats = "".join(f"    {column.name!a}: {model.formats[column.name]!a},\n" for column, _ in model.used_inputs)
    constants = [
        f"INPUTS = {[column.name for column in encoder.inputs]!a}",
        f"TARGETS = {encoder.target_names!a}",
        f"FORMATS = {{\n{formats}}}",
        f"LIMIT = {LIMIT}",
    ]
    codes = np.unique(network.functions[network.wiring.needed[network.first_node :]])
    functions = [ACTIVATIONS[code] for code in codes]
    parts = [
        f"{_HEADING}\n\n{imports}",
        definitions,
        "# The network.\n\n" + "\n".join(constants),
        *(f"def {function.name}(x):\n    return {trace(function.formula, 'x', _source)}" for function in functions),
        "def predict(columns):\n" + textwrap.indent("\n".join(_body(model)), "    "),
    ]
    return "\n\n\n".join(parts) + "\n"


def _source(operation: str, *operands: object) -> str:
    if operation in _SYMBOLS:
        return f"({operands[0]} {_SYMBOLS[operation]} {operands[1]})"
    return f"(-{operands[0]})" if operation == "negative" else f"np.{operation}({', '.join(map(str, operands))})"


def _body(model: Model) -> Iterator[str]:
    network, targets = model.network, model.encoder.targets
    yield "columns = find_columns(columns, INPUTS)"
    yield "one = np.ones(len(columns[INPUTS[0]]), np.float32)"
    for column, slots in model.used_inputs:
        yield from _encoding(column, slots, network)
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


def _encoding(column: Input, slots: range, network: Network) -> Iterator[str]:
    values = f"read_column(columns, {column.name!a}, FORMATS[{column.name!a}])"
    if not isinstance(column, CategoryInput):
        scale = f"low={column.low!r}, span={column.span!r}, fill={column.fill!r}, bounds={column.bounds!r}"
        yield f"x{slots[0]} = scaled({values}, {scale})"
        return
    yield f"level = levels({values}, {[*column.levels, *column.unmarked]!a})"
    for slot, code in zip(slots, column.codes, strict=True):
        if network.live_slots[slot]:
            yield f"x{slot} = level == {code}"
