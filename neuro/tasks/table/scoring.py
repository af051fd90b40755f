"""A table's losses, as compiled code. An algorithm's compiled loop calls them, so that Python has no part in it."""

import numpy as np

from neuro.jit.decorators import entry_point, inlined
from neuro.network.evaluator import CHUNK_TILES, Wiring, sum_errors
from neuro.network.rows import Rows


@inlined
def selection_loss(squared: float, wrong: float, rows: Rows) -> float:
    """Return the error, from the sums of squared errors and wrong labels.

    For classes, the squared error adds less than one wrong label, so that it only breaks ties.
    """
    mean_squared = squared / (rows.n_rows * rows.targets.shape[1])
    if rows.are_classes:
        return (wrong + mean_squared / (1 + mean_squared)) / rows.n_rows
    return mean_squared


@inlined
def absolute_fitness(absolute: float, rows: Rows) -> float:
    """Return the VAFNN paper's fitness, 1 less the mean absolute error, from the sum of absolute errors."""
    return 1 - absolute / (rows.n_rows * rows.targets.shape[1])


@entry_point
def error_and_loss(wiring: Wiring, rows: Rows, values: np.ndarray) -> tuple[float, float]:
    """Return a network's error, exactly as `Network.error` sums it, and its `selection_loss`."""
    error = all_squared = all_wrong = 0.0
    for tile in range(0, len(rows.inputs), CHUNK_TILES):
        squared, _, wrong = sum_errors(wiring, len(wiring.functions), rows, values, (tile, tile + CHUNK_TILES))
        error += wrong if rows.are_classes else squared / rows.targets.shape[1]
        all_squared += squared
        all_wrong += wrong
    return error / rows.n_rows, selection_loss(all_squared, all_wrong, rows)
