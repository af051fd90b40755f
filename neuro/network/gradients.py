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

_MAX_SLOPE = 1e4
_MIN_CURVATURE = 1e-10
_BLOCK = 3


class Tape(NamedTuple):
    """What back-propagation records for a batch of tiles. It serves any network up to the size that it was made for."""

    values: np.ndarray  # (tiles, slots, LANES)
    slopes: np.ndarray  # (tiles, nodes, LANES)
    expected: np.ndarray  # (tiles, outputs, LANES)
    influence: np.ndarray  # (nodes, LANES): how one output changes with each node's sum
    reaches: np.ndarray  # per node: whether it feeds that output
    links: np.ndarray  # the link of each row of a Jacobian
    jacobian: np.ndarray  # (links, rows of the batch)
    mean_jacobian: np.ndarray  # the same, averaged over the classes by their probability

    def holds(self, n_nodes: int, n_links: int) -> bool:
        """Return whether a network of this size fits. Ask before use, because compiled code does not check bounds."""
        return n_nodes <= len(self.reaches) and n_links + _BLOCK <= len(self.links)


def empty_tape(n_inputs: int, n_outputs: int, max_nodes: int, max_links: int) -> Tape:
    """Return a tape for networks up to this size."""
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
    return vector_math.where(abs(slope) < 1e-7, 0, vector_math.clip(slope, -_MAX_SLOPE, _MAX_SLOPE))


@compiled
def record_tile(wiring: Wiring, rows: Rows, tile: int, tape: Tape, place: int) -> float:
    """Record a tile's values and slopes at this place in the tape's batch, and return its loss."""
    inputs = rows.inputs[tile]
    values = tape.values[place]
    loss = predict_tile(wiring, rows, tile, values, tape.expected[place])
    for node in range(len(wiring.functions)):
        slope = _slope(wiring.functions[node], node_sum(wiring, node, inputs, values), load(values, len(inputs) + node))
        store(tape.slopes[place], node, slope)
    return loss


@compiled
def trace_influence(wiring: Wiring, first_node: int, output_node: int, tape: Tape, place: int) -> None:
    """Back-propagate from one output: fill `tape.reaches`, and `tape.influence` where that is true."""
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
def output_curvature(rows: Rows, expected: Lanes, is_softmax: bool) -> Lanes:
    """Return the loss's second derivative by one output.

    With `is_softmax`, the part that couples the classes is left out, for the caller to subtract.
    """
    if not rows.are_classes:
        return repeated(1.0)
    if is_softmax:
        return larger(expected, _MIN_CURVATURE)
    return larger(expected * (1.0 - expected), _MIN_CURVATURE)


@entry_point
def add_normal_equations(
    wiring: Wiring, rows: Rows, first_tile: int, end_tile: int, tape: Tape, equations: np.ndarray
) -> float:
    """Add a range of tiles to the normal equations, and return their loss.

    `equations` holds the curvature in its lower triangle, and the downhill gradient in an extra last row.
    """
    n_links = len(wiring.weights)
    n_outputs = rows.targets.shape[1]
    is_softmax = rows.are_classes and n_outputs > 1
    loss = 0.0
    for batch in range(first_tile, end_tile, BATCH_TILES):
        n_tiles = min(BATCH_TILES, end_tile - batch)
        for place in range(n_tiles):
            loss += record_tile(wiring, rows, batch + place, tape, place)
        if is_softmax:
            for index in range(n_links * BATCH_TILES):
                store(tape.mean_jacobian, index, repeated(0.0))
        for output in range(n_outputs):
            count = 0
            for place in range(n_tiles):
                count = write_jacobian(wiring, rows, (batch + place, output), tape, place)
            _add_products(tape.jacobian, tape.links[:count], n_tiles * LANES, 1.0, equations)
        if is_softmax:
            for link in range(n_links):
                tape.links[link] = link
            _add_products(tape.mean_jacobian, tape.links[:n_links], n_tiles * LANES, -1.0, equations)
    return loss


@inlined
def write_jacobian(wiring: Wiring, rows: Rows, tile_and_output: tuple[int, int], tape: Tape, place: int) -> int:
    """Write the Jacobian of one output on one tile, and return how many rows it has.

    It has a row for each link that affects the output, and a last one for the residual.
    """
    tile, output = tile_and_output
    inputs = rows.inputs[tile]
    n_outputs = rows.targets.shape[1]
    n_nodes = len(wiring.functions)
    is_softmax = rows.are_classes and n_outputs > 1
    expected = load(tape.expected[place], output)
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
            tape.links[count] = link
            count += 1
    store(tape.jacobian[count], place, (load(rows.targets[tile], output) - expected) / root)
    tape.links[count] = len(wiring.weights)
    return count + 1


@compiled
def _add_products(matrix: np.ndarray, links: np.ndarray, width: int, sign: float, equations: np.ndarray) -> None:
    """Add the product of each pair of the matrix's rows to the entry of `equations` for their two links."""
    for top in range(0, len(links), _BLOCK):
        for left in range(0, top + 1, _BLOCK):
            products = _block_products(matrix[top:], matrix[left:], width)
            for row in range(top, min(top + _BLOCK, len(links))):
                for column in range(left, min(left + _BLOCK, row + 1)):
                    equations[links[row], links[column]] += sign * products[_BLOCK * (row - top) + column - left]


@summing
def _block_products(first: np.ndarray, second: np.ndarray, width: int) -> tuple[Any, ...]:
    """Return the products of three rows with three rows. Nine sums for six loads keeps the multipliers busy."""
    # Separate variables stay in registers, where an array would not.
    ax = ay = az = bx = by = bz = cx = cy = cz = np.float32(0)
    for index in range(width):
        a, b, c = first[0, index], first[1, index], first[2, index]
        x, y, z = second[0, index], second[1, index], second[2, index]
        ax, ay, az = ax + a * x, ay + a * y, az + a * z
        bx, by, bz = bx + b * x, by + b * y, bz + b * z
        cx, cy, cz = cx + c * x, cy + c * y, cz + c * z
    return ax, ay, az, bx, by, bz, cx, cy, cz
