"""Setting test rows aside."""

import numpy as np


def split_rows(n_rows: int, test_share: float, seed: int, classes: np.ndarray | None = None) -> tuple[np.ndarray, ...]:
    """Shuffled (training rows, test rows). Each class gives its share of test rows, and keeps a row for training."""
    order = np.random.default_rng(seed).permutation(n_rows)
    groups = np.zeros(n_rows, np.intp) if classes is None else classes[order]
    is_test = np.zeros(n_rows, np.bool_)
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        is_test[members[: min(round(len(members) * test_share), len(members) - 1)]] = True
    return order[~is_test], order[is_test]
