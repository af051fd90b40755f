"""Fitting a genome's weights, and scoring the result by its Bayesian evidence.

The weights have Gaussian priors, one for each kind of link, whose widths are re-estimated after every fit (MacKay's
evidence framework). So the ridge follows the noise level, and a weight that the data hardly determine costs little.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from neuro.algorithms.memetic.genome import DIRECT, FROM_INPUT, N_KINDS, OUTPUT_BIAS, Genome
from neuro.algorithms.memetic.leverage import sum_left_out_errors
from neuro.algorithms.memetic.posterior import Posterior
from neuro.algorithms.memetic.settings import MemeticSettings
from neuro.algorithms.protocol import SLICE_WORK
from neuro.network.cholesky import invert
from neuro.network.gradients import Tape
from neuro.network.levenberg_marquardt import LevenbergMarquardt, StopRule
from neuro.network.losses import sum_loss
from neuro.network.rows import BIAS, Rows, untile
from neuro.network.work import CALL_WORK, Work

# Prices are in nats. They pay for the search's freedom to choose, which the evidence of one network cannot see.
_NODE_PRICE = 6.0
_UNFITTED_LINK_PRICE = 3.0
_DIRECT_PARSIMONY = 0.8

_NOISE_FLOOR = 1e-7
_ROUNDING = 1e-6
"""The damping that covers the float32 rounding of the curvature when it is inverted."""
_PRIOR_COUNT = 2.0
"""The typical variances count for this many weights when a prior is re-estimated."""


class Prior(NamedTuple):
    """The noise level and the weights' prior variances, under which a genome is fitted."""

    noise: float
    """The variance of a residual. It is 1 for classes."""
    variances: np.ndarray
    """Per kind of link: from the bias, an input or a node, into a hidden node; then the same into an output."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """A genome with fitted weights, and its score."""

    genome: Genome
    loss: float
    objective: float
    """The loss plus the ridge penalty."""
    score: float
    """The negative log evidence plus the price of its size. Lower is better."""
    prior: Prior
    """The prior for its children."""


class Cutoff(NamedTuple):
    """Limits on a child's objective and score. It is abandoned as soon as it is clear that it will exceed either."""

    objective: float
    score: float


NO_CUTOFF = Cutoff(math.inf, math.inf)


