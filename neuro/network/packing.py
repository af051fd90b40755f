"""State as named flat arrays, and the checks that bring it back. Compiled code trusts whatever passes them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from neuro.errors import UserError
from neuro.network.graph import Network, OutputRule

Arrays = dict[str, np.ndarray]
"""Each is flat, and holds 64-bit whole numbers or floats."""

LARGEST_COUNT = 2**60
LARGEST_WEIGHT = 1e20
MAX_NODES = 3000


def pack(**values: Any) -> Arrays:
    """Return each value as a flat array of 64-bit whole numbers or floats."""
    arrays = {name: np.ravel(value) for name, value in values.items()}
    return {name: array.astype(np.float64 if array.dtype.kind == "f" else np.int64) for name, array in arrays.items()}


def within(folder: str, arrays: Arrays) -> Arrays:
    """Return the arrays with a folder put before their names."""
    return {f"{folder}/{name}": array for name, array in arrays.items()}


def require(condition: Any, what: str) -> None:
    """Refuse a file as damaged, naming `what`, unless the condition holds everywhere."""
    if not np.all(condition):
        raise UserError(f"It is damaged: {what} cannot be right.")


class Graph(NamedTuple):
    """A graph with its links in any order. Their ends are slots, and a recurrent link's source is a memory slot."""

    node_ids: np.ndarray
    functions: np.ndarray
    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


def pack_graphs(graphs: Sequence[Graph]) -> Arrays:
    """Return graphs as arrays, one graph after another."""

    def joined(field: str) -> np.ndarray:
        nothing = np.empty(0, np.float64 if field == "weights" else np.int64)
        return np.concatenate([nothing, *(getattr(graph, field) for graph in graphs)], dtype=nothing.dtype)

    sizes = np.array([(len(graph.node_ids), len(graph.weights)) for graph in graphs], np.int64).reshape(-1, 2)
    return pack(n_nodes=sizes[:, 0], n_links=sizes[:, 1], **{field: joined(field) for field in Graph._fields})


def graph_of(network: Network) -> Graph:
    """Return a network's nodes and links as a graph."""
    return Graph(network.node_ids, network.functions, network.sources, network.targets, network.weights)


def pack_networks(networks: Iterable[Network]) -> Arrays:
    """Return networks as arrays, one network after another."""
    return pack_graphs([graph_of(network) for network in networks])


