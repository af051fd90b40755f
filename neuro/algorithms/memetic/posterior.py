"""Fitted weights with their uncertainty, and what dropping one of them would cost."""

import math
from typing import NamedTuple

import numpy as np

from neuro.jit.decorators import entry_point
from neuro.network.brain_surgeon import remove_link, zero_weight


class Posterior(NamedTuple):
    """The Gaussian approximation to the posterior of a genome's weights."""

    weights: np.ndarray
    inverse: np.ndarray  # of the curvature plus the ridge
    ridge: np.ndarray
    kept: np.ndarray  # per link: whether it has not been dropped
    noise: float

    def copy(self) -> "Posterior":
        """Return a copy from which links can be dropped without changing this one."""
        return self._replace(weights=self.weights.copy(), inverse=self.inverse.copy(), kept=self.kept.copy())

    def drop(self, link: int) -> None:
        """Drop a link in place, and let the other weights make up for it."""
        zero_weight(self.weights, self.inverse, self.kept, link)
        remove_link(self.inverse, self.kept, link)

    def saliencies(self) -> np.ndarray:
        """Return the evidence that would be lost with each link, in nats. It is infinite for a dropped link."""
        saliencies = np.empty(len(self.weights))
        _fill_saliencies(self, saliencies)
        return saliencies


@entry_point
def _fill_saliencies(posterior: Posterior, saliencies: np.ndarray) -> None:
    for link in range(len(saliencies)):
        if posterior.kept[link]:
            variance = max(posterior.inverse[link, link], 1e-300)
            misfit = posterior.weights[link] ** 2 / (2 * variance * posterior.noise)
            saliencies[link] = misfit + math.log(posterior.ridge[link] * variance) / 2
        else:
            saliencies[link] = np.inf
