"""Changes to a network. Each gives a new one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from neuro.errors import check_range
from neuro.network.activations import LIMIT, ZERO
from neuro.network.graph import Network, Node


def with_nodes(network: Network, nodes: Iterable[Node], n_outputs: int | None = None) -> Network:
    n_outputs = n_outputs or network.n_outputs
    return Network.from_nodes(nodes, n_inputs=network.n_inputs, n_outputs=n_outputs, rule=network.rule)


def with_weight(network: Network, source: int, target: int, weight: float) -> Network:
    """The ends are ids. A link that is not there yet, such as a bias, is added."""
    check_range("A weight", weight, (-LIMIT, LIMIT))
    return with_nodes(
        network,
        (
            node._replace(links=list((dict(node.links) | {source: weight}).items())) if node.id == target else node
            for node in network.nodes()
        ),
    )


def with_function(network: Network, node_id: int, function: int) -> Network:
    return replace(network, functions=np.where(network.node_ids == node_id, np.uint32(function), network.functions))


def knocked_out(network: Network, node_id: int) -> Network:
    """The node stays where it is, and puts out 0."""
    return with_function(network, node_id, ZERO)


def serving(network: Network, output: int) -> Network:
    """What one output depends on, as a network with that output alone."""
    nodes = network.nodes()
    alone = with_nodes(network, [*nodes[: -network.n_outputs], nodes[output - network.n_outputs]], 1)
    needed = set(alone.slot_ids[alone.wiring.needed].tolist())
    kept = (node._replace(links=[]) if node.function == ZERO else node for node in alone.nodes() if node.id in needed)
    return with_nodes(alone, kept)


def shared_nodes(network: Network) -> set[int]:
    """The ids of the hidden nodes that serve more than one output."""
    served = np.concatenate([serving(network, output).node_ids[:-1] for output in range(network.n_outputs)])
    ids, counts = np.unique(served, return_counts=True)
    return set(ids[counts > 1].tolist())
