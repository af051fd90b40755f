"""The normal distribution that weights are drawn from. This is the only module that uses the `cmaes` library."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import numpy as np
from cmaes import CMA, SepCMA
from threadpoolctl import ThreadpoolController

from neuro.network.packing import Unpacker

MOST_CORRELATED_WEIGHTS = 100
"""With more weights, each has only a variance. A full matrix takes time that grows with the cube of their number."""

_DEVIATION_RANGE = (1e-7, 1e4)
"""With a largest deviation below this range the search has converged, and above it the search is diverging."""
_LARGEST_VALUE = 1e20

_blas_lock = threading.Lock()


class State(NamedTuple):
    """All that a distribution has learned."""

    mean: np.ndarray
    step_size: float
    covariance: np.ndarray
    """A matrix, or for many weights only its diagonal."""
    step_path: np.ndarray
    covariance_path: np.ndarray
    updates: int

    @classmethod
    def around(cls, mean: np.ndarray, step_size: float) -> "State":
        """Return the state of a new search, which draws every weight independently."""
        count = len(mean)
        covariance = np.eye(count) if count <= MOST_CORRELATED_WEIGHTS else np.ones(count)
        return cls(mean.astype(float), step_size, covariance, np.zeros(count), np.zeros(count), updates=0)

    @classmethod
    def unpack(cls, saved: Unpacker, count: int) -> "State":
        """Return the stored state of a distribution over this many weights."""
        blank = cls.around(np.zeros(count), 1.0).covariance
        state = cls(
            mean=saved.reals("mean", count),
            step_size=saved.real("step_size"),
            covariance=saved.reals("covariance", blank.size).reshape(blank.shape),
            step_path=saved.reals("step_path", count),
            covariance_path=saved.reals("covariance_path", count),
            updates=saved.whole("updates"),
        )
        saved.require(state.is_usable, "covariance")
        return state

    @property
    def variances(self) -> np.ndarray:
        """The diagonal of the covariance matrix."""
        return self.covariance.diagonal() if self.covariance.ndim == 2 else self.covariance

    @property
    def deviations(self) -> np.ndarray:
        """Each weight's standard deviation."""
        return self.step_size * np.sqrt(self.variances)

    @property
    def is_usable(self) -> bool:
        """Whether the search can go on: it has neither converged nor diverged, and holds no NaN."""
        if not all((np.abs(part) < _LARGEST_VALUE).all() for part in self) or self.variances.min() <= 0:
            return False
        low, high = _DEVIATION_RANGE
        return bool(low < self.deviations.max() < high)


class Distribution:
    """The library's optimizer. It has no public way to save its state except pickle, so we use its private fields."""

    def __init__(self, state: State, population: int) -> None:
        self.state = state
        """The state after the last update. Drawing does not change it."""
        kind = CMA if state.covariance.ndim == 2 else SepCMA
        self._optimizer = kind(state.mean.copy(), state.step_size, population_size=population)
        self._optimizer._C = state.covariance.copy()
        self._optimizer._p_sigma = state.step_path.copy()
        self._optimizer._pc = state.covariance_path.copy()
        self._optimizer._g = state.updates

    def draw(self, seed: int) -> np.ndarray:
        """Return a row of weights for each member of the population."""
        optimizer = self._optimizer
        optimizer.reseed_rng(seed)
        with _one_blas_thread():
            return np.array([optimizer.ask() for _ in range(optimizer.population_size)])

    def update(self, drawn: np.ndarray, losses: np.ndarray) -> None:
        """Move towards the drawn rows that have the lowest losses."""
        optimizer = self._optimizer
        with _one_blas_thread(), np.errstate(all="ignore"):  # `is_usable` finds whatever has overflowed.
            optimizer.tell(list(zip(drawn, losses.tolist(), strict=True)))
        self.state = State(
            mean=optimizer.mean.copy(),
            step_size=float(optimizer._sigma),
            covariance=optimizer._C.copy(),
            step_path=optimizer._p_sigma.copy(),
            covariance_path=optimizer._pc.copy(),
            updates=optimizer.generation,
        )


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """Leave the other cores to other runs. The limit holds for the whole process, so threads take turns to set it."""
    with _blas_lock, _thread_pools().limit(limits=1, user_api="blas"):
        yield
