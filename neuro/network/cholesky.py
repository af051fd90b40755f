"""Solving and inverting the normal equations, by Cholesky's factorisation.

`equations` is what `add_normal_equations` fills: the curvature in the lower triangle, and the downhill gradient in an
extra last row. LAPACK would start threads of its own, or hold the GIL, for matrices that take microseconds.
"""

import math

import numpy as np

from neuro.jit.decorators import compiled, entry_point, summing


@summing
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    product = 0.0
    for index in range(len(first)):
        product += first[index] * second[index]
    return product


@compiled
def _factorise(equations: np.ndarray, ridge: np.ndarray, damping: float, factor: np.ndarray) -> None:
    """Fill `factor` with the Cholesky factor of the curvature plus the ridge, its diagonal raised by `damping`."""
    for row in range(len(ridge)):
        for column in range(row):
            known = _dot(factor[row, :column], factor[column, :column])
            factor[row, column] = (equations[row, column] - known) / factor[column, column]
        diagonal = (abs(equations[row, row]) + ridge[row]) * (1 + damping)
        # A pivot below the ridge can only come from rounding.
        factor[row, row] = math.sqrt(max(diagonal - _dot(factor[row, :row], factor[row, :row]), ridge[row]))


@entry_point
def damped_step(
    equations: np.ndarray, ridge: np.ndarray, weights: np.ndarray, damping: float, factor: np.ndarray, step: np.ndarray
) -> float:
    """Fill `step` with a Levenberg-Marquardt step. Return roughly how far it should lower the objective."""
    size = len(ridge)
    _factorise(equations, ridge, damping, factor)
    for row in range(size):
        downhill = equations[size, row] - ridge[row] * weights[row]
        step[row] = (downhill - _dot(factor[row, :row], step[:row])) / factor[row, row]
    expected_gain = 0.5 * _dot(step, step)
    for row in range(size - 1, -1, -1):
        step[row] /= factor[row, row]
        solved = step[row]
        for column in range(row):
            step[column] -= factor[row, column] * solved
    return expected_gain


@entry_point
def invert(equations: np.ndarray, ridge: np.ndarray, damping: float, factor: np.ndarray, inverse: np.ndarray) -> float:
    """Fill `inverse` with the inverse of the curvature plus the ridge.

    Return the logarithm of that matrix's determinant over the ridge's. `factor` is left holding the inverse of the
    Cholesky factor.
    """
    size = len(ridge)
    log_ratio = 0.0
    _factorise(equations, ridge, damping, factor)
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
