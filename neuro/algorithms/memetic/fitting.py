"""Fitting a genome's weights, and scoring the result by its Bayesian evidence.

The weights have Gaussian priors, one for each kind of link, whose widths are re-estimated after every fit (MacKay's
evidence framework). So the ridge follows the noise level, and a weight that the data hardly determine costs little.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from neuro.algorithms.memetic.algebra import Posterior, damped_step, invert
from neuro.algorithms.memetic.genome import DIRECT, FROM_INPUT, N_KINDS, OUTPUT_BIAS, Genome
from neuro.algorithms.memetic.leverage import sum_left_out_errors
from neuro.algorithms.memetic.settings import MemeticSettings
from neuro.algorithms.protocol import SLICE_WORK
from neuro.network.evaluator import Wiring
from neuro.network.gradients import BATCH_TILES, Tape, add_normal_equations
from neuro.network.losses import sum_loss
from neuro.network.rows import BIAS, Rows, untile

Result = TypeVar("Result")
Work: TypeAlias = Generator[int, None, Result]
"""A computation that yields how much work it has done every now and then, so that it can be paused there."""

CALL_WORK = 6000
"""What the Python around one call of compiled code costs."""

# Prices are in nats. They pay for the search's freedom to choose, which the evidence of one network cannot see.
_NODE_PRICE = 6.0
_UNFITTED_LINK_PRICE = 3.0
_DIRECT_PARSIMONY = 0.8

_NOISE_FLOOR = 1e-7
_ROUNDING = 1e-6
_PRIOR_COUNT = 2.0
"""The typical variances count for this many weights when a prior is re-estimated."""

_FIRST_DAMPING = 1e-3
_MOST_TRIES = 4
_PATIENT_STEPS = 6


class Prior(NamedTuple):
    noise: float
    """The variance of a residual. It is 1 for classes."""
    variances: np.ndarray
    """Per kind of link: from the bias, an input or a node, into a hidden node; then the same into an output."""


@dataclass(frozen=True, eq=False)
class Fitted:
    genome: Genome
    loss: float
    objective: float
    """The loss plus the ridge penalty."""
    score: float
    """The negative log evidence plus the price of its size. Lower is better."""
    prior: Prior
    """The prior for its children."""


class Bar(NamedTuple):
    """A child is given up as soon as it is clear that it will stay above either."""

    objective: float
    score: float


NO_BAR = Bar(math.inf, math.inf)


class _Descent(NamedTuple):
    weights: np.ndarray
    loss: float
    objective: float
    sums: np.ndarray


class Fitter:
    """Fits genomes to one set of rows."""

    def __init__(self, rows: Rows, tape: Tape, settings: MemeticSettings) -> None:
        self.rows, self.tape, self.settings = rows, tape, settings
        self._n_residuals = rows.n_rows * rows.n_outputs
        self._tolerance = min(0.05 + rows.n_rows / 2000, 2)
        inputs = untile(rows.inputs[:64], rows.n_rows)
        self._spreads = _source_spreads(inputs)
        self._n_direct = rows.n_outputs * int(np.count_nonzero(np.ptp(inputs, axis=0)))
        self._prices = np.full(N_KINDS, settings.parsimony)
        self._prices[FROM_INPUT] += math.log1p(rows.n_inputs / 10) / 2
        # The evidence of a thinned-out classifier overstates it, because its classes so easily come apart.
        self._prices[DIRECT] *= 0 if rows.are_classes else _DIRECT_PARSIMONY
        targets = untile(rows.targets, rows.n_rows)
        self._means = targets.mean(axis=0, dtype=np.float64)
        spread = max(float(targets.var(axis=0).mean()), 1e-4)
        into_outputs = (36, 5, 4) if rows.are_classes else (9 * spread, spread / 4, spread)
        self._typical_variances = np.array([4, 1, 1, *into_outputs], float)
        self.first_prior = Prior(1.0 if rows.are_classes else spread / 2, self._typical_variances)

    def fit(
        self, genome: Genome, prior: Prior, bar: Bar = NO_BAR, steps: int = 0
    ) -> Work[tuple[Fitted, Posterior] | None]:
        """None for a genome that overflows, is too large, or will not clear the bar."""
        if not self.tape.holds(len(genome.ids), genome.size):
            return None
        size, spreads = genome.size, self._spreads[np.minimum(genome.sources, genome.first_node)]
        ridge = prior.noise * spreads / prior.variances[genome.kinds]
        descent = yield from self._descend(genome, ridge, self._tolerance * prior.noise, bar.objective, steps)
        if descent is None:
            return None
        weights, loss, objective, sums = descent
        root, inverse = np.zeros((2, size, size))
        log_ratio = invert(sums, ridge, _ROUNDING, root, inverse)
        yield 10 * CALL_WORK + size**3 // 30 + size**2 * 2
        if not math.isfinite(objective + log_ratio):
            return None
        noise = 1.0 if self.rows.are_classes else 2 * objective / self._n_residuals + _NOISE_FLOOR
        misfit = objective if self.rows.are_classes else self._n_residuals / 2 * math.log(noise)
        # Weights into a step have no gradient, and so no Occam factor, yet the search has chosen them.
        n_unfitted = np.count_nonzero(sums.diagonal()[:size] == 0)
        score = float(misfit + log_ratio / 2 + self._price(genome) + _UNFITTED_LINK_PRICE * n_unfitted)
        if score > bar.score:
            return None
        genome = replace(genome, weights=weights)
        determined = np.bincount(genome.kinds, (1 - ridge * inverse.diagonal()).clip(0, 1), N_KINDS)
        if not self.rows.are_classes:
            memorised = yield from self._memorised_error(genome, root, loss, determined.sum())
            score += self._n_residuals / 2 * math.log1p(memorised / self._n_residuals / noise)
        if not math.isfinite(score):
            return None
        fitted = Fitted(genome, loss, objective, score, Prior(noise, self._variances(genome, spreads, determined)))
        return fitted, Posterior(weights, inverse, ridge, np.ones(size, np.bool_), noise)

    def _descend(
        self, genome: Genome, ridge: np.ndarray, tolerance: float, to_beat: float, steps: int
    ) -> Work[_Descent | None]:
        """Levenberg-Marquardt from the genome's own weights."""
        size, wiring, weights = genome.size, genome.wiring(), genome.weights
        factor, step, damping, failures, taken = np.empty((size, size)), np.empty(size), _FIRST_DAMPING, 0, 0
        loss, sums = yield from self._normal_equations(wiring)
        objective = loss + 0.5 * (ridge * weights) @ weights
        while taken < (steps or self.settings.fit_steps) and failures < _MOST_TRIES:
            promise = damped_step(sums, ridge, weights, damping, factor, step)
            yield size**3 // 100 + size**2 // 2
            if not promise > tolerance:
                break
            wiring.weights[:] = trial = weights + step
            gain = objective - (yield from self._loss(wiring)) - 0.5 * (ridge * trial) @ trial
            if not gain > 0:
                damping, failures = 8 * damping, failures + 1
                continue
            weights, objective, damping, failures, taken = trial, objective - gain, damping / 6, 0, taken + 1
            if taken > 1 and objective - _PATIENT_STEPS * gain > to_beat:
                return None
            loss, sums = yield from self._normal_equations(wiring)
        return _Descent(weights, loss, objective, sums)

    def prior_around(self, genome: Genome) -> Prior:
        """A prior under which this genome's own weights and residuals are typical."""
        tape, spreads = self.tape, self._spreads[np.minimum(genome.sources, genome.first_node)]
        loss = sum_loss(genome.wiring(), self.rows, 0, len(self.rows.inputs), tape.values[0], tape.expected[0])
        noise = (
            1.0 if self.rows.are_classes else min(2 * loss / self._n_residuals + _NOISE_FLOOR, self.first_prior.noise)
        )
        return Prior(noise, self._variances(genome, spreads, np.bincount(genome.kinds, minlength=N_KINDS)))

    def _variances(self, genome: Genome, spreads: np.ndarray, determined: np.ndarray) -> np.ndarray:
        squares = np.bincount(genome.kinds, spreads * genome.weights * genome.weights, N_KINDS)
        return (squares + _PRIOR_COUNT * self._typical_variances) / (determined + _PRIOR_COUNT)

    def link_prices(self, genome: Genome) -> np.ndarray:
        """What dropping each link would take off the price."""
        n_direct, prices = int(np.count_nonzero(genome.kinds == DIRECT)), self._prices.copy()
        prices[DIRECT] += _log_choices(self._n_direct, n_direct) - _log_choices(self._n_direct, max(n_direct - 1, 0))
        prices[OUTPUT_BIAS] = -1e9  # The inputs are not centred, so an output needs its bias whatever its size.
        return prices[genome.kinds]

    def _price(self, genome: Genome) -> float:
        """Choosing which direct links to have costs what it would take to write the choice down."""
        counts = np.bincount(genome.kinds, minlength=N_KINDS)
        return counts @ self._prices + _NODE_PRICE * genome.n_hidden + _log_choices(self._n_direct, counts[DIRECT])

    def _memorised_error(self, genome: Genome, root: np.ndarray, loss: float, n_determined: float) -> Work[float]:
        """How far the leave-one-out squared error exceeds what so many weights would cause if all rows were alike."""
        wiring, root, left_out = genome.wiring(), root.astype(np.float32), 0.0
        tile_work = min(self.rows.n_outputs, 3) * (genome.size**2 // 2 + 6 * genome.size)
        for first, end in self._pieces(tile_work):
            left_out += sum_left_out_errors(wiring, self.rows, first, end, self.tape, root, self._means)
            yield 3 * CALL_WORK + tile_work * (end - first)
        return max(left_out * (1 - n_determined / self._n_residuals) ** 2 - 2 * loss, 0)

    def _normal_equations(self, wiring: Wiring) -> Work[tuple[float, np.ndarray]]:
        size, loss = len(wiring.weights), 0.0
        sums = np.zeros((size + 1, size + 1))
        tile_work = min(self.rows.n_outputs, 3) * (size * size // 3 + 6 * size + 20 * len(wiring.functions))
        for first, end in self._pieces(tile_work):
            loss += add_normal_equations(wiring, self.rows, first, end, self.tape, sums)
            yield CALL_WORK + tile_work * (end - first)
        return loss, sums

    def _loss(self, wiring: Wiring) -> Work[float]:
        loss, tile_work = 0.0, len(wiring.weights) + 10 * len(wiring.functions)
        for first, end in self._pieces(tile_work):
            loss += sum_loss(wiring, self.rows, first, end, self.tape.values[0], self.tape.expected[0])
            yield 2 * CALL_WORK + tile_work * (end - first)
        return loss

    def _pieces(self, tile_work: int) -> list[tuple[int, int]]:
        n_tiles, stride = len(self.rows.inputs), BATCH_TILES * (1 + SLICE_WORK // (BATCH_TILES * tile_work))
        return [(first, min(first + stride, n_tiles)) for first in range(0, n_tiles, stride)]


def _log_choices(possible: int, chosen: int) -> float:
    return math.lgamma(max(possible, chosen) + 1) - math.lgamma(chosen + 1) - math.lgamma(max(possible - chosen, 0) + 1)


def _source_spreads(inputs: np.ndarray) -> np.ndarray:
    """Per input slot, and then for any node: the variance that scales its weights' prior.

    That standardises the inputs, except that a rare level or a column with a lone outlier gets no free weight.
    """
    spreads = np.where((inputs * inputs == inputs).all(axis=0), 0.25, inputs.var(axis=0).clip(0.02))
    spreads[BIAS] = 1
    return np.append(spreads, 0.25)