@dataclass(frozen=True)
class Unpacker:
    """A reader of a file's arrays, which checks the type, length and range of each before it returns it."""

    arrays: Mapping[str, np.ndarray]
    codes: np.ndarray
    """Today's code for each function code in the file."""
    n_inputs: int
    n_outputs: int
    rule: OutputRule
    folder: str = ""
    allows_memory: bool = True
    """Whether a graph may have recurrent links. The code that fits a table's weights cannot take them."""

    def within(self, folder: str) -> "Unpacker":
        """Return a reader of the arrays in a folder."""
        return replace(self, folder=f"{self.folder}{folder}/")

    def require(self, condition: Any, name: str) -> None:
        """Refuse the file as damaged, naming this array, unless the condition holds everywhere."""
        require(condition, self.folder + name)

    def has(self, name: str) -> bool:
        """Return whether the file has an array of this name."""
        return self.folder + name in self.arrays

    def wholes(self, name: str, count: int | None = None, low: int = 0, high: int = LARGEST_COUNT) -> np.ndarray:
        """Return an array of whole numbers from `low` to `high`, of length `count` if that is given."""
        return self._checked(name, np.int64, count, low, high)

    def reals(self, name: str, count: int | None = None, low: float = -1e300, high: float = 1e300) -> np.ndarray:
        """Return an array of floats from `low` to `high`, of length `count` if that is given."""
        return self._checked(name, np.float64, count, low, high)

    def whole(self, name: str, low: int = 0, high: int = LARGEST_COUNT) -> int:
        """Return one whole number from `low` to `high`."""
        return int(self.wholes(name, 1, low, high)[0])

    def real(self, name: str, low: float = -1e300, high: float = 1e300) -> float:
        """Return one float from `low` to `high`."""
        return float(self.reals(name, 1, low, high)[0])

    def bits(self, name: str, count: int) -> np.ndarray:
        """Return an array of `count` unsigned 64-bit words."""
        return self.wholes(name, count, -(2**63), 2**63 - 1).view(np.uint64)

    def _checked(self, name: str, dtype: type, count: int | None, low: float, high: float) -> np.ndarray:
        array = self.arrays.get(self.folder + name)
        self.require(array is not None and array.dtype == dtype and count in (None, len(array)), name)
        assert array is not None
        self.require((low <= array) & (array <= high), name)
        return array.copy()

    def graphs(self, count: int | None = None, max_nodes: int = MAX_NODES, max_links: int = 10**8) -> Iterator[Graph]:
        """Yield the graphs that `pack_graphs` stored, each checked to read only earlier slots and memory."""
        n_nodes = self.wholes("n_nodes", count, self.n_outputs, max_nodes)
        n_links = self.wholes("n_links", len(n_nodes), 0, max_links)
        first_node = 1 + self.n_inputs
        all_nodes = int(n_nodes.sum())
        all_links = int(n_links.sum())
        node_ids = self.wholes("node_ids", all_nodes, first_node)
        functions = self.codes[self.wholes("functions", all_nodes, 0, len(self.codes) - 1)].astype(np.uint32)
        sources = self.wholes("sources", all_links)
        targets = self.wholes("targets", all_links, first_node)
        weights = self.reals("weights", all_links, -LARGEST_WEIGHT, LARGEST_WEIGHT)
        n_slots = (first_node + n_nodes).repeat(n_links)
        self.require(targets < n_slots, "targets")
        reads_earlier = (sources < targets) & (sources < n_slots - self.n_outputs)
        reads_memory = (n_slots <= sources) & (sources < 2 * n_slots - first_node) & self.allows_memory
        self.require(reads_earlier | reads_memory, "sources")
        self.require(_are_distinct(node_ids, n_nodes), "node_ids")
        self.require(_are_distinct(targets * (first_node + 2 * max_nodes) + sources, n_links), "sources")
        for nodes, links in zip(spans(n_nodes), spans(n_links), strict=True):
            yield Graph(node_ids[nodes], functions[nodes], sources[links], targets[links], weights[links])

    def ordered_graphs(self, count: int | None = None, **limits: int) -> Iterator[Graph]:
        """Yield the graphs, each also checked to have its links sorted by the node that they feed."""
        for graph in self.graphs(count, **limits):
            self.require(graph.targets[1:] >= graph.targets[:-1], "targets")
            yield graph

    def networks(self, count: int | None = None) -> list[Network]:
        """Return the networks that `pack_networks` stored."""
        return [self._network(graph) for graph in self.ordered_graphs(count)]

    def _network(self, graph: Graph) -> Network:
        first_link = graph.targets.searchsorted(1 + self.n_inputs + np.arange(len(graph.node_ids) + 1))
        links = (first_link.astype(np.uint32), graph.sources.astype(np.uint32), graph.weights.astype(np.float32))
        return Network(self.n_inputs, self.n_outputs, self.rule, graph.node_ids, graph.functions, *links)


def spans(lengths: np.ndarray) -> list[slice]:
    """Return the slices that cut an array into consecutive parts of these lengths."""
    ends = np.cumsum(lengths)
    return list(map(slice, (ends - lengths).tolist(), ends.tolist()))


def _are_distinct(values: np.ndarray, lengths: np.ndarray) -> bool:
    """Return whether no value repeats within any of the consecutive parts of these lengths."""
    owners = np.arange(len(lengths)).repeat(lengths)
    order = np.lexsort((values, owners))
    return bool(((np.diff(values[order]) != 0) | (np.diff(owners) != 0)).all())
