"""How a network differs from its ancestor."""

from dataclasses import dataclass, replace
from itertools import product

import networkx as nx
import numpy as np

from neuro.network.graph import Network
from neuro.views.diagram.layout import Edge


@dataclass(frozen=True)
class Difference:
    """What changed between two networks, apart from weights. Nodes are given by id, and links by their ends."""

    before: Network
    """The ancestor, in which each node has the id that it has in `after`."""
    after: Network
    gained_nodes: list[int]
    lost_nodes: list[int]
    changed_nodes: list[int]
    """Those with another function."""
    cut_off_nodes: list[int]
    """Those that are still there, and can no longer affect an output."""
    revived_nodes: list[int]
    gained_links: set[Edge]
    lost_links: set[Edge]

    def links_apart_from_nodes(self) -> tuple[set[Edge], set[Edge]]:
        """Return the gained and the lost links, without those of a node that came or went, and those that one split."""
        nodes = {*self.gained_nodes, *self.lost_nodes}
        gained, lost = (
            {(source, target) for source, target in links if abs(source) not in nodes and target not in nodes}
            for links in (self.gained_links, self.lost_links)
        )
        detours = nx.DiGraph(self.gained_links - gained)
        split = {link for link in lost if detours.has_node(link[0]) and link[1] in nx.descendants(detours, link[0])}
        return gained, lost - split


def difference(ancestor: Network, after: Network) -> Difference:
    """Return how a network differs from its ancestor."""
    new_ids = _new_ids(ancestor, after)
    before = replace(ancestor, node_ids=np.array([new_ids.get(node, node) for node in ancestor.node_ids.tolist()]))
    old, new = functions_by_id(before), functions_by_id(after)
    same = [node for node in new if old.get(node) == new[node]]
    was_live, is_live = (set(network.slot_ids[network.live_slots].tolist()) for network in (before, after))
    old_links, new_links = _weights(before).keys(), _weights(after).keys()
    return Difference(
        before,
        after,
        gained_nodes=[node for node in new if node not in old],
        lost_nodes=[node for node in old if node not in new],
        changed_nodes=[node for node in new if node in old and old[node] != new[node]],
        cut_off_nodes=[node for node in same if node in was_live and node not in is_live],
        revived_nodes=[node for node in same if node in is_live and node not in was_live],
        gained_links=new_links - old_links,
        lost_links=old_links - new_links,
    )


def functions_by_id(network: Network) -> dict[int, int]:
    """Return each node's function."""
    return dict(zip(network.node_ids.tolist(), network.functions.tolist(), strict=True))


def _weights(network: Network) -> dict[Edge, float]:
    return {(source, node.id): weight for node in network.nodes() for source, weight in node.links}


def _new_ids(before: Network, after: Network) -> dict[int, int]:
    """NEAT removes no node, but renumbers one whose function it redraws. So each missing id is now the likest new one.

    The surest pair is settled first, because its links then help to tell its neighbours apart.
    """
    old_functions, new_functions = functions_by_id(before), functions_by_id(after)
    missing = [node for node in old_functions if node not in new_functions]
    fresh = [node for node in new_functions if node not in old_functions]
    old_weights, new_weights = _weights(before), _weights(after)
    links_of = {node: [link for link in old_weights if node in (abs(link[0]), link[1])] for node in missing}
    new_ids: dict[int, int] = {}

    def likeness(pair: tuple[int, int]) -> tuple[float, bool]:
        old, new = pair
        ids = new_ids | {old: new}
        total = 0.0
        for source, target in links_of[old]:
            new_source = -ids.get(-source, -source) if source < 0 else ids.get(source, source)
            if (weight := new_weights.get((new_source, ids.get(target, target)))) is not None:
                total += 1 + 1 / (1 + abs(weight - old_weights[source, target]))
        return total, old_functions[old] == new_functions[new]

    while missing and fresh:
        old, new = max(product(missing, fresh), key=likeness)
        new_ids[old] = new
        missing.remove(old)
        fresh.remove(new)
    return new_ids
