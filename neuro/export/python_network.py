"""The part of a Python export that evaluates the network."""

from collections.abc import Iterator

import numpy as np

from neuro.export.tracing import trace
from neuro.network.activations import ACTIVATIONS, ZERO
from neuro.network.graph import Network
from neuro.network.rows import BIAS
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


def activation_definitions(network: Network) -> list[str]:
    """Return the source of each activation function that the network needs."""
    codes = np.unique(network.functions[network.wiring.needed[network.first_node :]])
    functions = [ACTIVATIONS[code] for code in codes]
    return [f"def {function.name}(x):\n    return {trace(function.formula, 'x', _source)}" for function in functions]


def network_lines(network: Network) -> Iterator[str]:
    """Yield statements that compute the matrix `outputs` from the arrays `one`, `x1`, `x2` and so on.

    For a recurrent network they also read and update `memory`, which has a row for each remembered node.
    """
    names = {BIAS: "one"} | {slot: f"x{slot}" for slot in range(1, network.first_node)} | node_names(network)
    remembered = network.remembered_ids
    for row, node_id in enumerate(remembered):
        names[-node_id] = f"{names[node_id]}_before"
        yield f"{names[-node_id]} = memory[{row}]"
    for node, is_needed in zip(network.nodes(), network.wiring.needed[network.first_node :], strict=True):
        if is_needed:
            links = [] if node.function == ZERO else node.links
            terms = "".join(f", ({np.float32(weight)!s}, {names[source]})" for source, weight in links)
            yield f"{names[node.id]} = node({ACTIVATIONS[node.function].name}, one{terms})"
    if remembered:
        yield f"memory[:] = [{', '.join(names[node_id] for node_id in remembered)}]"
    yield f"outputs = np.column_stack([{', '.join(names[node] for node in network.node_ids[-network.n_outputs :])}])"


def _source(operation: str, *operands: object) -> str:
    if operation in _SYMBOLS:
        return f"({operands[0]} {_SYMBOLS[operation]} {operands[1]})"
    return f"(-{operands[0]})" if operation == "negative" else f"np.{operation}({', '.join(map(str, operands))})"
