"""The losses that weights are fitted to: half the squared error, or for classes the cross-entropy of the outputs."""

import numpy as np

from neuro.jit.decorators import compiled, entry_point
from neuro.jit.lanes import exponential, larger, load, logarithm, multiply_add, repeated, store, total
from neuro.network.evaluator import Wiring, evaluate_tile
from neuro.network.rows import BIAS, Rows


@compiled
def predict_tile(wiring: Wiring, rows: Rows, tile: int, values: np.ndarray, expected: np.ndarray) -> float:
    """Evaluate a tile, put its predicted targets or probabilities into `expected`, and return its loss."""
    inputs = rows.inputs[tile]
    targets = rows.targets[tile]
    n_nodes = len(wiring.functions)
    evaluate_tile(wiring, n_nodes, inputs, values)
    outputs = values[len(inputs) + n_nodes - len(targets) :]
    loss = repeated(0.0)
    if not rows.are_classes:
        for output in range(len(targets)):
            store(expected, output, load(outputs, output))
            residual = load(outputs, output) - load(targets, output)
            loss = multiply_add(residual, residual, loss)
        return 0.5 * total(loss * load(inputs, BIAS))
    # With two classes there is one output, and the first class has a logit of 0.
    largest = repeated(0.0) if len(targets) == 1 else load(outputs, 0)
    for output in range(len(targets)):
        largest = larger(largest, load(outputs, output))
    normaliser = exponential(0.0 - largest) if len(targets) == 1 else repeated(0.0)
    for output in range(len(targets)):
        store(expected, output, exponential(load(outputs, output) - largest))
        normaliser = normaliser + load(expected, output)
        loss = multiply_add(load(targets, output), load(outputs, output), loss)
    for output in range(len(targets)):
        store(expected, output, load(expected, output) / normaliser)
    return total((largest - loss + logarithm(normaliser)) * load(inputs, BIAS))


@entry_point
def sum_loss(
    wiring: Wiring, rows: Rows, first_tile: int, end_tile: int, values: np.ndarray, expected: np.ndarray
) -> float:
    """Return the loss over a range of tiles. `values` and `expected` are room for one tile."""
    loss = 0.0
    for tile in range(first_tile, end_tile):
        loss += predict_tile(wiring, rows, tile, values, expected)
    return loss
