"""Looking at some rows of a grid without turning all of it into Python objects."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from neuro.data.cells.format import is_gap
from neuro.data.reading.grid import Grid, cell_names
from neuro.data.reading.spelling import is_value

Row = Sequence[str]

_SAMPLED_CELLS = 4000
_LEAST_SAMPLED_ROWS = 15
_MOST_SAMPLED_ROWS = 200


def cells_of(grid: Grid, rows: np.ndarray) -> list[Row]:
    """Return the cells of the rows at these ascending positions."""
    if not len(rows):
        return []
    first = int(rows[0])
    count = int(rows[-1] - rows[0]) + 1
    block = pa.table(grid.columns, cell_names(len(grid.columns))).slice(first, count).take(rows - first)
    return list(zip(*(column.to_pylist() for column in block.columns), strict=True))


def sample_rows(grid: Grid, rows: np.ndarray) -> list[Row]:
    """Return the cells of some of these rows, evenly spread. The wider the grid is, the fewer they are."""
    n_sampled = np.clip(_SAMPLED_CELLS // len(grid.columns), _LEAST_SAMPLED_ROWS, _MOST_SAMPLED_ROWS)
    return cells_of(grid, rows[:: 1 + len(rows) // n_sampled])


def where(mask: Any) -> np.ndarray:
    """Return the positions at which an Arrow array is true."""
    return np.flatnonzero(mask.to_numpy(zero_copy_only=False))


def is_word(cell: str) -> bool:
    """Return whether a cell is neither a gap nor a number, date or time."""
    return not (is_gap(cell) or is_value(cell))


def count_filled(row: Row) -> int:
    """Return how many cells are not empty."""
    return sum(map(bool, row))


def count_distinct(row: Row) -> int:
    """Return how many different texts a row has."""
    return len(set(row) - {""})


def is_one_text(row: Row) -> bool:
    """Return whether a row is a single text that is no value: in one cell, or in several that were merged."""
    return count_distinct(row) == 1 and is_word(max(row))


class Shape:
    """What the body of a table looks like, to compare other rows with."""

    def __init__(self, body: Sequence[Row]) -> None:
        body = [row for row in body if not is_one_text(row)] or body
        columns = list(zip(*body, strict=True))
        filled = [[cell for cell in column if not is_gap(cell)] for column in columns]
        self.numeric = [at for at, cells in enumerate(filled) if 2 * sum(map(is_value, cells)) > len(cells)]
        self.n_used = sum(map(any, columns))
        self.least_filled = sorted(map(count_filled, body))[len(body) // 2] / 2 if body else 0

    def n_values(self, row: Row) -> int:
        """Return how many values a row has where the body has values."""
        return sum(is_value(row[at]) for at in self.numeric)

    def words(self, row: Row) -> list[str]:
        """Return the words that a row has where the body has values."""
        return [row[at] for at in self.numeric if is_word(row[at])]

    def is_title(self, row: Row) -> bool:
        """Return whether a row has a single cell, and that no value, above a wider table."""
        is_lone = count_filled(row) == 1 and not self.n_values(row)
        return self.n_used > 1 and is_lone and (bool(row[0]) or self.n_used > 2)

    def is_data(self, row: Row) -> bool:
        """Return whether a row looks like those of the body."""
        return self.n_values(row) > len(self.words(row)) and count_filled(row) > self.least_filled

    def could_name(self, row: Row) -> bool:
        """Return whether a row has enough words to be the header."""
        is_wordy = len(self.words(row)) > self.n_values(row)
        return is_wordy and 2 * count_filled(row) >= self.n_used and not self.is_title(row)
