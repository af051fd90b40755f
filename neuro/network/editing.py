"""Changes to a network. Each gives a new one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from neuro.errors import check_range
from neuro.network.activations import LIMIT, ZERO
from neuro.network.graph import Network, Node


def with_nodes(network: Network, nodes: Iterable[Node], n_outputs: int | None = None) -> Network:
    """Return a network with the same inputs, output rule and node numbers, and these nodes."""
    n_outputs = n_outputs or network.n_outputs
    changed = Network.from_nodes(nodes, n_inputs=network.n_inputs, n_outputs=n_outputs, rule=network.rule)
    return replace(changed, former_hidden_ids=network.numbered_ids)


def with_weight(network: Network, source: int, target: int, weight: float) -> Network:
    """Return the network with a new weight between two ids. A missing link, such as a bias, is added."""
    check_range("A weight", weight, (-LIMIT, LIMIT))
    nodes = []
    for node in network.nodes():
        if node.id == target:
            links = dict(node.links) | {source: weight}
            node = node._replace(links=list(links.items()))
        nodes.append(node)
    return with_nodes(network, nodes)


def with_function(network: Network, node_id: int, function: int) -> Network:
    """Return the network with another function in one node."""
    return replace(network, functions=np.where(network.node_ids == node_id, np.uint32(function), network.functions))


def knocked_out(network: Network, node_id: int) -> Network:
    """Return the network with one node that puts out 0, but stays where it is."""
    return with_function(network, node_id, ZERO)


def subnetwork(network: Network, output: int) -> Network:
    """Return what one output depends on, as a network with that output alone. Another that it reads becomes hidden."""
    nodes = network.nodes()
    chosen = nodes.pop(output - network.n_outputs)
    others = nodes if network.is_recurrent else nodes[: len(network.functions) - network.n_outputs]
    alone = with_nodes(network, [*others, chosen], 1)
    needed = set(alone.slot_ids[alone.wiring.needed].tolist())
    kept = (node._replace(links=[]) if node.function == ZERO else node for node in alone.nodes() if node.id in needed)
    return with_nodes(alone, kept)


def shared_nodes(network: Network) -> set[int]:
    """Return the ids of the hidden nodes that more than one output depends on."""
    used = np.concatenate([subnetwork(network, output).node_ids[:-1] for output in range(network.n_outputs)])
    ids, counts = np.unique(used, return_counts=True)
    return set(ids[counts > 1].tolist()) - set(network.node_ids[-network.n_outputs :].tolist())
