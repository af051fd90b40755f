"""Encoded rows, laid out for the evaluator."""

from typing import NamedTuple

import numpy as np

from neuro.jit.lanes import allocate
from neuro.jit.vector_math import LANES
from neuro.network.activations import LIMIT

BIAS = 0
"""The slot that is always 1. Inputs take the slots after it, and nodes the slots after those."""


class Rows(NamedTuple):
    """Rows in tiles of `LANES`. The bias column is 0 in the last tile's padding, so it also masks the padding."""

    inputs: np.ndarray  # (tiles, 1 + inputs, LANES)
    targets: np.ndarray  # (tiles, outputs, LANES)
    n_rows: int
    are_classes: bool

    @property
    def n_inputs(self) -> int:
        """The number of inputs, not counting the bias."""
        return self.inputs.shape[1] - 1

    @property
    def n_outputs(self) -> int:
        """The number of target columns."""
        return self.targets.shape[1]


def tile_rows(inputs: np.ndarray, targets: np.ndarray | None = None, *, are_classes: bool = False) -> Rows:
    """Lay out (rows, columns) arrays of inputs and targets in tiles, with a bias column before the inputs."""
    n_rows = len(inputs)
    targets = np.empty((n_rows, 0)) if targets is None else targets
    return Rows(_tiled([np.ones(n_rows), *inputs.T], n_rows), _tiled(list(targets.T), n_rows), n_rows, are_classes)


def _tiled(columns: list[np.ndarray], n_rows: int) -> np.ndarray:
    tiles = allocate(-(-n_rows // LANES), len(columns))
    for index, column in enumerate(columns):
        write_column(tiles, index, column)
    return tiles


def write_column(tiles: np.ndarray, index: int, column: np.ndarray) -> None:
    """Write one column of the tiles, clamped to ±`LIMIT` and padded with zeros."""
    padded = np.zeros(len(tiles) * LANES, np.float32)
    with np.errstate(over="ignore"):
        padded[: len(column)] = column
    np.clip(padded.reshape(-1, LANES), -LIMIT, LIMIT, out=tiles[:, index])


def untile(tiles: np.ndarray, n_rows: int) -> np.ndarray:
    """Return the (rows, columns) array that `tiles` holds."""
    return tiles.transpose(0, 2, 1).reshape(len(tiles) * LANES, tiles.shape[1])[:n_rows]


def first_rows(rows: Rows, most: int) -> Rows:
    """Return a view of at most `most` first rows. `most` is a multiple of `LANES`."""
    n_tiles = most // LANES
    return rows._replace(inputs=rows.inputs[:n_tiles], targets=rows.targets[:n_tiles], n_rows=min(rows.n_rows, most))
