"""A table's losses, as compiled code. An algorithm's compiled loop calls them, so that Python has no part in it."""

import numpy as np

from neuro.jit.decorators import entry_point, inlined
from neuro.network.evaluator import Wiring, measure_error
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
    """Return a network's error and its `selection_loss`."""
    error, squared, wrong = measure_error(wiring, rows, values)
    return error, selection_loss(squared, wrong, rows)