class Fitter:
    """Fits genomes to one set of rows, and scores them."""

    def __init__(self, rows: Rows, tape: Tape, settings: MemeticSettings) -> None:
        self.rows = rows
        self.tape = tape
        self.settings = settings
        self._optimiser = LevenbergMarquardt(rows, tape, SLICE_WORK)
        self._n_residuals = rows.n_rows * rows.n_outputs
        self._tolerance = min(0.05 + rows.n_rows / 2000, 2)
        inputs = untile(rows.inputs[:64], rows.n_rows)
        self._spreads = _source_spreads(inputs)
        self._n_direct = rows.n_outputs * int(np.count_nonzero(np.ptp(inputs, axis=0)))
        self._prices = np.full(N_KINDS, settings.parsimony)
        self._prices[FROM_INPUT] += math.log1p(rows.n_inputs / 10) / 2
        if rows.are_classes:
            # The evidence already favours a sparse classifier too much, because classes are so easily separated.
            self._prices[DIRECT] = 0
        else:
            self._prices[DIRECT] *= _DIRECT_PARSIMONY
        targets = untile(rows.targets, rows.n_rows)
        self._means = targets.mean(axis=0, dtype=np.float64)
        spread = max(float(targets.var(axis=0).mean()), 1e-4)
        into_outputs = (36, 5, 4) if rows.are_classes else (9 * spread, spread / 4, spread)
        self._typical_variances = np.array([4, 1, 1, *into_outputs], float)
        self.first_prior = Prior(1.0 if rows.are_classes else spread / 2, self._typical_variances)

    def fit(
        self, genome: Genome, prior: Prior, cutoff: Cutoff = NO_CUTOFF, steps: int = 0
    ) -> Work[tuple[Fitted, Posterior] | None]:
        """Fit a genome's weights and score it. Return None if it overflows, is too large or misses the cutoff.

        `steps` is the most Levenberg-Marquardt steps to take. With 0, the settings decide.
        """
        if not self.tape.holds(len(genome.ids), genome.size):
            return None
        size = genome.size
        spreads = self._link_spreads(genome)
        ridge = prior.noise * spreads / prior.variances[genome.kinds]
        stop = StopRule(steps or self.settings.fit_steps, self._tolerance * prior.noise, cutoff=cutoff.objective)
        solution = yield from self._optimiser.fit(genome.wiring(), genome.weights, ridge, stop)
        if solution is None:
            return None
        weights, loss, objective, equations = solution
        inverse_factor, inverse = np.zeros((2, size, size))
        log_ratio = invert(equations, ridge, _ROUNDING, inverse_factor, inverse)
        yield 10 * CALL_WORK + size**3 // 30 + size**2 * 2
        if not math.isfinite(objective + log_ratio):
            return None
        if self.rows.are_classes:
            noise = 1.0
            misfit = objective
        else:
            noise = 2 * objective / self._n_residuals + _NOISE_FLOOR
            misfit = self._n_residuals / 2 * math.log(noise)
        # Weights into a step have no gradient, and so no Occam factor, yet the search has chosen them.
        n_unfitted = np.count_nonzero(equations.diagonal()[:size] == 0)
        score = float(misfit + log_ratio / 2 + self._price(genome) + _UNFITTED_LINK_PRICE * n_unfitted)
        if score > cutoff.score:
            return None
        genome = replace(genome, weights=weights)
        # Per kind of link, the number of weights that the data determine, rather than the prior.
        determined = np.bincount(genome.kinds, (1 - ridge * inverse.diagonal()).clip(0, 1), N_KINDS)
        if not self.rows.are_classes:
            memorised = yield from self._memorised_error(genome, inverse_factor, loss, determined.sum())
            score += self._n_residuals / 2 * math.log1p(memorised / self._n_residuals / noise)
        if not math.isfinite(score):
            return None
        fitted = Fitted(genome, loss, objective, score, Prior(noise, self._variances(genome, spreads, determined)))
        return fitted, Posterior(weights, inverse, ridge, np.ones(size, np.bool_), noise)

    def prior_around(self, genome: Genome) -> Prior:
        """Return a prior under which this genome's weights and residuals are typical."""
        noise = 1.0
        if not self.rows.are_classes:
            values = self.tape.values[0]
            expected = self.tape.expected[0]
            loss = sum_loss(genome.wiring(), self.rows, 0, len(self.rows.inputs), values, expected)
            noise = min(2 * loss / self._n_residuals + _NOISE_FLOOR, self.first_prior.noise)
        counts = np.bincount(genome.kinds, minlength=N_KINDS)
        return Prior(noise, self._variances(genome, self._link_spreads(genome), counts))

    def _link_spreads(self, genome: Genome) -> np.ndarray:
        return self._spreads[np.minimum(genome.sources, genome.first_node)]

    def _variances(self, genome: Genome, spreads: np.ndarray, determined: np.ndarray) -> np.ndarray:
        """Re-estimate the prior variance of each kind of link."""
        squares = np.bincount(genome.kinds, spreads * genome.weights * genome.weights, N_KINDS)
        return (squares + _PRIOR_COUNT * self._typical_variances) / (determined + _PRIOR_COUNT)

    def link_prices(self, genome: Genome) -> np.ndarray:
        """Return, for each link, what dropping it would take off the price."""
        n_direct = int(np.count_nonzero(genome.kinds == DIRECT))
        prices = self._prices.copy()
        prices[DIRECT] += _log_choices(self._n_direct, n_direct) - _log_choices(self._n_direct, max(n_direct - 1, 0))
        prices[OUTPUT_BIAS] = -1e9  # The inputs are not centred, so an output needs its bias whatever its size.
        return prices[genome.kinds]

    def _price(self, genome: Genome) -> float:
        """Return the price of a genome's size, including the cost of naming which direct links it has."""
        counts = np.bincount(genome.kinds, minlength=N_KINDS)
        return counts @ self._prices + _NODE_PRICE * genome.n_hidden + _log_choices(self._n_direct, counts[DIRECT])

    def _memorised_error(
        self, genome: Genome, inverse_factor: np.ndarray, loss: float, n_determined: float
    ) -> Work[float]:
        """Return how far the leave-one-out squared error exceeds what is usual for so many weights."""
        wiring = genome.wiring()
        inverse_factor = inverse_factor.astype(np.float32)
        left_out = 0.0
        tile_work = min(self.rows.n_outputs, 3) * (genome.size**2 // 2 + 6 * genome.size)
        for first, end in self._optimiser.tile_ranges(tile_work):
            left_out += sum_left_out_errors(wiring, self.rows, first, end, self.tape, inverse_factor, self._means)
            yield 3 * CALL_WORK + tile_work * (end - first)
        return max(left_out * (1 - n_determined / self._n_residuals) ** 2 - 2 * loss, 0)


def _log_choices(possible: int, chosen: int) -> float:
    """Return the logarithm of the binomial coefficient."""
    return math.lgamma(max(possible, chosen) + 1) - math.lgamma(chosen + 1) - math.lgamma(max(possible - chosen, 0) + 1)


def _source_spreads(inputs: np.ndarray) -> np.ndarray:
    """Return the variance that scales the prior of a weight from each input slot, and last from any node.

    That standardises the inputs, except that a rare level or a column with a lone outlier gets no free weight.
    """
    spreads = np.where((inputs * inputs == inputs).all(axis=0), 0.25, inputs.var(axis=0).clip(0.02))
    spreads[BIAS] = 1
    return np.append(spreads, 0.25)
