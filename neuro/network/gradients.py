"""The loss's gradient and Gauss-Newton curvature, by back-propagation through the evaluator's own values."""

from typing import Any, NamedTuple

import numpy as np

from neuro.jit import vector_math
from neuro.jit.decorators import compiled, entry_point, inlined, summing
from neuro.jit.lanes import (
    LANES_TYPE,
    Lanes,
    allocate,
    larger,
    load,
    multiply_add,
    primitive,
    repeated,
    square_root,
    store,
)
from neuro.jit.vector_math import LANES, Vector
from neuro.network.activations import LIMIT
from neuro.network.evaluator import Wiring, node_sum, switch_on_function
from neuro.network.losses import predict_tile
from neuro.network.rows import BIAS, Rows

BATCH_TILES = 8
"""Tiles whose Jacobian is held at once."""

_STEEPEST = 1e4
_FLATTEST_LOSS = 1e-10
_BLOCK = 3


class Tape(NamedTuple):
    """Room for a batch of tiles. It serves any network up to the size that it was made for."""

    values: np.ndarray  # (tiles, slots, LANES)
    slopes: np.ndarray  # (tiles, nodes, LANES)
    expected: np.ndarray  # (tiles, outputs, LANES)
    influence: np.ndarray  # (nodes, LANES): how one output changes with each node's sum
    reaches: np.ndarray  # per node: whether it feeds that output
    links: np.ndarray  # the link of each row of a Jacobian
    jacobian: np.ndarray  # (links, rows of the batch)
    mean_jacobian: np.ndarray  # the same, averaged over the classes by their probability

    def holds(self, n_nodes: int, n_links: int) -> bool:
        """Ask before use, because compiled code does not check bounds."""
        return n_nodes <= len(self.reaches) and n_links + _BLOCK <= len(self.links)


def empty_tape(n_inputs: int, n_outputs: int, max_nodes: int, max_links: int) -> Tape:
    n_rows = max_links + _BLOCK
    return Tape(
        values=allocate(BATCH_TILES, 1 + n_inputs + max_nodes),
        slopes=allocate(BATCH_TILES, max_nodes),
        expected=allocate(BATCH_TILES, n_outputs),
        influence=allocate(max_nodes),
        reaches=np.zeros(max_nodes, np.bool_),
        links=np.zeros(n_rows, np.int64),
        jacobian=allocate(n_rows, BATCH_TILES).reshape(n_rows, -1),
        mean_jacobian=allocate(n_rows, BATCH_TILES).reshape(n_rows, -1),
    )


@primitive(LANES_TYPE)
def _slope(builder: Any, code: Any, node_sum: Vector, value: Vector) -> Vector:
    x = vector_math.clip(node_sum, -LIMIT, LIMIT)
    slope = switch_on_function(builder, code, lambda activation: activation.slope(vector_math, x, value))
    # Slopes too small to matter would multiply into denormal numbers, which are slow.
    return vector_math.where(abs(slope) < 1e-7, 0, vector_math.clip(slope, -_STEEPEST, _STEEPEST))


@compiled
def record_tile(wiring: Wiring, rows: Rows, tile: int, tape: Tape, place: int) -> float:
    """Put a tile's values and slopes at this place of the tape, and return its loss."""
    inputs, values = rows.inputs[tile], tape.values[place]
    loss = predict_tile(wiring, rows, tile, values, tape.expected[place])
    for node in range(len(wiring.functions)):
        slope = _slope(wiring.functions[node], node_sum(wiring, node, inputs, values), load(values, len(inputs) + node))
        store(tape.slopes[place], node, slope)
    return loss


@compiled
def trace_influence(wiring: Wiring, first_node: int, output_node: int, tape: Tape, place: int) -> None:
    """Fill `tape.reaches`, and `tape.influence` where that is true."""
    for node in range(len(wiring.functions)):
        tape.reaches[node] = node == output_node
    store(tape.influence, output_node, repeated(1.0))
    for node in range(output_node, -1, -1):
        if tape.reaches[node]:
            influence = load(tape.influence, node) * load(tape.slopes[place], node)
            store(tape.influence, node, influence)
            for link in range(wiring.first_link[node], wiring.first_link[node + 1]):
                source = wiring.sources[link] - first_node
                if source >= 0:
                    so_far = load(tape.influence, source) if tape.reaches[source] else repeated(0.0)
                    store(tape.influence, source, multiply_add(influence, wiring.weights[link], so_far))
                    tape.reaches[source] = True


