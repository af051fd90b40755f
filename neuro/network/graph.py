"""The one network type, which every algorithm hands out."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from neuro.jit.lanes import allocate
from neuro.network.activations import ACTIVATIONS, ZERO
from neuro.network.evaluator import (
    THRESHOLD,
    Wiring,
    find_needed,
    measure_error,
    record_last_nodes,
    slot_values,
)
from neuro.network.rows import BIAS, Rows, untile

OutputRule = Literal["value", "threshold", "largest", "logistic", "softmax"]
"""How outputs become a prediction: as they are, one output against 0.5, or the class with the largest output.

The last two choose classes in the same way, and also give probabilities: the one output, which is a logistic node, or
the softmax of all of them.
"""


def rule_for(rows: Rows) -> OutputRule:
    """Return the output rule for these rows, for a network that gives no probabilities."""
    if not rows.are_classes:
        return "value"
    return "threshold" if rows.n_outputs == 1 else "largest"


class Node(NamedTuple):
    """A node written out, for building and editing networks."""

    id: int
    function: int
    links: Sequence[tuple[int, float]]  # (the source's id, the weight); -id is that node's value at the step before


@dataclass(frozen=True, eq=False)
class Network:
    """An immutable graph in flat arrays.

    Values live in slots: the bias, then the inputs, then the nodes in an order in which each reads only earlier slots,
    with the outputs last. The id of the bias or an input is its slot. A node's id stays the same as it evolves.

    After those come the memory slots, with each node's value at the step before, which recurrent links read. The
    methods that take rows treat every row as a first step, at which memory is 0. `ActiveNetwork` takes further steps.
    """

    n_inputs: int
    n_outputs: int
    rule: OutputRule
    node_ids: np.ndarray
    functions: np.ndarray
    first_link: np.ndarray
    sources: np.ndarray
    weights: np.ndarray
    former_hidden_ids: tuple[int, ...] = ()
    """The hidden nodes of the network that it was edited or pruned from, so that each can keep its name."""

    def __post_init__(self) -> None:
        for array in (self.node_ids, self.functions, self.first_link, self.sources, self.weights):
            array.flags.writeable = False

    @classmethod
    def from_wiring(
        cls, wiring: Wiring, node_ids: np.ndarray, *, n_inputs: int, n_outputs: int, rule: OutputRule
    ) -> "Network":
        """Build a network from a copy of the part of a wiring that is in use."""
        n_nodes = len(node_ids)
        n_links = wiring.first_link[n_nodes]
        return cls(
            n_inputs=n_inputs,
            n_outputs=n_outputs,
            rule=rule,
            node_ids=node_ids.astype(np.int64),
            functions=wiring.functions[:n_nodes].copy(),
            first_link=wiring.first_link[: n_nodes + 1].copy(),
            sources=wiring.sources[:n_links].copy(),
            weights=wiring.weights[:n_links].copy(),
        )

    @classmethod
    def from_nodes(cls, nodes: Iterable[Node], *, n_inputs: int, n_outputs: int, rule: OutputRule) -> "Network":
        """Build a network from nodes that each read only the bias, inputs, earlier nodes and any node's memory."""
        nodes = list(nodes)
        slots = {slot: slot for slot in range(1 + n_inputs)}
        memory = {-node.id: slot for slot, node in enumerate(nodes, 1 + n_inputs + len(nodes))}
        sources = []
        for node in nodes:
            sources += [memory[source] if source < 0 else slots[source] for source, _ in node.links]
            slots[node.id] = len(slots)
        return cls(
            n_inputs=n_inputs,
            n_outputs=n_outputs,
            rule=rule,
            node_ids=np.array([node.id for node in nodes], np.int64),
            functions=np.array([node.function for node in nodes], np.uint32),
            first_link=np.cumsum([0, *(len(node.links) for node in nodes)], dtype=np.uint32),
            sources=np.array(sources, np.uint32),
            weights=np.array([weight for node in nodes for _, weight in node.links], np.float32),
        )

    def nodes(self) -> list[Node]:
        """Return the nodes written out, in evaluation order."""
        links = list(zip(self.source_ids.tolist(), self.weights.tolist(), strict=True))
        starts = self.first_link.tolist()
        return [
            Node(node_id, function, links[starts[index] : starts[index + 1]])
            for index, (node_id, function) in enumerate(
                zip(self.node_ids.tolist(), self.functions.tolist(), strict=True)
            )
        ]

    @property
    def first_node(self) -> int:
        """The first slot that holds a node."""
        return 1 + self.n_inputs

    @property
    def slot_ids(self) -> np.ndarray:
        """Per slot, the id of the bias, input or node that it holds."""
        return np.concatenate([np.arange(self.first_node), self.node_ids])

    @property
    def source_ids(self) -> np.ndarray:
        """Per link, the id that it reads, which is negated for a recurrent link."""
        return np.concatenate([self.slot_ids, -self.node_ids])[self.sources]

    @property
    def recurrent_links(self) -> np.ndarray:
        """Per link, whether it reads a node's value at the step before."""
        return self.sources >= self.first_node + len(self.functions)

    @cached_property
    def is_recurrent(self) -> bool:
        """Whether any link reads a node's value at the step before."""
        return bool(self.recurrent_links.any())

    @property
    def origins(self) -> np.ndarray:
        """Per link, the slot of the bias, input or node that it reads, whether at this step or the one before."""
        return self.sources - len(self.functions) * self.recurrent_links

    @property
    def numbered_ids(self) -> tuple[int, ...]:
        """The ids of hidden nodes 1, 2 and so on. One that was pruned away leaves its number unused."""
        return tuple(dict.fromkeys([*self.former_hidden_ids, *self.node_ids[: -self.n_outputs].tolist()]))

    @cached_property
    def digest(self) -> str:
        """A short text that is the same for networks with the same nodes, links and weights."""
        wholes = np.concatenate([self.node_ids, self.functions, self.first_link, self.sources], dtype=np.int64)
        return hashlib.sha256(wholes.tobytes() + self.weights.tobytes()).hexdigest()[:12]

    @property
    def targets(self) -> np.ndarray:
        """Per link, the slot that it feeds."""
        slots = np.arange(self.first_node, self.first_node + len(self.functions))
        return slots.repeat(self.first_link[1:] - self.first_link[:-1])

    @cached_property
    def wiring(self) -> Wiring:
        """The network as the evaluator runs it.

        Its arrays are writable copies, because numba would compile the evaluator a second time for read-only ones.
        """
        needed = np.empty(self.first_node + len(self.functions), np.bool_)
        wiring = Wiring(self.functions.copy(), self.first_link.copy(), self.sources.copy(), self.weights.copy(), needed)
        find_needed(wiring, self.n_inputs, self.n_outputs)
        return wiring

    @cached_property
    def live_slots(self) -> np.ndarray:
        """Per slot, whether it can affect an output."""
        live = self.wiring.needed.copy()
        live[self.first_node :] &= self.functions != ZERO
        return live

    @property
    def live_links(self) -> np.ndarray:
        """Per link, whether it can affect an output."""
        return self.live_slots[self.origins] & self.live_slots[self.targets]

    @cached_property
    def remembered_slots(self) -> np.ndarray:
        """The slots of the nodes whose value at the step before is read on the way to an output."""
        return np.unique(self.origins[self.recurrent_links & self.live_slots[self.targets]])

    @property
    def remembered_ids(self) -> list[int]:
        """The ids of the nodes at `remembered_slots`."""
        return self.slot_ids[self.remembered_slots].tolist()

    @cached_property
    def n_connections(self) -> int:
        """The number of weights that can affect an output, biases included."""
        return int(np.count_nonzero(self.live_links))

    @cached_property
    def function_counts(self) -> np.ndarray:
        """Per entry of the activation table, how many hidden nodes that can affect an output have it."""
        hidden = self.functions[: -self.n_outputs][self.live_slots[self.first_node : -self.n_outputs]]
        return np.bincount(hidden, minlength=len(ACTIVATIONS))

    @cached_property
    def n_hidden(self) -> int:
        """The number of hidden nodes that can affect an output."""
        return int(self.function_counts.sum())

    @property
    def biases(self) -> np.ndarray:
        """Per node, its bias, or NaN if it has none."""
        biases = np.full(len(self.functions), np.nan)
        from_bias = self.sources == BIAS
        biases[self.targets[from_bias] - self.first_node] = self.weights[from_bias]
        return biases

    def outputs(self, rows: Rows) -> np.ndarray:
        """Return the output nodes' values, as a (rows, outputs) array."""
        return self._last_nodes(self.wiring, rows, self.n_outputs)

    def node_outputs(self, rows: Rows) -> np.ndarray:
        """Return every node's value, even if no output needs it, as a (rows, nodes) array."""
        wiring = self.wiring._replace(needed=np.ones_like(self.wiring.needed))
        return self._last_nodes(wiring, rows, len(self.functions))

    def predict(self, rows: Rows) -> np.ndarray:
        """Return the scaled targets, or for classes the index of each row's class."""
        outputs = self.outputs(rows)
        if self.rule == "value":
            return outputs
        if self.n_outputs == 1:
            return (outputs[:, 0] > THRESHOLD).astype(np.intp)
        return outputs.argmax(axis=1)

    def probabilities(self, rows: Rows) -> np.ndarray:
        """Return a (rows, classes) array of probabilities. Only the logistic and softmax rules give them."""
        outputs = self.outputs(rows).astype(np.float64)
        if self.rule == "logistic":
            return np.hstack([1 - outputs, outputs])
        if self.rule != "softmax":
            raise ValueError("This network gives no probabilities.")
        exponentials = np.exp(outputs - outputs.max(axis=1, keepdims=True))
        return exponentials / exponentials.sum(axis=1, keepdims=True)

    def error(self, rows: Rows) -> float:
        """Return the share of wrong labels for classes, and otherwise the mean squared error of the scaled targets."""
        self._check_width(rows.inputs, self.first_node)
        self._check_width(rows.targets, self.n_outputs)
        error, _, _ = measure_error(self.wiring, rows, slot_values(self.wiring))
        return error

    def _last_nodes(self, wiring: Wiring, rows: Rows, count: int) -> np.ndarray:
        self._check_width(rows.inputs, self.first_node)
        recorded = allocate(len(rows.inputs), count)
        record_last_nodes(wiring, rows, slot_values(wiring), recorded)
        return untile(recorded, rows.n_rows)

    @staticmethod
    def _check_width(tiles: np.ndarray, width: int) -> None:
        # Compiled code does not check bounds.
        if tiles.shape[1] != width:
            raise ValueError("These rows were encoded for another network.")
