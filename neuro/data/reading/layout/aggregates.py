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


class _CellFit(NamedTuple):
    """How one number compares with the statistics of its column."""

    is_statistic: bool
    chances: np.ndarray
    """For each computed statistic, how likely an ordinary number is to fit it as well. It is 1 where this does not."""
    is_sum: bool
    is_near_sum: bool
    is_near_mean: bool


def read_roughly(columns: Sequence[pa.ChunkedArray]) -> Numbers:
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
    """Return how one row compares with the statistics of the rows above it."""
    cells = []
    for at in np.flatnonzero(np.isfinite(row.values)):
        is_number = np.isfinite(above.values[:, at])
        if np.count_nonzero(is_number) > 1:
            column = Numbers(above.values[is_number, at], above.steps[is_number, at])
            cells.append(_fit_cell(row.values[at], row.steps[at], column))
    if not cells:
        return Fit()
    is_copy = np.isclose(above.values, row.values, rtol=0, atol=0, equal_nan=True).all(axis=1).any()
    return Fit(
        share=sum(cell.is_statistic for cell in cells) / len(cells),
        chance=1 if is_copy else np.prod([cell.chances for cell in cells], axis=0).min(),
        has_sums=any(cell.is_sum for cell in cells),
        is_near_sums=sum(cell.is_near_sum for cell in cells) >= len(cells) / 2,
        is_near_means=all(cell.is_near_mean for cell in cells),
    )


def _fit_cell(value: float, step: float, column: Numbers) -> _CellFit:
    """Return how one number compares with the statistics of those above it. `step` is the worth of its last digit."""
    values = column.values
    total = values.sum()
    spread = values.std(ddof=1)
    margin = step * 0.501 + abs(value) * 1e-9
    # A sheet adds up the digits that it does not show.
    equals_sum = abs(total - value) <= margin + min(column.steps.min() * len(values) ** 0.5, abs(total) * 1e-3)
    others = np.array([values.mean(), spread, values.std(), spread**2, spread / len(values) ** 0.5])
    equals_computed = np.array([equals_sum, *(np.abs(others - value) <= margin)])
    # An ordinary row often equals a quartile or the count, so those lower no chance.
    picked = np.array([*np.quantile(values, [0, 0.25, 0.5, 0.75, 1]), len(values)])
    largest = np.abs(values).max()
    return _CellFit(
        is_statistic=bool(equals_computed.any() or (np.abs(picked - value) <= margin).any()),
        chances=np.where(equals_computed, _chance(value, margin, values), 1),
        is_sum=equals_sum and abs(value) > largest,
        is_near_sum=abs(value) > 2 * largest and 0.5 < value / total < 2,
        is_near_mean=abs(values.mean() - value) <= max(spread / 3, margin),
    )


def _chance(value: float, margin: float, values: np.ndarray) -> float:
    """Return how likely the next number of a column is to come this close to a given one."""
    if value > values[-1] > values[-2] > 0 and 0.7 < value * values[-2] / values[-1] ** 2 < 1.3:
        return 1  # In a series that doubles, each number is about the sum of those before it.
    if abs(value) > np.abs(values).max():
        return min(2 * margin / abs(value) / len(values) ** 2, 1)
    return min(max(2 * margin / np.ptp(values), np.mean(np.abs(values - value) <= margin)), 1)
