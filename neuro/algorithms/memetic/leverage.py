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
    wiring: Wiring,
    rows: Rows,
    first_tile: int,
    end_tile: int,
    tape: Tape,
    inverse_factor: np.ndarray,
    means: np.ndarray,
) -> float:
    """Return the sum of the squared leave-one-out errors over a range of tiles.

    `inverse_factor` is the inverse of the curvature's Cholesky factor, in its lower triangle, and `means` holds each
    target's mean.
    """
    errors = 0.0
    for tile in range(first_tile, end_tile):
        place = tile % len(tape.values)
        record_tile(wiring, rows, tile, tape, place)
        for output in range(rows.targets.shape[1]):
            count = write_jacobian(wiring, rows, (tile, output), tape, place) - 1
            leverage = repeated(0.0)
            n_earlier = 0
            for link in range(len(wiring.weights)):
                if tape.links[n_earlier] == link:
                    n_earlier += 1
                whitened = repeated(0.0)
                for row in range(n_earlier):
                    whitened = multiply_add(
                        load(tape.jacobian[row], place), inverse_factor[link, tape.links[row]], whitened
                    )
                leverage = multiply_add(whitened, whitened, leverage)
            residual = load(tape.jacobian[count], place) / larger(1.0 - leverage, 1 - _TRUSTED_LEVERAGE)
            distrust = larger(leverage - _TRUSTED_LEVERAGE, 0.0) / (1 - _TRUSTED_LEVERAGE)
            error_of_mean = distrust * (load(rows.targets[tile], output) - means[output])
            errors += total((residual * residual + error_of_mean * error_of_mean) * load(rows.inputs[tile], BIAS))
    return errors
