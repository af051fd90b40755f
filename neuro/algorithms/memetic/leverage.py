"""The squared error that each row would have if the weights had been fitted without it, to first order.

A node that exists to fit one outlier lowers the training error a lot, and this error not at all.
"""

import numpy as np

from neuro.jit.decorators import entry_point
from neuro.jit.lanes import larger, load, multiply_add, repeated, total
from neuro.network.evaluator import Wiring
from neuro.network.gradients import Tape, record_tile, write_jacobian
from neuro.network.rows import BIAS, Rows

_TRUSTED_LEVERAGE = 0.85
"""Past this, a row decides its own prediction. Without it there would be no better guess than the mean."""


@entry_point
def sum_left_out_errors(
    wiring: Wiring, rows: Rows, first_tile: int, end_tile: int, tape: Tape, root: np.ndarray, means: np.ndarray
) -> float:
    """`root` is the inverse of the curvature's Cholesky factor, in its lower triangle."""
    errors = 0.0
    for tile in range(first_tile, end_tile):
        place = tile % len(tape.values)
        record_tile(wiring, rows, tile, tape, place)
        for output in range(rows.targets.shape[1]):
            count = write_jacobian(wiring, rows, (tile, output), tape, place) - 1
            leverage, n_earlier = repeated(0.0), 0
            for link in range(len(wiring.weights)):
                n_earlier += tape.links[n_earlier] == link
                whitened = repeated(0.0)
                for row in range(n_earlier):
                    whitened = multiply_add(load(tape.jacobian[row], place), root[link, tape.links[row]], whitened)
                leverage = multiply_add(whitened, whitened, leverage)
            miss = load(tape.jacobian[count], place) / larger(1.0 - leverage, 1 - _TRUSTED_LEVERAGE)
            doubt = larger(leverage - _TRUSTED_LEVERAGE, 0.0) / (1 - _TRUSTED_LEVERAGE)
            guess = doubt * (load(rows.targets[tile], output) - means[output])
            errors += total((miss * miss + guess * guess) * load(rows.inputs[tile], BIAS))
    return errors
