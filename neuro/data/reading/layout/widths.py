"""How many columns a text file has, and which of its lines have more or fewer cells."""

import numpy as np
import pyarrow.compute as pc

from neuro.data.reading.grid import Grid
from neuro.data.reading.layout.rows import Row
from neuro.data.reading.spelling import is_value
from neuro.errors import UserError

_FEW_ROWS = 0.05


def has_row_names(grid: Grid, n_names: int, rows: np.ndarray, extents: np.ndarray) -> bool:
    """Return whether each row starts with a name that the header has no cell for, as R and pandas write them."""
    if np.median(extents[rows]) != n_names + 1 or extents[rows].max() > n_names + 1:
        return False
    first = grid.columns[0].take(rows)
    if pc.count_distinct(first).as_py() < len(rows):
        return False
    cells = first[:50].to_pylist()
    if not all(cell.isdecimal() for cell in cells):
        return not any(map(is_value, cells))
    # Between commas, the extra cell may be half of a number with a decimal comma.
    counts_rows = cells == [str(int(cells[0] == "1") + row) for row in range(len(cells))]
    return counts_rows or grid.found.separator != "comma"


def find_width(names: Row, header_length: int, lengths: np.ndarray, extents: np.ndarray) -> int:
    """Return the number of columns: up to the last name, or further where columns without a name are in use."""
    if not any(names):
        return max(int(np.bincount(lengths).argmax()), 1)
    in_use = int(np.quantile(extents, 1 - _FEW_ROWS, method="lower"))
    return max(max(at for at, name in enumerate(names, 1) if name), min(in_use, header_length))


def find_uneven_rows(
    grid: Grid, rows: np.ndarray, width: int, extents: np.ndarray, *, predicts: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows to set aside for a cell too many or too few, and those that only leave gaps off their ends.

    A cell too many or too few shifts the others, so more than a few such rows are refused, and any when predicting.
    """
    assert grid.lengths is not None
    long = rows[extents[rows] > width]
    short = rows[(grid.lengths[rows] < width) & (extents[rows] > 0)]
    few = _FEW_ROWS * len(rows)
    is_habit = len(short) > max(few, 1) or (predicts and len(short) == len(rows))
    if is_habit and grid.found.separator not in ("spaces", "gaps"):
        uneven = long
        unfinished = short
    else:
        uneven = np.union1d(long, short)
        unfinished = short[:0]
    if len(uneven) > (0 if predicts else few):
        line = grid.lines[uneven[0]]
        length = grid.lengths[uneven[0]]
        raise UserError(
            f"Line {line:,} has {length:,} cells, but the table has {width:,} columns. "
            "Mend that line, or choose another separator or header."
        )
    return uneven, unfinished
