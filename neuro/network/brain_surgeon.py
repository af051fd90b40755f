"""Optimal brain surgeon: removing a weight while the others make up for it, as far as the curvature can tell.

`inverse` is the inverse of the curvature, and `kept` marks the links that have not been removed.
"""

import numpy as np

from neuro.jit.decorators import entry_point


@entry_point
def zero_weight(weights: np.ndarray, inverse: np.ndarray, kept: np.ndarray, link: int) -> None:
    """Set one link's weight to zero, and move the other kept weights to make up for it."""
    pivot = inverse[link]
    removed = weights[link]
    if pivot[link] > 0:
        for other in range(len(weights)):
            if kept[other]:
                weights[other] -= pivot[other] / pivot[link] * removed
    weights[link] = 0.0


@entry_point
def remove_link(inverse: np.ndarray, kept: np.ndarray, link: int) -> None:
    """Take a link out of `kept` and `inverse`, so that later removals leave its weight at zero."""
    kept[link] = False
    pivot = inverse[link]
    if pivot[link] > 0:
        for other in range(len(kept)):
            if kept[other]:
                share = pivot[other] / pivot[link]
                row = inverse[other]
                for column in range(len(kept)):
                    row[column] -= share * pivot[column]
