"""The part of an ONNX export that evaluates the network. Its sums are matrix products."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from neuro.export.onnx_graph import Graph
from neuro.export.tracing import trace
from neuro.network.activations import ACTIVATIONS, LIMIT, ZERO
from neuro.network.graph import Network
from neuro.network.rows import BIAS

_MOST_CELLS_PER_CONNECTION = 4
"""Nodes share a matrix only while this holds, so that a sparse network gets no large matrix of zeros."""


class _Sum(NamedTuple):
    """A node's slot, with the slots and weights that it adds up."""

    slot: int
    sources: np.ndarray
    weights: np.ndarray


def evaluate_network(
    graph: Graph, network: Network, inputs: dict[int, str], shape: str, states: Sequence[str]
) -> list[str]:
    """Add the network to the graph and return its outputs. Each value is a tensor of `shape`: a number for each row.

    `states` names the memory before and after the step, if the network has any.
    """
    values = inputs | {BIAS: graph.add("Expand", 1, shape)}
    remembered = network.remembered_slots.tolist()
    for column, slot in enumerate(remembered):
        values[slot + len(network.functions)] = graph.add("Gather", states[0], np.int64(column), axis=1)
    for layer in _layers(network):
        for block in _blocks(layer):
            sources, matrix = _weight_matrix(block)
            product = graph.add("MatMul", matrix, graph.stack([values[source] for source in sources]))
            totals = graph.add("Clip", product, -LIMIT, LIMIT)
            for index, node in enumerate(block):
                activation = ACTIVATIONS[network.functions[node.slot - network.first_node]]
                values[node.slot] = trace(activation.formula, graph.add("Gather", totals, np.int64(index)), graph.emit)
    if remembered:
        graph.add("Transpose", graph.stack([values[slot] for slot in remembered]), output=states[1])
    n_slots = len(network.slot_ids)
    return [values[slot] for slot in range(n_slots - network.n_outputs, n_slots)]


def _needed_sums(network: Network) -> Iterator[_Sum]:
    for index in np.flatnonzero(network.wiring.needed[network.first_node :]).tolist():
        slot = network.first_node + index
        links = slice(network.first_link[index], network.first_link[index + 1])
        if network.functions[index] == ZERO or links.start == links.stop:
            yield _Sum(slot, np.array([BIAS]), np.zeros(1))
        else:
            yield _Sum(slot, network.sources[links], network.weights[links])


def _layers(network: Network) -> list[list[_Sum]]:
    """Group the needed nodes so that each reads only earlier groups."""
    depths = np.zeros(len(network.slot_ids) + len(network.functions), int)
    layers = defaultdict(list)
    for node in _needed_sums(network):
        depths[node.slot] = 1 + depths[node.sources].max()
        layers[depths[node.slot]].append(node)
    return [layers[depth] for depth in sorted(layers)]


def _blocks(layer: list[_Sum]) -> Iterator[list[_Sum]]:
    """Split a layer into groups of nodes whose weights fill enough of one matrix."""
    block: list[_Sum] = []
    sources: set[int] = set()
    n_connections = 0
    for node in layer:
        sources.update(node.sources.tolist())
        n_connections += len(node.sources)
        if (len(block) + 1) * len(sources) > _MOST_CELLS_PER_CONNECTION * n_connections:
            yield block
            block = []
            sources = set(node.sources.tolist())
            n_connections = len(node.sources)
        block.append(node)
    yield block


def _weight_matrix(block: list[_Sum]) -> tuple[list[int], np.ndarray]:
    """Return the slots that a block reads, and its weights with a row for each node and a column for each slot."""
    sources = np.unique(np.concatenate([node.sources for node in block]))
    matrix = np.zeros((len(block), len(sources)), np.float32)
    for row, node in zip(matrix, block, strict=True):
        row[sources.searchsorted(node.sources)] = node.weights
    return sources.tolist(), matrix
