"""Setting test rows aside: once, or for one fold of a cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

SplitOrder = Literal["shuffled", "ordered"]


class Split(NamedTuple):
    """Positions of rows. The training rows are shuffled, because long tables are sampled from the top."""

    training: np.ndarray
    test: np.ndarray


class Fold(NamedTuple):
    """One fold of a cross-validation. All folds of one repeat have the same seed."""

    number: int
    n_folds: int
    seed: Sequence[int]


@dataclass(frozen=True)
class Splitter:
    """A way of choosing test rows. Given a fold, it does not use the share."""

    order: SplitOrder
    test_share: float
    seed: int
    fold: Fold | None = None

    @property
    def least_groups(self) -> int:
        """How many groups it takes to have both training and test rows."""
        if self.fold is None:
            return 2
        return self.fold.n_folds + 1 if self.order == "ordered" else self.fold.n_folds

    def split(self, n_rows: int, classes: np.ndarray | None) -> Split:
        """Return a split of rows that are independent of each other."""
        if self.fold and self.order == "ordered":
            return _fold_in_order(n_rows, self.fold, self.seed)
        if self.fold:
            return _fold_rows(n_rows, self.fold, classes)
        if self.order == "ordered":
            return _split_in_order(n_rows, self.test_share, self.seed)
        return split_rows(n_rows, self.test_share, self.seed, classes)

    def split_groups(self, groups: np.ndarray, classes: np.ndarray | None) -> Split:
        """Return a split that keeps each group on one side. Groups are numbered from 0 in order of appearance."""
        sizes = np.bincount(groups)
        is_shuffled = self.order == "shuffled"
        strata = _rarest_classes(groups, classes) if is_shuffled and classes is not None else np.zeros_like(sizes)
        if self.fold:
            training, test = self.split(len(sizes), strata)
        else:
            candidates = np.arange(len(sizes))[::-1]
            if is_shuffled:
                candidates = np.random.default_rng(self.seed).permutation(len(sizes))
            test = self._test_groups(candidates, sizes, strata)
            training = np.setdiff1d(candidates, test)
        is_training = np.isin(groups, training)
        is_test = np.isin(groups, test)
        if is_shuffled and classes is not None:
            # A class cannot be learnt without training rows, so one of its groups changes sides.
            for label in np.setdiff1d(classes, classes[is_training]):
                if not is_training[classes == label].any():
                    is_training |= groups == groups[np.argmax(classes == label)]
            is_test &= ~is_training
        return Split(np.random.default_rng(self.seed).permutation(np.flatnonzero(is_training)), np.flatnonzero(is_test))

    def _test_groups(self, candidates: np.ndarray, sizes: np.ndarray, strata: np.ndarray) -> np.ndarray:
        """Take the first groups of each stratum that come nearest to its share of rows, and leave one for training."""
        taken = []
        spare = []
        for stratum in np.unique(strata):
            members = candidates[strata[candidates] == stratum]
            wanted = self.test_share * sizes[members].sum()
            spare.extend(members[:-1][:1])
            fitting = members[sizes[members] < 2 * wanted] if self.order == "shuffled" else members
            middles = sizes[fitting].cumsum() - sizes[fitting] / 2
            taken.extend(fitting[middles < wanted][: len(members) - 1])
        return np.array(taken or spare[:1], np.intp)


def split_rows(n_rows: int, test_share: float, seed: int, classes: np.ndarray | None = None) -> Split:
    """Return a random split. Each class gives its share of test rows, and keeps a row for training."""
    order = np.random.default_rng(seed).permutation(n_rows)
    strata = np.zeros(n_rows, np.intp) if classes is None else classes[order]
    is_test = np.zeros(n_rows, np.bool_)
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        is_test[members[: _n_test_rows(len(members), test_share)]] = True
    return Split(order[~is_test], order[is_test])


def _split_in_order(n_rows: int, test_share: float, seed: int) -> Split:
    """Return a split whose test rows come last, so that a time series is tested on its future."""
    n_training = n_rows - _n_test_rows(n_rows, test_share)
    return Split(np.random.default_rng(seed).permutation(n_training), np.arange(n_training, n_rows))


def _n_test_rows(n_rows: int, test_share: float) -> int:
    return min(round(n_rows * test_share), n_rows - 1)


def _fold_rows(n_rows: int, fold: Fold, classes: np.ndarray | None) -> Split:
    """Return one fold of a shuffled cross-validation, with each class spread evenly.

    A class of one row always trains.
    """
    order = np.random.default_rng(fold.seed).permutation(n_rows)
    strata = np.zeros(n_rows, np.intp) if classes is None else classes[order]
    ranks = strata.argsort(kind="stable").argsort()
    is_test = (ranks % fold.n_folds == fold.number) & (np.bincount(strata)[strata] > 1)
    return Split(order[~is_test], order[is_test])


def _fold_in_order(n_rows: int, fold: Fold, seed: int) -> Split:
    """Return a fold that tests one block of rows and trains on those before. There is one block more than folds."""
    start, end = (n_rows * (fold.number + step) // (fold.n_folds + 1) for step in (1, 2))
    return Split(np.random.default_rng(seed).permutation(start), np.arange(start, end))


def _rarest_classes(groups: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return the rank of each group's rarest class, which is the one that a split could most easily leave uneven."""
    ranks = np.bincount(classes).argsort(kind="stable").argsort()
    rarest = np.full(groups.max() + 1, ranks.max())
    np.minimum.at(rarest, groups, ranks[classes])
    # A group that is alone in its stratum would never be tested, so it joins the largest one.
    counts = np.bincount(rarest)
    return np.where(counts[rarest] > 1, rarest, counts.argmax())
