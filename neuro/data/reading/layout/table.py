"""From a grid to named columns: the header is found, and the rows that are not data are set aside."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from neuro.data.reading.grid import Grid, has_cells
from neuro.data.reading.layout.column_names import columns_needed, find_names, numbered_name
from neuro.data.reading.layout.header import (
    MOST_SUBHEADERS,
    Top,
    count_subheaders,
    find_top,
    top_with_header,
    top_without_header,
)
from neuro.data.reading.layout.remarks import find_remarks, find_repeats
from neuro.data.reading.layout.rows import Row, Shape, cells_of, count_filled, is_one_text, sample_rows
from neuro.data.reading.layout.selection import RowSelection
from neuro.data.reading.layout.totals import find_totals
from neuro.data.reading.layout.widths import find_uneven_rows, find_width, has_row_names
from neuro.data.reading.limits import MAX_OTHER_LINES
from neuro.data.reading.options import Expectation, ReadOptions
from neuro.data.reading.spelling import is_value
from neuro.errors import UserError

_TOP_CELLS = 40_000
_ENOUGH_ROWS = 10


def find_table(grid: Grid, read_options: ReadOptions, expected: Expectation | None) -> Grid:
    """Return the grid with its names, and with only its rows of data. `expected` is given for a table to predict."""
    selection = RowSelection(grid, read_options)
    predicts = expected is not None
    if grid.names is not None:
        selection.apply_choices()
        return selection.selected(len(grid.columns))

    extents, n_filled = _extents(grid)
    candidates = np.flatnonzero((n_filled > 0) & ~selection.is_skipped & ~selection.is_kept)
    if not n_filled.any():
        raise UserError("It is empty.")
    top = _top(grid, candidates, read_options.header, expected)
    header = candidates[top.header]
    subheaders = candidates[top.header.stop : top.start]
    is_one_column = len(grid.columns) == 1 or (predicts and len(header) == 1 and extents[header[0] :].max() == 1)
    selection.is_data = (n_filled > 0) | _is_row_of_gaps(grid, is_one_column, predicts)
    _set_top_aside(selection, top, candidates)
    if not is_one_column:
        _set_words_aside(selection, np.concatenate([header, subheaders]), n_filled, predicts)
    _set_totals_aside(selection, n_filled, predicts)
    selection.apply_choices()

    names = top.names if grid.lengths is None else _even_out(selection, top.names, header, extents, predicts)
    table = selection.selected(len(names) or len(grid.columns))
    found = replace(
        grid.found,
        header=int(grid.lines[header[-1]]) if len(header) else 0,
        skip_rows=tuple(grid.lines[subheaders].tolist()),
    )
    return replace(table, names=_final_names(table, names, expected), found=found)


def _extents(grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each row, the position after its last filled cell, and how many are filled."""
    extents, n_filled = np.zeros((2, len(grid.lines)), np.int16)
    for position, column in enumerate(grid.columns, 1):
        is_filled = pc.binary_length(column).to_numpy() > 0
        extents[is_filled] = position
        n_filled += is_filled
    return extents, n_filled


