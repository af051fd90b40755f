"""Exact pruning: a smaller network with the same predictions."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from neuro.network.activations import ZERO
from neuro.network.editing import with_nodes
from neuro.network.graph import Network, Node
from neuro.network.rows import BIAS, tile_rows

Reason = Literal["zero", "feeds only zero", "dead end", "constant"]


@dataclass(frozen=True)
class Pruning:
    """An exactly pruned network, and what was removed from it."""

    network: Network
    reasons: dict[int, Reason]
    """Why each removed node went, by its id."""
    removed_connections: int


def prune(network: Network) -> Pruning:
    """Remove the nodes that cannot affect an output, and fold constant nodes into biases."""
    nodes = network.nodes()
    hidden = nodes[: -network.n_outputs]
    outputs = nodes[-network.n_outputs :]
    reasons = _reasons_for_dead_nodes(network, nodes)
    constants = _constant_values(network, nodes)
    reasons |= {node.id: "constant" for node in hidden if node.id in constants and node.id not in reasons}
    kept = [node for node in hidden if node.id not in reasons] + outputs
    pruned = with_nodes(network, (_with_constants_folded(node, constants) for node in kept))
    return Pruning(pruned, reasons, len(network.weights) - len(pruned.weights))


def _reasons_for_dead_nodes(network: Network, nodes: list[Node]) -> dict[int, Reason]:
    live = set(network.slot_ids[network.live_slots].tolist())
    feeding_zero: set[int] = set()
    for node in reversed(nodes):
        if node.function == ZERO or node.id in feeding_zero:
            feeding_zero.update(source for source, _ in node.links)
    reasons: dict[int, Reason] = {}
    for node in nodes[: -network.n_outputs]:
        if node.id in live:
            continue
        if node.function == ZERO:
            reasons[node.id] = "zero"
        elif node.id in feeding_zero:
            reasons[node.id] = "feeds only zero"
        else:
            reasons[node.id] = "dead end"
    return reasons


def _constant_values(network: Network, nodes: list[Node]) -> dict[int, float]:
    """Return the value of the bias, and of each node that no input reaches, by id."""
    on_any_row = network.node_outputs(tile_rows(np.zeros((1, network.n_inputs))))[0].tolist()
    constants = {BIAS: 1.0}
    for node, value in zip(nodes, on_any_row, strict=True):
        if node.function == ZERO or all(source in constants for source, _ in node.links):
            constants[node.id] = value
    return constants


def _with_constants_folded(node: Node, constants: dict[int, float]) -> Node:
    if node.function == ZERO:
        return node._replace(links=[])
    bias = sum(weight * constants[source] for source, weight in node.links if source in constants)
    links = []
    has_bias = False
    for source, weight in node.links:
        if source not in constants:
            links.append((source, weight))
        elif constants[source] != 0 and not has_bias:
            # The bias takes the place of its first term, so that an untouched node adds in the same order as before.
            links.append((BIAS, bias))
            has_bias = True
    return node._replace(links=links)
