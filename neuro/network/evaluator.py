"""The one evaluator. It scores populations, draws heat maps and predicts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.core import cgutils

from neuro.jit import vector_math
from neuro.jit.bits import unsigned
from neuro.jit.decorators import compiled, entry_point, inlined
from neuro.jit.lanes import (
    LANES_TYPE,
    Lanes,
    allocate,
    exceeds,
    larger,
    load,
    magnitude,
    multiply_add,
    primitive,
    repeated,
    store,
    total,
)
from neuro.jit.vector_math import FLOATS, Vector
from neuro.network.activations import ACTIVATIONS, LIMIT, ZERO, Activation
from neuro.network.rows import BIAS, Rows

THRESHOLD = 0.5
"""With two classes and one output, an output above this means the second class."""

CHUNK_TILES = 32
"""Tiles summed in float32 before the sum moves to float64. A chunk also stays in cache while a population reads it."""


class Wiring(NamedTuple):
    """A network as the arrays that compiled code runs. The arrays may have spare room.

    The nodes are in an order in which each reads only earlier slots, with the outputs last. Values are laid out as
    the bias, the inputs, the nodes, and then each node's memory: its value at the step before. A recurrent link reads
    the memory of the node at some slot, so its source is that slot plus the number of nodes.
    """

    functions: np.ndarray  # per node
    first_link: np.ndarray  # per node, and one more: node n has the links first_link[n]:first_link[n + 1]
    sources: np.ndarray  # per link, the slot that it reads
    weights: np.ndarray  # per link
    needed: np.ndarray  # per slot, memory apart: whether an output depends on it, at this step or a later one


def empty_wiring(n_inputs: int, n_nodes: int, n_links: int) -> Wiring:
    """Return a wiring with room for this many nodes and links."""
    return Wiring(
        functions=np.zeros(n_nodes, np.uint32),
        first_link=np.zeros(n_nodes + 1, np.uint32),
        sources=np.zeros(n_links, np.uint32),
        weights=np.zeros(n_links, np.float32),
        needed=np.ones(1 + n_inputs + n_nodes, np.bool_),
    )


def slot_values(wiring: Wiring) -> np.ndarray:
    """Return an array with room for one tile's value at every slot. Its memory starts at 0."""
    return allocate(len(wiring.needed) + len(wiring.functions))


def switch_on_function(builder: Any, code: Any, write: Callable[[Activation], Vector]) -> Vector:
    """Write a jump to the instructions that `write` makes for that entry of the activation table."""
    result = cgutils.alloca_once(builder, FLOATS)
    done = builder.append_basic_block("activated")
    branches = builder.switch(code, done)
    for index, activation in enumerate(ACTIVATIONS):
        block = builder.append_basic_block(activation.name)
        branches.add_case(index, block)
        builder.position_at_end(block)
        builder.store(write(activation).value, result)
        builder.branch(done)
    builder.position_at_end(done)
    return Vector(builder, builder.load(result))


@primitive(LANES_TYPE)
def activate(builder: Any, code: Any, node_sum: Vector) -> Vector:
    """Return a node's output, given its function's code and its sum."""
    clamped = vector_math.clip(node_sum, -LIMIT, LIMIT)
    return switch_on_function(builder, code, lambda activation: activation.formula(vector_math, clamped))


@compiled
def mark_needed(wiring: Wiring, first_node: int, n_nodes: int, n_outputs: int) -> None:
    """Mark the slots that an output depends on. A zero node may be needed, but it needs none of its sources."""
    n_slots = first_node + n_nodes
    for slot in range(n_slots):
        wiring.needed[slot] = slot >= n_slots - n_outputs
    # A recurrent link can mark a node that the sweep has passed, and then it takes another.
    while _mark_sources(wiring, first_node, n_nodes):
        pass


@inlined
def _mark_sources(wiring: Wiring, first_node: int, n_nodes: int) -> bool:
    """Mark the sources of the needed nodes, last node first. Return whether a recurrent link marked a new one."""
    first_memory = unsigned(first_node + n_nodes)
    has_grown = False
    for node in range(n_nodes - 1, -1, -1):
        if wiring.needed[unsigned(first_node + node)] and wiring.functions[unsigned(node)] != ZERO:
            for link in range(wiring.first_link[unsigned(node)], wiring.first_link[unsigned(node + 1)]):
                source = wiring.sources[link]
                if source < first_memory:
                    wiring.needed[source] = True
                else:
                    has_grown |= not wiring.needed[source - n_nodes]
                    wiring.needed[source - n_nodes] = True
    return has_grown


