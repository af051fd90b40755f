"""Setting test rows aside."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

SplitOrder = Literal["shuffled", "ordered"]


class Split(NamedTuple):
    """Positions of rows. The training rows are shuffled, because long tables are sampled from the top."""

    training: np.ndarray
    test: np.ndarray


def split_rows(n_rows: int, test_share: float, seed: int, classes: np.ndarray | None = None) -> Split:
    """Each class gives its share of test rows, and keeps a row for training."""
    order = np.random.default_rng(seed).permutation(n_rows)
    groups = np.zeros(n_rows, np.intp) if classes is None else classes[order]
    is_test = np.zeros(n_rows, np.bool_)
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        is_test[members[: _n_test_rows(len(members), test_share)]] = True
    return Split(order[~is_test], order[is_test])


def split_in_order(n_rows: int, test_share: float, seed: int) -> Split:
    """The last rows are the test rows, so that a time series is tested on its future."""
    n_training = n_rows - _n_test_rows(n_rows, test_share)
    return Split(np.random.default_rng(seed).permutation(n_training), np.arange(n_training, n_rows))


def _n_test_rows(n_rows: int, test_share: float) -> int:
    return min(round(n_rows * test_share), n_rows - 1)


def fold_rows(n_rows: int, n_folds: int, fold: int, seed: Sequence[int], classes: np.ndarray | None) -> Split:
    """One fold of a shuffled cross-validation, with each class spread evenly. A class of one row always trains."""
    order = np.random.default_rng(seed).permutation(n_rows)
    groups = np.zeros(n_rows, np.intp) if classes is None else classes[order]
    is_test = (groups.argsort(kind="stable").argsort() % n_folds == fold) & (np.bincount(groups)[groups] > 1)
    return Split(order[~is_test], order[is_test])


def fold_in_order(n_rows: int, n_folds: int, fold: int, seed: int) -> Split:
    """There is one block of rows more than there are folds. Each fold tests a block, and trains on those before."""
    start, end = (n_rows * (fold + step) // (n_folds + 1) for step in (1, 2))
    return Split(np.random.default_rng(seed).permutation(start), np.arange(start, end))
