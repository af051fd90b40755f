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
    network: Network
    reasons: dict[int, Reason]
    """Why each removed node went, by its id."""
    removed_connections: int


def prune(network: Network) -> Pruning:
    nodes = network.nodes()
    hidden, outputs = nodes[: -network.n_outputs], nodes[-network.n_outputs :]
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
    return {
        node.id: "zero" if node.function == ZERO else "feeds only zero" if node.id in feeding_zero else "dead end"
        for node in nodes[: -network.n_outputs]
        if node.id not in live
    }


def _constant_values(network: Network, nodes: list[Node]) -> dict[int, float]:
    """The value of the bias, and of each node that no input reaches."""
    on_any_row = network.node_outputs(tile_rows(np.zeros((1, network.n_inputs))))[0].tolist()
    constants = {BIAS: 1.0}
    for node, value in zip(nodes, on_any_row, strict=True):
        if node.function == ZERO or all(source in constants for source, _ in node.links):
            constants[node.id] = value
    return constants


def _with_constants_folded(node: Node, constants: dict[int, float]) -> Node:
    if node.function == ZERO:
        return node._replace(links=[])
    folded = [index for index, (source, _) in enumerate(node.links) if constants.get(source, 0) != 0]
    bias = sum(weight * constants[source] for source, weight in node.links if source in constants)
    # The bias takes the place of its first term, so that an untouched node adds in the same order and rounds alike.
    links = [
        (BIAS, bias) if folded and index == folded[0] else link
        for index, link in enumerate(node.links)
        if link[0] not in constants or (folded and index == folded[0])
    ]
    return node._replace(links=links)
