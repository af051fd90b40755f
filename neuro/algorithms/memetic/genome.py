"""A memetic genome, and the edits that make one from another."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from neuro.network.activations import CODES, IDENTITY
from neuro.network.evaluator import Wiring, find_needed
from neuro.network.graph import Network
from neuro.network.packing import Graph
from neuro.network.rows import BIAS, Rows

N_KINDS = 6
FROM_INPUT, OUTPUT_BIAS, DIRECT = 1, 3, 4
"""Kinds of link: from an input to a hidden node, from the bias to an output, and from an input to an output."""


@dataclass(frozen=True, eq=False)
class Genome:
    """Nodes in evaluation order with linear outputs last, and links sorted by the node that they feed."""

    first_node: int
    n_outputs: int
    ids: np.ndarray
    functions: np.ndarray
    nodes: np.ndarray  # per link, the index of the node that it feeds
    sources: np.ndarray  # per link, the slot that it reads
    weights: np.ndarray

    @classmethod
    def empty(cls, n_inputs: int, n_outputs: int) -> "Genome":
        ids, no_links = 1 + n_inputs + np.arange(n_outputs), np.empty(0, np.int64)
        return cls(
            1 + n_inputs, n_outputs, ids, np.full(n_outputs, IDENTITY, np.uint32), no_links, no_links, np.empty(0)
        )

    @classmethod
    def of(cls, graph: Graph, n_inputs: int, n_outputs: int) -> "Genome":
        links = (
            graph.targets.astype(np.int64) - 1 - n_inputs,
            graph.sources.astype(np.int64),
            graph.weights.astype(float),
        )
        return cls(1 + n_inputs, n_outputs, graph.node_ids.copy(), graph.functions.copy(), *links)

    @property
    def size(self) -> int:
        return len(self.weights)

    @property
    def n_hidden(self) -> int:
        return len(self.ids) - self.n_outputs

    @cached_property
    def kinds(self) -> np.ndarray:
        """Per link: from the bias, an input or a node into a hidden node (0 to 2), or into an output (3 to 5)."""
        return 3 * (self.nodes >= self.n_hidden) + (self.sources != BIAS) + (self.sources >= self.first_node)

    def wiring(self) -> Wiring:
        """With weights of its own, which fitting overwrites."""
        needed = np.ones(self.first_node + len(self.ids), np.bool_)
        return Wiring(
            self.functions, self._first_link, self.sources.astype(np.uint32), self.weights.astype(np.float32), needed
        )

    @cached_property
    def _first_link(self) -> np.ndarray:
        return self.nodes.searchsorted(np.arange(len(self.ids) + 1)).astype(np.uint32)

    def network(self, rows: Rows) -> Network:
        """For two classes the output becomes a logistic node, so that it is the probability."""
        wiring, is_logistic = self.wiring(), rows.are_classes and self.n_outputs == 1
        if is_logistic:
            wiring = wiring._replace(functions=np.append(self.functions[:-1], np.uint32(CODES["logistic"])))
        rule: Any = "logistic" if is_logistic else "softmax" if rows.are_classes else "value"
        return Network.from_wiring(wiring, self.ids, n_inputs=rows.n_inputs, n_outputs=self.n_outputs, rule=rule)

    def plus_links(self, nodes: Any, sources: Any, weights: Any) -> "Genome":
        """A link that exists already has the new weight added to its own."""
        n_slots = self.first_node + len(self.ids)
        pairs = np.concatenate((self.nodes * n_slots + self.sources, np.multiply(nodes, n_slots) + sources))
        order = pairs.argsort(kind="stable")
        pairs = pairs[order]
        starts = np.flatnonzero(np.concatenate(([True], pairs[1:] != pairs[:-1])))
        all_nodes, all_sources = np.divmod(pairs[starts], n_slots)
        summed = np.add.reduceat(np.concatenate((self.weights, weights))[order], starts)
        return replace(self, nodes=all_nodes, sources=all_sources, weights=summed)

    def plus_node(self, index: int, node_id: int, function: int) -> "Genome":
        return replace(
            self,
            ids=np.concatenate((self.ids[:index], [node_id], self.ids[index:])),
            functions=np.concatenate((self.functions[:index], [np.uint32(function)], self.functions[index:])),
            nodes=self.nodes + (self.nodes >= index),
            sources=self.sources + (self.sources >= self.first_node + index),
        )

    def keeping(self, links: np.ndarray) -> "Genome":
        """Only these links, without the nodes that then feed no output or no longer depend on an input."""
        genome = replace(self, nodes=self.nodes[links], sources=self.sources[links], weights=self.weights[links])
        if not self.n_hidden:
            return genome
        wiring = genome.wiring()
        find_needed(wiring, self.first_node - 1, self.n_outputs)
        alive = wiring.needed
        alive[: self.first_node] = True
        alive[self.first_node : -self.n_outputs] &= (
            np.bincount(genome.nodes, genome.sources != BIAS, len(self.ids))[: self.n_hidden] > 0
        )
        if alive.all():
            return genome
        new_slots, live_nodes = alive.cumsum() - 1, alive[self.first_node :]
        renumbered = replace(
            genome,
            ids=self.ids[live_nodes],
            functions=self.functions[live_nodes],
            nodes=new_slots[self.first_node + genome.nodes] - self.first_node,
            sources=new_slots[genome.sources],
        )
        return renumbered.keeping(live_nodes[genome.nodes] & alive[genome.sources])
