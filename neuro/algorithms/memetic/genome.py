"""A memetic genome, and the edits that make one from another."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from neuro.network.activations import CODES, IDENTITY
from neuro.network.evaluator import Wiring, find_needed
from neuro.network.graph import Network, OutputRule
from neuro.network.packing import Graph
from neuro.network.rows import BIAS, Rows

N_KINDS = 6
FROM_INPUT = 1
OUTPUT_BIAS = 3
DIRECT = 4
"""Kinds of link: from an input to a hidden node, from the bias to an output, and from an input to an output."""


@dataclass(frozen=True, eq=False)
class Genome:
    """A network under search. Its nodes are in evaluation order, with linear outputs last.

    Its links are sorted by the node that they feed.
    """

    first_node: int
    n_outputs: int
    ids: np.ndarray
    functions: np.ndarray
    fed_nodes: np.ndarray  # per link, the index of the node that it feeds
    sources: np.ndarray  # per link, the slot that it reads
    weights: np.ndarray

    @classmethod
    def empty(cls, n_inputs: int, n_outputs: int) -> "Genome":
        """Return a genome that has only outputs, and no links."""
        first_node = 1 + n_inputs
        ids = first_node + np.arange(n_outputs)
        functions = np.full(n_outputs, IDENTITY, np.uint32)
        no_links = np.empty(0, np.int64)
        return cls(first_node, n_outputs, ids, functions, no_links, no_links, np.empty(0))

    @classmethod
    def of(cls, graph: Graph, n_inputs: int, n_outputs: int) -> "Genome":
        """Return the genome of a graph whose links are sorted by the node that they feed."""
        return cls(
            first_node=1 + n_inputs,
            n_outputs=n_outputs,
            ids=graph.node_ids.copy(),
            functions=graph.functions.copy(),
            fed_nodes=graph.targets.astype(np.int64) - 1 - n_inputs,
            sources=graph.sources.astype(np.int64),
            weights=graph.weights.astype(float),
        )

    @property
    def size(self) -> int:
        """The number of links."""
        return len(self.weights)

    @property
    def n_hidden(self) -> int:
        """The number of hidden nodes."""
        return len(self.ids) - self.n_outputs

    @cached_property
    def kinds(self) -> np.ndarray:
        """Each link's kind: from the bias, an input or a node into a hidden node (0 to 2), or an output (3 to 5)."""
        kinds = np.array([BIAS + 1, self.first_node]).searchsorted(self.sources, side="right")
        kinds[self.fed_nodes >= self.n_hidden] += OUTPUT_BIAS
        return kinds

    def wiring(self) -> Wiring:
        """Return the wiring for the evaluator, with a copy of the weights that fitting may overwrite."""
        needed = np.ones(self.first_node + len(self.ids), np.bool_)
        return Wiring(
            self.functions, self._first_link, self.sources.astype(np.uint32), self.weights.astype(np.float32), needed
        )

    @cached_property
    def _first_link(self) -> np.ndarray:
        return self.fed_nodes.searchsorted(np.arange(len(self.ids) + 1)).astype(np.uint32)

    def network(self, rows: Rows) -> Network:
        """Return the genome as a network. For two classes its output is a logistic node, giving the probability."""
        wiring = self.wiring()
        rule: OutputRule
        if not rows.are_classes:
            rule = "value"
        elif self.n_outputs > 1:
            rule = "softmax"
        else:
            rule = "logistic"
            wiring = wiring._replace(functions=np.append(self.functions[:-1], np.uint32(CODES["logistic"])))
        return Network.from_wiring(wiring, self.ids, n_inputs=rows.n_inputs, n_outputs=self.n_outputs, rule=rule)

    def plus_links(self, nodes: Any, sources: Any, weights: Any) -> "Genome":
        """Return the genome with these links too. A link that exists already has the new weight added to it."""
        n_slots = self.first_node + len(self.ids)
        pairs = np.concatenate((self.fed_nodes * n_slots + self.sources, np.multiply(nodes, n_slots) + sources))
        order = pairs.argsort(kind="stable")
        pairs = pairs[order]
        starts = np.flatnonzero(np.concatenate(([True], pairs[1:] != pairs[:-1])))
        all_nodes, all_sources = np.divmod(pairs[starts], n_slots)
        summed = np.add.reduceat(np.concatenate((self.weights, weights))[order], starts)
        return replace(self, fed_nodes=all_nodes, sources=all_sources, weights=summed)

    def plus_node(self, index: int, node_id: int, function: int) -> "Genome":
        """Return the genome with a node inserted at this index, not yet linked to anything."""
        return replace(
            self,
            ids=np.concatenate((self.ids[:index], [node_id], self.ids[index:])),
            functions=np.concatenate((self.functions[:index], [np.uint32(function)], self.functions[index:])),
            fed_nodes=np.where(self.fed_nodes >= index, self.fed_nodes + 1, self.fed_nodes),
            sources=np.where(self.sources >= self.first_node + index, self.sources + 1, self.sources),
        )

    def keeping(self, links: np.ndarray) -> "Genome":
        """Return the genome with only these links, less the nodes that then feed no output or read no input."""
        genome = replace(
            self, fed_nodes=self.fed_nodes[links], sources=self.sources[links], weights=self.weights[links]
        )
        if not self.n_hidden:
            return genome
        wiring = genome.wiring()
        find_needed(wiring, self.first_node - 1, self.n_outputs)
        alive = wiring.needed
        alive[: self.first_node] = True
        alive[self.first_node : -self.n_outputs] &= (
            np.bincount(genome.fed_nodes, genome.sources != BIAS, len(self.ids))[: self.n_hidden] > 0
        )
        if alive.all():
            return genome
        new_slots = alive.cumsum() - 1
        live_nodes = alive[self.first_node :]
        renumbered = replace(
            genome,
            ids=self.ids[live_nodes],
            functions=self.functions[live_nodes],
            fed_nodes=new_slots[self.first_node + genome.fed_nodes] - self.first_node,
            sources=new_slots[genome.sources],
        )
        return renumbered.keeping(live_nodes[genome.fed_nodes] & alive[genome.sources])
