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
    # The memory of a constant node is 0 at the first step and its value after that, so such a node has to stay.
    changing_memories = {node_id for node_id in network.remembered_ids if -node_id not in constants}
    foldable = constants.keys() - changing_memories - reasons.keys()
    reasons |= {node.id: "constant" for node in hidden if node.id in foldable}
    kept = [node for node in hidden if node.id not in reasons] + outputs
    pruned = with_nodes(network, (_with_constants_folded(node, constants) for node in kept))
    return Pruning(pruned, reasons, len(network.weights) - len(pruned.weights))


def _reasons_for_dead_nodes(network: Network, nodes: list[Node]) -> dict[int, Reason]:
    live = set(network.slot_ids[network.live_slots].tolist())
    feeding_zero = _ancestors([node.id for node in nodes if node.function == ZERO], nodes)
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


def _ancestors(ids: list[int], nodes: list[Node]) -> set[int]:
    """Return the ids that these nodes read, directly or not, and at any step."""
    links = {node.id: node.links for node in nodes}
    found: set[int] = set()
    while ids:
        ids = list({abs(source) for node_id in ids for source, _ in links.get(node_id, ())} - found)
        found.update(ids)
    return found


def _constant_values(network: Network, nodes: list[Node]) -> dict[int, float]:
    """Return the value of the bias, and of each node and memory that is the same at every step, by id.

    Memory starts at 0, so only that of a node which is always 0 is constant. Every node counts as constant until it is
    found to read something that is not.
    """
    first_step = network.node_outputs(tile_rows(np.zeros((1, network.n_inputs))))[0].tolist()
    constants = {BIAS: 1.0} | dict(zip(network.node_ids.tolist(), first_step, strict=True))
    constants |= {-node.id: 0.0 for node in nodes if constants[node.id] == 0}
    n_before = 0
    while len(constants) != n_before:
        n_before = len(constants)
        for node in nodes:
            if node.function != ZERO and not all(source in constants for source, _ in node.links):
                constants.pop(node.id, None)
                constants.pop(-node.id, None)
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
