"""The Python export of a network that was evolved on a table."""

import textwrap
from collections.abc import Iterator

from neuro.data.cells import dates, format, labels, numbers, units
from neuro.data.encoder import CategoryInput, ClassTarget, Input
from neuro.export import standalone, standalone_node
from neuro.export.copying import joined_source
from neuro.export.python_network import activation_definitions, network_lines
from neuro.network.activations import LIMIT
from neuro.network.evaluator import THRESHOLD
from neuro.network.graph import Network
from neuro.runs.model import Model

_HEADING = '''"""A network evolved with Neuro.

`predict(columns)`, at the end of this file, takes a mapping from column name to raw values, such as a DataFrame. It
returns an array with a column for each of TARGETS. Text is read as it was in the training table. Gaps are None or NaN.
"""'''


def table_source(model: Model) -> str:
    """Return the source of a file with the function `predict`."""
    encoder, network = model.encoder, model.network
    imports, definitions = joined_source([format, units, numbers, dates, labels, standalone, standalone_node])
    formats = "".join(f"    {column.name!a}: {model.formats[column.name]!a},\n" for column, _ in model.used_inputs)
    constants = [
        f"INPUTS = {[column.name for column in encoder.inputs]!a}",
        f"TARGETS = {encoder.target_names!a}",
        f"FORMATS = {{\n{formats}}}",
        f"LIMIT = {LIMIT}",
    ]
    parts = [
        f"{_HEADING}\n\n{imports}",
        definitions,
        "# The network.\n\n" + "\n".join(constants),
        *activation_definitions(network),
        "def predict(columns):\n" + textwrap.indent("\n".join(_body(model)), "    "),
    ]
    return "\n\n\n".join(parts) + "\n"


def _body(model: Model) -> Iterator[str]:
    network, targets = model.network, model.encoder.targets
    yield "columns = find_columns(columns, INPUTS)"
    yield "one = np.ones(len(columns[INPUTS[0]]), np.float32)"
    for column, slots in model.used_inputs:
        yield from _encoding(column, slots, network)
    yield from network_lines(network)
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