@inlined
def output_curvature(rows: Rows, expected: Lanes, ignore_rivals: bool) -> Lanes:
    """The loss's second derivative by one output. For a softmax the other classes' part can be left for later."""
    if not rows.are_classes:
        return repeated(1.0)
    return larger(expected if ignore_rivals else expected * (1.0 - expected), _FLATTEST_LOSS)


@entry_point
def add_normal_equations(
    wiring: Wiring, rows: Rows, first_tile: int, end_tile: int, tape: Tape, sums: np.ndarray
) -> float:
    """Add to the lower triangle of `sums` the curvature, with the downhill gradient as a last row. Return the loss."""
    n_links, n_outputs = len(wiring.weights), rows.targets.shape[1]
    is_softmax, loss = rows.are_classes and n_outputs > 1, 0.0
    for batch in range(first_tile, end_tile, BATCH_TILES):
        n_tiles = min(BATCH_TILES, end_tile - batch)
        for place in range(n_tiles):
            loss += record_tile(wiring, rows, batch + place, tape, place)
        for index in range(n_links * BATCH_TILES * is_softmax):
            store(tape.mean_jacobian, index, repeated(0.0))
        for output in range(n_outputs):
            count = 0
            for place in range(n_tiles):
                count = write_jacobian(wiring, rows, (batch + place, output), tape, place)
            _add_products(tape.jacobian, tape.links[:count], n_tiles * LANES, 1.0, sums)
        if is_softmax:
            for link in range(n_links):
                tape.links[link] = link
            _add_products(tape.mean_jacobian, tape.links[:n_links], n_tiles * LANES, -1.0, sums)
    return loss


@inlined
def write_jacobian(wiring: Wiring, rows: Rows, which: tuple[int, int], tape: Tape, place: int) -> int:
    """For one tile and output: a row for each link that matters to it, and one for the residual. Return how many."""
    tile, output = which
    inputs, n_outputs, n_nodes = rows.inputs[tile], rows.targets.shape[1], len(wiring.functions)
    is_softmax, expected = rows.are_classes and n_outputs > 1, load(tape.expected[place], output)
    root = square_root(output_curvature(rows, expected, is_softmax))
    trace_influence(wiring, len(inputs), n_nodes - n_outputs + output, tape, place)
    count = 0
    for node in range(n_nodes):
        if not tape.reaches[node]:
            continue
        scaled = load(tape.influence, node) * root * load(inputs, BIAS)
        for link in range(wiring.first_link[node], wiring.first_link[node + 1]):
            source = wiring.sources[link]
            row = scaled * load(inputs if source < len(inputs) else tape.values[place], source)
            store(tape.jacobian[count], place, row)
            if is_softmax:
                store(tape.mean_jacobian[link], place, multiply_add(row, root, load(tape.mean_jacobian[link], place)))
            tape.links[count], count = link, count + 1
    store(tape.jacobian[count], place, (load(rows.targets[tile], output) - expected) / root)
    tape.links[count] = len(wiring.weights)
    return count + 1


@compiled
def _add_products(matrix: np.ndarray, links: np.ndarray, width: int, sign: float, sums: np.ndarray) -> None:
    for top in range(0, len(links), _BLOCK):
        for left in range(0, top + 1, _BLOCK):
            products = _block_products(matrix[top:], matrix[left:], width)
            for row in range(top, min(top + _BLOCK, len(links))):
                for column in range(left, min(left + _BLOCK, row + 1)):
                    sums[links[row], links[column]] += sign * products[_BLOCK * (row - top) + column - left]


@summing
def _block_products(first: np.ndarray, second: np.ndarray, width: int) -> tuple[Any, ...]:
    """Three rows times three rows. Nine sums for six loads is what keeps the multipliers busy."""
    ax = ay = az = bx = by = bz = cx = cy = cz = np.float32(0)
    for index in range(width):
        a, b, c = first[0, index], first[1, index], first[2, index]
        x, y, z = second[0, index], second[1, index], second[2, index]
        ax, ay, az = ax + a * x, ay + a * y, az + a * z
        bx, by, bz = bx + b * x, by + b * y, bz + b * z
        cx, cy, cz = cx + c * x, cy + c * y, cz + c * z
    return ax, ay, az, bx, by, bz, cx, cy, cz