def _top(grid: Grid, rows: np.ndarray, header_line: int | None, expected: Expectation | None) -> Top:
    """Return the header that the user chose, or the one with the expected names, or else the likeliest."""
    first_rows = rows[: max(_TOP_CELLS // len(grid.columns), 20)][:MAX_OTHER_LINES]
    cells = cells_of(grid, first_rows)
    lines = grid.lines[first_rows].tolist()
    if header_line and header_line not in lines:
        raise UserError(f"The header cannot be {grid.line_noun} {header_line:,}, which is empty or too far down.")
    if not cells:
        return Top(range(0), ())
    if expected and header_line != 0:
        chosen = lines.index(header_line) if header_line else None
        start = max((chosen or 0) - 1, 0)
        match = find_names(cells if chosen is None else cells[start : chosen + 1], expected.names)
        if match and chosen in (None, start + match[0][-1]):
            header = range(start + match[0].start, start + match[0].stop)
            return Top(header, match[1], _count_expected_subheaders(grid, rows[header.stop :], match[1], expected))

    shape = Shape(sample_rows(grid, rows[len(rows) // 2 :]))
    if expected and (header_line == 0 or (header_line is None and expected.found.header == 0)):
        # Names that training did not have must not be read as a row.
        has_other_names = header_line is None and len(set(shape.words(cells[0]))) > 1 and not shape.n_values(cells[0])
        if not has_other_names:
            return Top(range(0), ())
    follows_blank = (np.diff(lines, prepend=lines[0]) > 1).tolist()
    if header_line:
        return top_with_header(cells, lines.index(header_line), follows_blank, shape)
    if grid.lengths is None:
        cells = _with_titles_unmerged(cells)
    return top_without_header(cells, shape) if header_line == 0 else find_top(cells, follows_blank, shape)


def _with_titles_unmerged(rows: list[Row]) -> list[Row]:
    """Return the rows, with the text of a title that was merged across a sheet in its first cell only."""
    unmerged = list(rows)
    for at, row in enumerate(rows):
        if not is_one_text(row):
            break
        if count_filled(row) > 1 and not any(max(row) in other and not is_one_text(other) for other in rows):
            unmerged[at] = (max(row), *[""] * (len(row) - 1))
    return unmerged


def _count_expected_subheaders(grid: Grid, rows: np.ndarray, names: Row, expected: Expectation) -> int:
    below = cells_of(grid, rows[:MOST_SUBHEADERS])
    shape = Shape([row for row in sample_rows(grid, rows[len(rows) // 2 :]) if any(map(is_value, row))])
    return count_subheaders(below, names, shape, len(expected.found.skip_rows))


def _is_row_of_gaps(grid: Grid, is_one_column: bool, predicts: bool) -> np.ndarray:
    """Return, for each row, whether it is a row even if all its cells are empty."""
    if grid.lengths is None:
        return np.full(len(grid.lines), predicts)
    if is_one_column:
        # A lone pair of quotes is a row. So is an empty line, which a grid has only when predicting, before a row.
        return np.logical_or.accumulate(grid.lengths[::-1] > 0)[::-1]
    return (grid.lengths > 1) & predicts


def _set_top_aside(selection: RowSelection, top: Top, candidates: np.ndarray) -> None:
    grid = selection.grid
    header = candidates[top.header]
    selection.set_aside(candidates[: top.header.start], "above the table", "above the table")
    if not len(header):
        selection.notes.append("No header was found, so the columns are numbered.")
        return
    lines = grid.name_lines(grid.lines[header])
    if top.is_doubtful:
        selection.notes.append(f"The header is taken to be {lines}, though it has numbers.")
    if len(header) > 1:
        selection.notes.append(f"The names are joined from {lines}.")
    selection.set_aside(candidates[top.header.stop : top.start], "units or more names")
    selection.is_data[: candidates[top.start - 1] + 1] = False


def _set_words_aside(selection: RowSelection, header: np.ndarray, n_filled: np.ndarray, predicts: bool) -> None:
    grid = selection.grid
    selection.set_aside(find_repeats(grid, cells_of(grid, header)), "a repeat of the header")
    rows = selection.rows
    shape = Shape(sample_rows(grid, rows[n_filled[rows] > 0]))
    if len(rows) and (predicts or shape.n_used > 1):
        selection.set_aside(find_remarks(grid, rows, n_filled, shape, predicts=predicts), "a title or remark")


def _set_totals_aside(selection: RowSelection, n_filled: np.ndarray, predicts: bool) -> None:
    """A total may or may not include the rows that the user skips."""
    rows = np.flatnonzero(selection.is_data & (n_filled > 0))
    totals = find_totals(selection.grid, rows, predicts=predicts)
    if not len(totals) and selection.is_skipped[rows].any():
        totals = find_totals(selection.grid, rows[~selection.is_skipped[rows]], predicts=predicts)
    selection.set_aside(totals, "totals")


def _even_out(selection: RowSelection, names: Row, header: np.ndarray, extents: np.ndarray, predicts: bool) -> Row:
    """Set aside the lines of text that do not fit the table, and return a name, perhaps empty, for each column."""
    grid = selection.grid
    rows = selection.rows
    assert grid.lengths is not None
    header_length = int(grid.lengths[header].max(initial=0))
    if len(header) and has_row_names(grid, header_length, rows, extents):
        names = ["", *names]
    width = find_width(names, header_length, grid.lengths[rows], extents[rows])
    if not (len(header) or predicts):
        width = max(min(width, int(extents[rows].max())), 1)
    uneven, unfinished = find_uneven_rows(grid, rows[~selection.is_kept[rows]], width, extents, predicts=predicts)
    if len(unfinished):
        lines = grid.name_lines(grid.lines[unfinished])
        selection.notes.append(f"Cells missing at the end of {lines} were read as gaps.")
    selection.set_aside(uneven, f"not {width:,} cells", f"for not having {width:,} cells")
    return [*names, *[""] * width][:width]


def _final_names(table: Grid, given: Row, expected: Expectation | None) -> list[str]:
    """Return a name for each column. One that is left empty is numbered later, unless its column is empty too."""
    names = list(given) or [""] * len(table.columns)
    if all(names) or expected is None:
        return names
    if not _has_margins(list(map(has_cells, table.columns)), len(table.lines), expected):
        # A few rows to predict may leave a column empty, and the others must keep their numbers.
        for at, name in enumerate(names):
            if not name and (numbered_name(at) in expected.names or not any(given)):
                names[at] = numbered_name(at)
    return names


def _has_margins(is_used: list[bool], n_rows: int, expected: Expectation) -> bool:
    """Return whether the empty columns of a table to predict are margins, which training did not count."""
    has_all = sum(is_used) > columns_needed(expected.names)
    return has_all and (n_rows >= _ENOUGH_ROWS or not (is_used[0] or is_used[-1]))