@inlined
def node_sum(wiring: Wiring, node: int, inputs: np.ndarray, values: np.ndarray) -> Lanes:
    """Return the weighted sum of a node's sources, for one tile."""
    running = repeated(0.0)
    for link in range(wiring.first_link[node], wiring.first_link[node + 1]):
        source = wiring.sources[link]
        origin = inputs if source < len(inputs) else values
        running = multiply_add(load(origin, source), wiring.weights[link], running)
    return running


@compiled
def evaluate_tile(wiring: Wiring, n_nodes: int, inputs: np.ndarray, values: np.ndarray) -> None:
    """Put each needed node's output for one tile of inputs into `values`."""
    for node in range(n_nodes):
        slot = len(inputs) + node
        if wiring.needed[slot]:
            store(values, slot, activate(wiring.functions[node], node_sum(wiring, node, inputs, values)))


@inlined
def remember(values: np.ndarray, first_node: int, n_nodes: int) -> None:
    """Copy each node's value to its memory. Call it after each step."""
    for slot in range(first_node, first_node + n_nodes):
        store(values, slot + n_nodes, load(values, slot))


@inlined
def wrong_labels(outputs: np.ndarray, targets: np.ndarray) -> Lanes:
    """Return 1 for each row whose label is wrong, and 0 for the others. Among equal outputs the first wins."""
    best = load(outputs, 0)
    right = load(targets, 0)
    if len(targets) == 1:
        return magnitude(exceeds(best, THRESHOLD) - right)
    for output in range(1, len(targets)):
        value = load(outputs, output)
        # Lanes cannot branch, so this takes the target of the new best output by arithmetic.
        right = multiply_add(exceeds(value, best), load(targets, output) - right, right)
        best = larger(best, value)
    return 1.0 - right


@inlined
def sum_errors(
    wiring: Wiring, n_nodes: int, rows: Rows, values: np.ndarray, tiles: tuple[int, int]
) -> tuple[float, float, float]:
    """Return the sums of squared errors, absolute errors and wrong labels over at most `CHUNK_TILES` tiles."""
    n_outputs = rows.targets.shape[1]
    outputs = values[rows.inputs.shape[1] + n_nodes - n_outputs :]
    squared = absolute = wrong = repeated(0.0)
    for tile in range(tiles[0], min(tiles[1], len(rows.inputs))):
        inputs = rows.inputs[tile]
        targets = rows.targets[tile]
        evaluate_tile(wiring, n_nodes, inputs, values)
        for output in range(n_outputs):
            residual = (load(outputs, output) - load(targets, output)) * load(inputs, BIAS)
            squared = multiply_add(residual, residual, squared)
            absolute = absolute + magnitude(residual)
        if rows.are_classes:
            wrong = multiply_add(wrong_labels(outputs, targets), load(inputs, BIAS), wrong)
    return total(squared), total(absolute), total(wrong)


@entry_point
def find_needed(wiring: Wiring, n_inputs: int, n_outputs: int) -> None:
    """Fill `wiring.needed`, for a wiring that has no spare room."""
    mark_needed(wiring, 1 + n_inputs, len(wiring.functions), n_outputs)


@entry_point
def measure_error(wiring: Wiring, rows: Rows, values: np.ndarray) -> tuple[float, float, float]:
    """Return the error, the sum of squared errors and the number of wrong labels.

    The error is the share of wrong labels for classes, and otherwise the mean squared error.
    """
    error = all_squared = all_wrong = 0.0
    for tile in range(0, len(rows.inputs), CHUNK_TILES):
        squared, _, wrong = sum_errors(wiring, len(wiring.functions), rows, values, (tile, tile + CHUNK_TILES))
        error += wrong if rows.are_classes else squared / rows.targets.shape[1]
        all_squared += squared
        all_wrong += wrong
    return error / rows.n_rows, all_squared, all_wrong


@entry_point
def record_last_nodes(wiring: Wiring, rows: Rows, values: np.ndarray, recorded: np.ndarray) -> None:
    """Fill `recorded`, of shape (tiles, n, LANES), with the outputs of the last n nodes."""
    first_slot = len(wiring.needed) - recorded.shape[1]
    for tile in range(len(rows.inputs)):
        evaluate_tile(wiring, len(wiring.functions), rows.inputs[tile], values)
        for column in range(recorded.shape[1]):
            store(recorded[tile], column, load(values, first_slot + column))
