"""Whether the numbers of one row are the sums, means or other statistics of other rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.cells.format import Decimal

_SHOWS_COMMA = r"\d,(?:\d\d?|\d{4,})(?:\D|$)|\.\d{3}[.,]\d|^\D*0,\d"
_SHOWS_POINT = r"\d\.(?:\d\d?|\d{4,})(?:[^\d.]|$)|,\d{3}[.,]\d|^\D*0\.\d"
_GROUPS = {"point": r"[, '’\x{a0}\x{202f}](\d{2,3})", "comma": r"[. '’\x{a0}\x{202f}](\d{3})"}
_NUMBER = r"^[^\pL\d.]*(?:[A-Z]{3} ?)?(?P<digits>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\D*$"
_NEGATIVE = r"^[^\d]*[-−(]|-$"


class Numbers(NamedTuple):
    """Cells as numbers, by row and column, with NaN for any other cell."""

    values: np.ndarray
    steps: np.ndarray
    """The worth of each number's last digit."""

    def take(self, rows: np.ndarray | slice | int) -> "Numbers":
        """Return some of the rows."""
        return Numbers(self.values[rows], self.steps[rows])


class Fit(NamedTuple):
    """How the numbers of a row compare with the statistics of other rows."""

    share: float = 0
    """The share of them that equal a statistic, as far as they are written out."""
    chance: float = 1
    """Roughly how likely an ordinary row is to fit as well."""
    has_sums: bool = False
    is_near_sums: bool = False
    """Whether they are as large as sums, as when rows were deleted after adding up."""
    is_near_means: bool = False


def read_numbers(columns: Sequence[pa.ChunkedArray]) -> Numbers:
    """Return the columns' numbers, well enough to add them up before the columns have been given their kinds."""
    marks = [_decimal_mark(column) for column in columns]
    usual: Decimal = "comma" if "comma" in marks else "point"
    parsed = [_read_column(column, mark or usual) for column, mark in zip(columns, marks, strict=True)]
    return Numbers(*(np.column_stack(part) for part in zip(*parsed, strict=True)))


def _decimal_mark(column: pa.ChunkedArray) -> Decimal | None:
    cells = "\n".join(column[:100].to_pylist() + column[-10:].to_pylist())
    if re.search(_SHOWS_POINT, cells, re.MULTILINE):
        return "point"
    return "comma" if re.search(_SHOWS_COMMA, cells, re.MULTILINE) else None


def _read_column(column: pa.ChunkedArray, mark: Decimal) -> tuple[np.ndarray, np.ndarray]:
    plain = pc.replace_substring(pc.replace_substring_regex(column, _GROUPS[mark], r"\1"), ",", ".")
    digits = pc.struct_field(pc.extract_regex(plain, _NUMBER), "digits")
    values = digits.cast(pa.float64()).to_numpy()
    point = pc.find_substring(digits, ".").fill_null(-1).to_numpy()
    n_decimals = np.where(point < 0, 0, pc.binary_length(digits).fill_null(0).to_numpy() - point - 1)
    is_negative = pc.match_substring_regex(column, _NEGATIVE).to_numpy()
    return np.where(is_negative, -values, values), 10.0 ** -np.minimum(n_decimals, 300)


@np.errstate(all="ignore")
def fit_statistics(row: Numbers, above: Numbers) -> Fit:
    """Compare one row with the statistics of the rows above it."""
    fits, chances, near_sums, near_means, has_sums = [], [], [], [], False
    for at in np.flatnonzero(np.isfinite(row.values)):
        value, is_number = row.values[at], np.isfinite(above.values[:, at])
        values = above.values[is_number, at]
        if len(values) < 2:
            continue
        total, spread = values.sum(), values.std(ddof=1)
        computed = np.array([total, values.mean(), spread, values.std(), spread**2, spread / len(values) ** 0.5])
        picked = np.array([*np.quantile(values, [0, 0.25, 0.5, 0.75, 1]), len(values)])
        margin = row.steps[at] * 0.501 + abs(value) * 1e-9
        # A sheet adds up the digits that it does not show.
        step = above.steps[is_number, at].min()
        sum_margin = margin + min(step * len(values) ** 0.5, abs(total) * 1e-3)
        is_computed = np.abs(computed - value) <= margin
        is_computed[0] = abs(total - value) <= sum_margin
        fits.append(is_computed.any() or (np.abs(picked - value) <= margin).any())
        chances.append(np.where(is_computed, _chance(value, margin, values), 1))
        is_far = abs(value) > 2 * np.abs(values).max()
        has_sums |= bool(is_computed[0] and abs(value) > np.abs(values).max())
        near_sums.append(is_far and 0.5 < value / total < 2)
        near_means.append(abs(values.mean() - value) <= max(spread / 3, margin))
    if not fits:
        return Fit()
    is_copy = np.isclose(above.values, row.values, rtol=0, atol=0, equal_nan=True).all(axis=1).any()
    chance = 1 if is_copy else np.prod(chances, axis=0).min()
    return Fit(float(np.mean(fits)), chance, has_sums, 2 * sum(near_sums) >= len(fits), all(near_means))


def _chance(value: float, margin: float, values: np.ndarray) -> float:
    """How likely the next number of a column is to come this close to a given one."""
    if value > values[-1] > values[-2] > 0 and 0.7 < value * values[-2] / values[-1] ** 2 < 1.3:
        return 1  # In a series that doubles, each number is about the sum of those before it.
    if abs(value) > np.abs(values).max():
        return min(2 * margin / abs(value) / len(values) ** 2, 1)
    return min(max(2 * margin / np.ptp(values), np.mean(np.abs(values - value) <= margin)), 1)
