"""Rows of words among the data: repeats of the header, titles, footnotes and ruled lines."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.cells.format import is_gap
from neuro.data.reading.grid import Grid, has_cells
from neuro.data.reading.layout.header import is_rule
from neuro.data.reading.layout.rows import Row, Shape, cells_of, is_word, where

_ENOUGH_ROWS = 20


def find_repeats(grid: Grid, header_rows: Sequence[Row]) -> np.ndarray:
    """Return the rows that have the same cells as one of the header's rows."""
    found = np.zeros(0, np.intp)
    for row in header_rows:
        named = [at for at, cell in enumerate(row) if not is_gap(cell)]
        if not named:
            continue
        repeats = where(pc.equal(grid.columns[named[0]], row[named[0]]))
        # Any other cell would make a row of units, such as "m", a row of data.
        for at in named[1:] if row is header_rows[0] else range(len(row)):
            if len(repeats):
                repeats = repeats[where(pc.equal(grid.columns[at].take(repeats), row[at]))]
        found = np.union1d(found, repeats)
    return found


def find_remarks(grid: Grid, rows: np.ndarray, n_filled: np.ndarray, shape: Shape, *, predicts: bool) -> np.ndarray:
    """Return those of the rows that are a text on its own, a comment or a ruled line."""
    ends = np.unique([*rows[:1], *rows[-2:]])
    rules = ends[[is_rule(row) for row in cells_of(grid, ends)]]
    edge = next(at for at, column in enumerate(grid.columns) if has_cells(column))
    first = grid.columns[edge]
    is_lone = (n_filled == 1) & (pc.binary_length(first).to_numpy() > 0)
    is_comment = pc.starts_with(first, "# ").to_numpy()
    is_merged = _is_merged(grid, edge, n_filled)
    found = rows[(is_lone | is_comment | is_merged)[rows]]
    cells = first.take(found)
    words = [cell for cell in pc.unique(cells).to_pylist() if is_word(cell)]
    are_words = pc.is_in(cells, pa.array(words, cells.type)).to_numpy()
    has_colon = pc.match_substring_regex(cells, r":(?:\s|$)").to_numpy()
    is_sentence = has_colon | (pc.count_substring(cells, " ").to_numpy() > 2)

    # In a column of labels, a word on its own is a row whose other cells are gaps, unless it stands apart.
    n_spanned = np.where(is_merged[found], n_filled[found], 1)
    is_among_values = min((at for at in shape.numeric if at >= edge), default=np.inf) < edge + n_spanned
    stands_apart = _follows_blank(grid, found, rows)
    is_footnote = found > rows[(n_filled[rows] > 1) & ~is_merged[rows]].max(initial=-1)
    if predicts:
        # Its rows may be few, and those of only gaps do not part it.
        stands_apart &= is_sentence
        stands_apart |= has_colon & (is_footnote | _follows_blank(grid, found, rows[n_filled[rows] > 0]))
        if len(rows) < _ENOUGH_ROWS:
            is_among_values &= is_sentence
    else:
        stands_apart |= is_sentence & is_footnote
    is_remark = is_among_values | stands_apart | is_comment[found] | (is_merged[found] & is_sentence)
    if grid.lengths is not None:
        is_remark |= grid.lengths[found] == 1
    return np.union1d(found[are_words & is_remark], rules)


def _follows_blank(grid: Grid, some: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Return, for some of the rows, whether the line above is not one of the rows."""
    return grid.lines[some] - grid.lines[rows[np.maximum(rows.searchsorted(some) - 1, 0)]] > 1


def _is_merged(grid: Grid, edge: int, n_filled: np.ndarray) -> np.ndarray:
    """Return, for each row of a sheet, whether its only text fills several cells, from the table's left edge on."""
    is_merged = np.zeros(len(n_filled), np.bool_)
    if grid.lengths is not None:
        return is_merged
    rows = np.flatnonzero(n_filled > 1)
    for n_spanned, column in enumerate(grid.columns[edge + 1 :], 2):
        rows = rows[where(pc.equal(column.take(rows), grid.columns[edge].take(rows)))]
        is_merged[rows[n_filled[rows] == n_spanned]] = True
    return is_merged
