"""From a grid to named columns: the header, and the rows that are not data."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.reading.grid import Grid
from neuro.data.reading.header import Row, Shape, Top, find_top, first_full_row, top_with_header
from neuro.data.reading.limits import MAX_OTHER_LINES
from neuro.data.reading.options import Expectation, Reading
from neuro.data.reading.spelling import is_gap, is_value
from neuro.errors import UserError

_TOP_CELLS, _BODY_CELLS = 40_000, 4000
_FEW_ROWS = 0.05
_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|gesamt|average|mean)\b:?", re.IGNORECASE)
_RULE = r"^[-=_:+ ]{3,}$"


def find_table(grid: Grid, reading: Reading, expected: Expectation | None) -> Grid:
    """The grid with its names, and with only its rows of data."""
    if grid.names is not None:
        return grid
    header_line, keeps_every_row = reading.header, expected is not None
    extents, n_filled = _extents(grid)
    rows = np.flatnonzero(n_filled)
    if not len(rows):
        raise UserError("It is empty.")
    body = rows[len(rows) // 2 :]
    shape = Shape(_cells(grid, body[:: 1 + len(body) // max(_BODY_CELLS // len(grid.columns), 15)]))
    top_rows = rows[: max(_TOP_CELLS // len(grid.columns), 20)][:MAX_OTHER_LINES]
    top = _top(grid, top_rows, header_line, shape)
    header = None if top.header is None else int(rows[top.header])
    names: Row = [] if header is None else _cells(grid, np.array([header]))[0]
    notes = [*grid.notes, *_notes_on_top(grid, rows, top)]

    is_data = n_filled > 0
    if len(grid.columns) == 1 and grid.lengths is not None:
        is_data[:] = True  # A lone pair of quotes is a row with a gap.
    elif keeps_every_row:
        is_data[rows[0] : rows[-1]] |= True if grid.lengths is None else grid.lengths[rows[0] : rows[-1]] > 1
    is_data[: rows[top.start] if top.start < len(rows) else None] = False
    for reason, found in _other_rows(grid, np.flatnonzero(is_data), n_filled, names, shape).items():
        if len(found := found[is_data[found]]):
            is_data[found] = False
            notes.append(f"Set aside as {reason}: {grid.name_lines(grid.lines[found])}.")
    if not is_data.any():
        raise UserError("It has no rows of data.")

    width = len(grid.columns)
    if grid.lengths is not None:
        names = _with_row_names(grid, names, header, extents[is_data])
        width = _width(grid.lengths, names, header, extents, is_data)
        notes += _set_uneven_rows_aside(grid, width, extents, is_data, keeps_every_row)
    names = [*names, *[""] * width][:width]
    found_reading = replace(grid.found, header=0 if header is None else int(grid.lines[header]))
    columns = [_rows_of(column, is_data) for column in grid.columns[:width]]
    return replace(grid, columns=columns, lines=grid.lines[is_data], names=names, found=found_reading, notes=(*notes,))


def _extents(grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """Per row, the position after its last filled cell, and how many are filled."""
    extents, n_filled = np.zeros((2, len(grid.lines)), np.int16)
    for position, column in enumerate(grid.columns, 1):
        is_filled = pc.binary_length(column).to_numpy() > 0
        extents[is_filled] = position
        n_filled += is_filled
    return extents, n_filled


def _cells(grid: Grid, rows: np.ndarray) -> list[Row]:
    first, count = int(rows[0]), int(rows[-1] - rows[0]) + 1
    return list(
        zip(*(column.slice(first, count).take(rows - first).to_pylist() for column in grid.columns), strict=True)
    )


def _rows_of(column: pa.ChunkedArray, is_kept: np.ndarray) -> pa.ChunkedArray:
    first, count = int(is_kept.argmax()), np.count_nonzero(is_kept)
    return column.slice(first, count) if is_kept[first : first + count].all() else column.filter(is_kept)


def _top(grid: Grid, rows: np.ndarray, header_line: int | None, shape: Shape) -> Top:
    cells, lines = _cells(grid, rows), grid.lines[rows]
    if header_line is None:
        return find_top(cells, (np.diff(lines, prepend=lines[0]) > 1).tolist(), shape)
    if header_line == 0:
        return Top(None, first_full_row(cells, shape))
    if header_line not in lines:
        raise UserError(f"The header cannot be {grid.line_noun} {header_line:,}, which is empty or too far down.")
    return top_with_header(cells, lines.tolist().index(header_line), shape)


def _notes_on_top(grid: Grid, rows: np.ndarray, top: Top) -> list[str]:
    lines, first = grid.lines[rows], top.start if top.header is None else top.header
    notes = [f"Set aside above the table: {grid.name_lines(lines[:first])}."] if first else []
    if top.header is None:
        return [*notes, "No header was found, so the columns are numbered."]
    if top.is_doubtful:
        notes.append(f"The header is taken to be {grid.name_lines(lines[first : first + 1])}, though it has numbers.")
    if top.start > first + 1:
        notes.append(f"Set aside as units or more names: {grid.name_lines(lines[first + 1 : top.start])}.")
    return notes


def _other_rows(grid: Grid, rows: np.ndarray, n_filled: np.ndarray, names: Row, shape: Shape) -> dict[str, np.ndarray]:
    """Rows among the data that are not examples, by reason."""
    if not len(rows) or shape.n_used < 2:
        return {}
    edge = next(at for at, column in enumerate(grid.columns) if pc.max(pc.binary_length(column)).as_py())
    first = grid.columns[edge]
    repeats = rows[:0]
    if named := [at for at, name in enumerate(names) if name]:
        repeats = _where(pc.equal(grid.columns[named[0]], names[named[0]]))
        for at in named[1:] if len(repeats) else ():
            repeats = repeats[_where(pc.equal(grid.columns[at].take(repeats), names[at]))]
    is_remark = (n_filled == 1) & (pc.binary_length(first).to_numpy() > 0)
    is_remark |= pc.starts_with(first, "# ").to_numpy()
    rules = np.array(
        [row for row in {*rows[:1], *rows[-2:]} if n_filled[row] and _is_rule(_cells(grid, np.array([row]))[0])],
        np.intp,
    )
    return {
        "a repeat of the header": repeats,
        "a title or remark": np.union1d(_remarks(grid, np.flatnonzero(is_remark), rows, edge, shape), rules),
        "totals": _totals(grid, rows, shape),
    }


def _where(mask: Any) -> np.ndarray:
    return np.flatnonzero(mask.to_numpy(zero_copy_only=False))


def _is_rule(row: Row) -> bool:
    return all(re.match(_RULE, cell) for cell in row if cell)


def _remarks(grid: Grid, lone: np.ndarray, rows: np.ndarray, edge: int, shape: Shape) -> np.ndarray:
    """Words alone on a line. In a column of words they may be a row of gaps, unless the line stands apart."""
    lone = lone[np.isin(lone, rows, kind="table")]
    cells = grid.columns[edge].take(lone).to_pylist()
    are_words = np.array([not (is_gap(cell) or is_value(cell)) for cell in cells], np.bool_)
    if edge in shape.numeric:
        return lone[are_words]
    stands_apart = np.diff(grid.lines[rows], prepend=grid.lines[rows[0]])[rows.searchsorted(lone)] > 1
    is_short = grid.lengths is not None and grid.lengths[lone] == 1
    is_comment = np.array([cell.startswith("# ") for cell in cells], np.bool_)
    return lone[are_words & (stands_apart | is_short | is_comment)]


def _totals(grid: Grid, rows: np.ndarray, shape: Shape) -> np.ndarray:
    """The last rows, where they start with a word such as Total that the rest of its column does not have."""
    found: list[int] = []
    for row in rows[:1:-1][:5] if shape.numeric else ():
        cells = _cells(grid, np.array([row]))[0]
        at = next((at for at, cell in enumerate(cells) if cell), 0)
        if _TOTAL.fullmatch(cells[at]) and np.isin(_where(pc.equal(grid.columns[at], cells[at])), rows).sum() == 1:
            found.append(row)
        elif sum(map(bool, cells)) > 1:
            break
    return np.array(found[::-1], np.intp)


def _with_row_names(grid: Grid, names: Row, header: int | None, extents: np.ndarray) -> Row:
    """R and pandas write a first column of row names with no name above it."""
    assert grid.lengths is not None
    if header is None or np.median(extents) != grid.lengths[header] + 1 or extents.max() > grid.lengths[header] + 1:
        return names
    first = grid.columns[0].slice(header + 1)
    cells = first.slice(0, 50).to_pylist()
    counts_rows = cells == [str(int(cells[0] == "1") + row) for row in range(len(cells))]
    are_names = not any(map(is_value, cells)) and pc.count_distinct(first).as_py() == len(first)
    return ["", *names[:-1]] if counts_rows or are_names else names


def _width(lengths: np.ndarray, names: Row, header: int | None, extents: np.ndarray, is_data: np.ndarray) -> int:
    """Up to the last name, or further where the header has empty cells above columns that are in use."""
    in_use = int(np.quantile(extents[is_data], 1 - _FEW_ROWS, method="lower"))
    if header is None:
        return max(min(int(np.bincount(lengths[is_data]).argmax()), int(extents[is_data].max())), 1)
    return max(max(at for at, name in enumerate(names, 1) if name), min(in_use, int(lengths[header])))


def _set_uneven_rows_aside(
    grid: Grid, width: int, extents: np.ndarray, is_data: np.ndarray, refuses: bool
) -> list[str]:
    """A cell too many or too few shifts the others. Only a file that often stops short has left gaps off its ends."""
    assert grid.lengths is not None
    long, short = (np.flatnonzero(is_data & is_uneven) for is_uneven in (extents > width, grid.lengths < width))
    few, notes = _FEW_ROWS * np.count_nonzero(is_data), []
    if len(short) > max(few, 1) and grid.found.separator not in ("spaces", "gaps"):
        notes.append(f"Cells missing at the end of {grid.name_lines(grid.lines[short])} were read as gaps.")
        short = short[:0]
    uneven = np.union1d(long, short)
    if len(uneven) > (0 if refuses else few):
        line, length = grid.lines[uneven[0]], grid.lengths[uneven[0]]
        raise UserError(
            f"Line {line:,} has {length:,} cells, but the table has {width:,} columns. "
            "Mend that line, or choose another separator or header."
        )
    is_data[uneven] = False
    reason = f"Set aside for not having {width:,} cells"
    return [*notes, f"{reason}: {grid.name_lines(grid.lines[uneven])}."] if len(uneven) else notes
