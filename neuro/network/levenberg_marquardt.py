"""Fitting a network's weights by the Levenberg-Marquardt method.

The objective is the loss plus a ridge penalty: half of each squared weight, times that weight's entry in `ridge`.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neuro.network.cholesky import damped_step
from neuro.network.evaluator import Wiring
from neuro.network.gradients import BATCH_TILES, Tape, add_normal_equations
from neuro.network.losses import sum_loss
from neuro.network.rows import Rows
from neuro.network.work import CALL_WORK, Work

_FIRST_DAMPING = 1e-3
_DAMPING_RISE = 8
_DAMPING_FALL = 6
_LOOKAHEAD_STEPS = 6
"""A fit is abandoned if this many more steps, each as good as the last, would not reach the cutoff."""


class StopRule(NamedTuple):
    """When a fit ends."""

    max_steps: int
    min_gain: float
    """A step that is expected to lower the objective by no more than this is not tried."""
    max_failures: int = 4
    """The most steps in a row that may fail to lower the objective."""
    cutoff: float = math.inf
    """The fit is abandoned as soon as it is clear that the objective will stay above this."""


class Solution(NamedTuple):
    """Fitted weights, with the loss, the objective and the normal equations at them."""

    weights: np.ndarray
    loss: float
    objective: float
    equations: np.ndarray


@dataclass(frozen=True)
class LevenbergMarquardt:
    """Fits the weights of any network that the tape holds to one set of rows."""

    rows: Rows
    tape: Tape
    work_per_pause: int = 2**62
    """Roughly the most work that is done between two chances to pause."""

    def fit(self, wiring: Wiring, weights: np.ndarray, ridge: np.ndarray, stop: StopRule) -> Work[Solution | None]:
        """Fit from these weights, overwriting those of `wiring`. Return None if the fit is abandoned."""
        size = len(weights)
        factor = np.empty((size, size))
        step = np.empty(size)
        damping = _FIRST_DAMPING
        n_steps = n_failures = 0
        wiring.weights[:] = weights
        loss, equations = yield from self.normal_equations(wiring)
        objective = loss + 0.5 * (ridge * weights) @ weights
        while n_steps < stop.max_steps and n_failures < stop.max_failures:
            expected_gain = damped_step(equations, ridge, weights, damping, factor, step)
            yield size**3 // 100 + size**2 // 2
            if not expected_gain > stop.min_gain:  # Written this way, NaN stops the fit too.
                break
            trial = weights + step
            wiring.weights[:] = trial
            trial_loss = yield from self._loss(wiring)
            gain = objective - trial_loss - 0.5 * (ridge * trial) @ trial
            if not gain > 0:
                damping *= _DAMPING_RISE
                n_failures += 1
                continue
            weights = trial
            objective -= gain
            damping /= _DAMPING_FALL
            n_failures = 0
            n_steps += 1
            if n_steps > 1 and objective - _LOOKAHEAD_STEPS * gain > stop.cutoff:
                return None
            loss, equations = yield from self.normal_equations(wiring)
        return Solution(weights, loss, objective, equations)

    def normal_equations(self, wiring: Wiring) -> Work[tuple[float, np.ndarray]]:
        """Return the loss and the normal equations at the weights of `wiring`."""
        size = len(wiring.weights)
        tile_work = min(self.rows.n_outputs, 3) * (size * size // 3 + 6 * size + 20 * len(wiring.functions))
        loss = 0.0
        equations = np.zeros((size + 1, size + 1))
        for first, end in self.tile_ranges(tile_work):
            loss += add_normal_equations(wiring, self.rows, first, end, self.tape, equations)
            yield CALL_WORK + tile_work * (end - first)
        return loss, equations

    def tile_ranges(self, tile_work: int) -> list[tuple[int, int]]:
        """Divide the tiles into the ranges that are done between pauses, if each tile takes this much work."""
        n_tiles = len(self.rows.inputs)
        stride = BATCH_TILES * (1 + self.work_per_pause // (BATCH_TILES * tile_work))
        return [(first, min(first + stride, n_tiles)) for first in range(0, n_tiles, stride)]

    def _loss(self, wiring: Wiring) -> Work[float]:
        tile_work = len(wiring.weights) + 10 * len(wiring.functions)
        loss = 0.0
        for first, end in self.tile_ranges(tile_work):
            loss += sum_loss(wiring, self.rows, first, end, self.tape.values[0], self.tape.expected[0])
            yield 2 * CALL_WORK + tile_work * (end - first)
        return loss
