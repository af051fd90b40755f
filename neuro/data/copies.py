"""Telling copies of a row from rows that are equal by chance.

Where rows are equal by chance, many more are nearly equal. Copies have no such neighbours. So the distinct rows say
how many repeats to expect, however the columns are correlated, and a table with far more holds copies.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from neuro.data.table import kind_of

_LEAST_DISTINCT_ROWS = 5
_LEAST_PASTED_ROWS = 100
_FEW_VALUES = 20
_MOST_COUNTED_REPEATS = 4
_MARGIN = 4
"""Chance may give this many times the expected repeats, because the estimate is rough."""


def find_copies(frame: pd.DataFrame, targets: Sequence[str]) -> np.ndarray:
    """Return whether each row is a copy of an earlier one. Repeats that chance explains are no copies."""
    first_equal = _first_equal_rows(frame)
    is_repeat = first_equal != np.arange(len(frame))
    counts = np.bincount(first_equal, minlength=len(frame))[~is_repeat]
    if not is_repeat.any() or not _chance_explains(frame[~is_repeat], targets, counts - 1):
        return is_repeat
    # Chance does not make every count a multiple of one number, but pasting a table several times does.
    n_pastes = np.gcd.reduce(counts) if len(counts) >= _LEAST_PASTED_ROWS else 1
    rows = pd.Series(first_equal).groupby(first_equal)
    return (rows.cumcount() >= rows.transform("size") // n_pastes).to_numpy()


def _chance_explains(distinct: pd.DataFrame, targets: Sequence[str], n_repeats: np.ndarray) -> bool:
    """Return whether chance could have repeated each of these distinct rows so many times."""
    if len(distinct) < _LEAST_DISTINCT_ROWS:
        return True
    inputs = distinct.drop(columns=list(targets))
    # A target that follows from a few categories repeats whenever they do, however many values it has.
    if all(_has_few_values(column) for _, column in inputs.items()) and not inputs.duplicated().any():
        if len(inputs.columns) == 1:
            return True
        distinct = inputs
    columns = sorted((_codes(column, sort=True).astype(np.int32) for _, column in distinct.items()), key=np.max)
    from_neighbours, has_neighbour = _repeats_from_neighbours(columns)
    expected = _MARGIN * max(from_neighbours, _repeats_from_longest_match(columns))
    # Three standard deviations above the mean of a Poisson count.
    most = expected + 3 * expected**0.5
    # A row among neighbours may be a very common one, so only a lone row's further repeats are more evidence.
    observed = np.minimum(n_repeats, np.where(has_neighbour, 1, _MOST_COUNTED_REPEATS)).sum()
    return bool(most >= len(distinct) or most >= observed)


def _first_equal_rows(frame: pd.DataFrame) -> np.ndarray:
    """Return the position of the first row that equals each row. A row is dropped once no other can equal it."""
    first_equal = np.arange(len(frame))
    rows = np.arange(len(frame))
    keys = np.zeros(len(frame), np.int64)
    for _, column in frame.items():
        keys = _combined(keys, _codes(column.take(rows)))
        is_tied = np.bincount(keys)[keys] > 1
        rows = rows[is_tied]
        keys = keys[is_tied]
        if not len(rows):
            return first_equal
    _, firsts, sets = np.unique(keys, return_index=True, return_inverse=True)
    first_equal[rows] = rows[firsts[sets]]
    return first_equal


def _repeats_from_longest_match(columns: list[np.ndarray]) -> float:
    """Estimate the repeats from the pairs of rows that match in the most columns, taken from the fewest values up.

    Such a pair is equal at most as often as two values of the last column. This holds where columns mirror each other
    too, as dummy columns do, so that no rows differ in one alone.
    """
    keys = np.zeros(len(columns[0]), np.int64)
    for codes in columns:
        refined = _combined(keys, codes)
        if refined.max() == len(keys) - 1:
            break
        keys = refined
    return _n_equal_pairs(keys) * _odds_of_equality(columns[-1])


def _repeats_from_neighbours(columns: list[np.ndarray]) -> tuple[float, np.ndarray]:
    """Estimate the repeats from neighbours, which are rows that differ in one column alone. Also say which have one."""
    # A row's hash is a weighted sum, from which any one column can be taken out again.
    weights = np.random.default_rng(0).integers(2**62, size=len(columns)) | 1
    hashes = sum(codes * weight for codes, weight in zip(columns, weights, strict=True))
    most = 0.0
    has_neighbour = np.zeros(len(columns[0]), np.bool_)
    for codes, weight in zip(columns, weights, strict=True):
        if not (odds := _odds_of_equality(codes)):
            continue
        others = pd.factorize(hashes - codes * weight)[0]
        is_tied = np.bincount(others)[others] > 1
        has_neighbour |= is_tied
        most = max(most, min(_n_equal_pairs(others) * odds, int(is_tied.sum())))
        if is_tied.any() and codes.max() < len(codes) / 2:
            # Where the other columns narrow a column down, it is equal about as often as it is one step apart.
            cells = np.sort(others * (len(codes) + 1) + codes)
            most = max(most, int((np.diff(cells) == 1).sum()) / 2)
    return most, has_neighbour


def _odds_of_equality(codes: np.ndarray) -> float:
    """Return how many pairs of a column's values are equal for each that is not."""
    n_equal = _n_equal_pairs(codes)
    return n_equal / max(len(codes) * (len(codes) - 1) / 2 - n_equal, 1)


def _has_few_values(column: pd.Series) -> bool:
    """Return whether a column holds categories or a few whole numbers."""
    if kind_of(column) != "number":
        return kind_of(column) == "category"
    values = column.dropna().unique()
    return len(values) <= _FEW_VALUES and bool((values == np.round(values)).all())


def _codes(column: pd.Series, *, sort: bool = False) -> np.ndarray:
    return pd.factorize(column, sort=sort, use_na_sentinel=False)[0]


def _combined(keys: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return a number from 0 for each pair of a key and a code."""
    return pd.factorize(keys * (int(codes.max()) + 1) + codes)[0]


def _n_equal_pairs(codes: np.ndarray) -> float:
    counts = np.bincount(codes)
    return float(counts @ (counts - 1)) / 2
