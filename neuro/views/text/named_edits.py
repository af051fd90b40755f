"""Edits to a network whose parts are given by the names that the diagram shows, or by their ids."""

import pandas as pd

from neuro.algorithms.settings import FUNCTION_NAMES, tidy_name
from neuro.errors import UserError
from neuro.network import editing
from neuro.network.activations import CODES
from neuro.network.graph import Network
from neuro.runs.model import Model
from neuro.views.text.naming import slot_labels


def weight_table(model: Model) -> pd.DataFrame:
    """Return a row for each connection, with the names of its ends."""
    labels = slot_labels(model.network, model.encoder)
    rows = [
        (labels[source], labels[node.id], weight) for node in model.network.nodes() for source, weight in node.links
    ]
    return pd.DataFrame(rows, columns=["From", "To", "Weight"])


def with_weight(model: Model, source: str | int, target: str | int, weight: float) -> Network:
    """Return the network with this weight on a connection, which is added if it is not there.

    An agent's connection may be recurrent, from a source such as h1(t-1).
    """
    network = model.network
    order = network.slot_ids.tolist()
    memories = (-network.node_ids).tolist() if model.encoder.actions else []
    source_id = _find(model, source, order + memories)
    target_id = _find(model, target, network.node_ids.tolist())
    if source_id in order[-network.n_outputs :]:
        raise UserError(f"A connection leads forwards, so it cannot start at the output {source!r}.")
    if source_id >= 0 and order.index(source_id) >= order.index(target_id):
        raise UserError(f"A connection leads forwards, and {source!r} does not come before {target!r}.")
    return editing.with_weight(network, source_id, target_id, weight)


def with_activation(model: Model, node: str | int, activation: str) -> Network:
    """Return the network with another function in one node."""
    network = model.network
    ids = network.node_ids.tolist()
    node_id = _find(model, node, ids)
    if tidy_name(activation) not in CODES:
        raise UserError(f"There is no activation {activation!r}. The activations are: {FUNCTION_NAMES}.")
    if model.probability_names and node_id in ids[-network.n_outputs :]:
        raise UserError(f"Probabilities come from the output {node!r}, so its function cannot change.")
    return editing.with_function(network, node_id, CODES[tidy_name(activation)])


def _find(model: Model, name: str | int, ids: list[int]) -> int:
    labels = slot_labels(model.network, model.encoder)
    found = [node_id for node_id in ids if name in (node_id, labels[node_id], labels[node_id].replace("−", "-"))]
    if not found:
        raise UserError(f"{name!r} is not one of: {', '.join(labels[node_id] for node_id in ids)}.")
    if len(found) > 1:
        raise UserError(f"Several nodes are called {name!r}. Give one of their ids: {', '.join(map(str, found))}.")
    return found[0]
