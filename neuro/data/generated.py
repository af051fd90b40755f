"""Tables that are computed. Each takes a number of rows, the noise's standard deviation and a generator."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator

Maker = Callable[[int, float, Generator], pd.DataFrame]


def curves(reach: float, **targets: Callable[[np.ndarray], np.ndarray]) -> Maker:
    """Return a maker of functions of one input, which runs from -reach to reach."""

    def make(size: int, noise: float, random: Generator) -> pd.DataFrame:
        x = np.linspace(-reach, reach, size)
        return pd.DataFrame({"x": x} | {name: f(x) + random.normal(0, noise, size) for name, f in targets.items()})

    return make


def bell(x: np.ndarray) -> np.ndarray:
    """Return a Gaussian bump of height 1."""
    return np.exp(-x * x / 2)


def logistic(x: np.ndarray) -> np.ndarray:
    """Return the logistic sigmoid."""
    return 1 / (1 + np.exp(-x))


def two_shapes(position: Callable[[np.ndarray, np.ndarray], np.ndarray], names: tuple[str, str]) -> Maker:
    """Return a maker of two classes in the plane.

    `position(along, side)` is a complex number, for `along` in [0, 1] and side 0 or 1.
    """

    def make(size: int, noise: float, random: Generator) -> pd.DataFrame:
        side = np.arange(size) % 2
        points = position(np.linspace(0, 1, size), side)
        x, y = np.array([points.real, points.imag]) + random.normal(0, noise, (2, size))
        return pd.DataFrame({"x": x, "y": y, "class": np.array(names)[side]})

    return make


circles = two_shapes(lambda along, side: (0.4 + 0.6 * side) * np.exp(2j * np.pi * along), ("inner", "outer"))
moons = two_shapes(lambda along, side: (2 * side - 1) * (np.exp(1j * np.pi * along) - 0.5 - 0.25j), ("lower", "upper"))
spirals = two_shapes(
    lambda along, side: (2 * side - 1) * (0.1 + 0.9 * along) * np.exp(3.5j * np.pi * along), ("first", "second")
)


def parity(size: int, noise: float, random: Generator) -> pd.DataFrame:
    """Return rows of three noisy bits, and whether an odd number of them is set."""
    bits = np.arange(size)[:, None] >> np.arange(3) & 1
    frame = pd.DataFrame(bits + random.normal(0, noise, bits.shape), columns=["bit 1", "bit 2", "bit 3"])
    return frame.assign(parity=np.where(bits.sum(axis=1) % 2, "odd", "even"))


def xor(size: int, noise: float, random: Generator) -> pd.DataFrame:
    """Return the four rows of exclusive or, whatever the size and the noise."""
    return pd.DataFrame({"x1": [0.0, 0, 1, 1], "x2": [0.0, 1, 0, 1], "xor": [0.0, 1, 1, 0]})
