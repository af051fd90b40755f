"""The linear algebra of fitting and of dropping weights.

LAPACK would start threads of its own, or hold the GIL, for matrices that take microseconds.
"""

import math
from typing import NamedTuple

import numpy as np

from neuro.jit.decorators import compiled, entry_point, summing


@summing
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    product = 0.0
    for index in range(len(first)):
        product += first[index] * second[index]
    return product


@compiled
def _factorise(sums: np.ndarray, ridge: np.ndarray, damping: float, factor: np.ndarray) -> None:
    """Cholesky's factor of the curvature plus the ridge, with the diagonal raised by the share `damping`."""
    for row in range(len(ridge)):
        for column in range(row):
            known = _dot(factor[row, :column], factor[column, :column])
            factor[row, column] = (sums[row, column] - known) / factor[column, column]
        diagonal = (abs(sums[row, row]) + ridge[row]) * (1 + damping)
        # A pivot below the ridge can only come from rounding.
        factor[row, row] = math.sqrt(max(diagonal - _dot(factor[row, :row], factor[row, :row]), ridge[row]))


@entry_point
def damped_step(
    sums: np.ndarray, ridge: np.ndarray, weights: np.ndarray, damping: float, factor: np.ndarray, step: np.ndarray
) -> float:
    """Solve for a Levenberg-Marquardt step. Return roughly how far it should lower the objective."""
    size = len(ridge)
    _factorise(sums, ridge, damping, factor)
    for row in range(size):
        downhill = sums[size, row] - ridge[row] * weights[row]
        step[row] = (downhill - _dot(factor[row, :row], step[:row])) / factor[row, row]
    promise = 0.5 * _dot(step, step)
    for row in range(size - 1, -1, -1):
        step[row] /= factor[row, row]
        solved = step[row]
        for column in range(row):
            step[column] -= factor[row, column] * solved
    return promise


@entry_point
def invert(sums: np.ndarray, ridge: np.ndarray, damping: float, factor: np.ndarray, inverse: np.ndarray) -> float:
    """Invert the curvature plus the ridge. Return the logarithm of its determinant over the ridge's.

    `factor` is left holding the inverse of the Cholesky factor.
    """
    size, log_ratio = len(ridge), 0.0
    _factorise(sums, ridge, damping, factor)
    for row in range(size):
        log_ratio += math.log(factor[row, row] ** 2 / ridge[row])
        # The transposed inverse of the factor, in the upper triangle.
        inverse[row, row] = 1 / factor[row, row]
        for column in range(row + 1, size):
            inverse[row, column] = -_dot(factor[column, row:column], inverse[row, row:column]) / factor[column, column]
    for row in range(size):
        for column in range(row, size):
            factor[column, row] = inverse[row, column]
            inverse[row, column] = inverse[column, row] = _dot(inverse[row, column:], inverse[column, column:])
    return log_ratio


class Posterior(NamedTuple):
    """The fitted weights and their uncertainty. Dropping weights changes it in place."""

    weights: np.ndarray
    inverse: np.ndarray
    ridge: np.ndarray
    kept: np.ndarray
    noise: float


@entry_point
def drop_weight(posterior: Posterior, link: int) -> None:
    """Set one weight to zero, and let the others make up for it (the optimal brain surgeon's rule)."""
    weights, inverse = posterior.weights, posterior.inverse
    posterior.kept[link] = False
    pivot = inverse[link]
    for row in range(len(weights)):
        if posterior.kept[row] and pivot[link] > 0:
            share, line = pivot[row] / pivot[link], inverse[row]
            weights[row] -= share * weights[link]
            for column in range(len(weights)):
                line[column] -= share * pivot[column]


@entry_point
def find_worth(posterior: Posterior, worth: np.ndarray) -> None:
    """The evidence that would be lost with each weight, in nats. It is infinite for one already dropped."""
    for link in range(len(worth)):
        variance = max(posterior.inverse[link, link], 1e-300)
        misfit = posterior.weights[link] ** 2 / (2 * variance * posterior.noise)
        worth[link] = misfit + math.log(posterior.ridge[link] * variance) / 2 if posterior.kept[link] else np.inf
