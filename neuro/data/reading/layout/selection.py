"""Which rows of a grid are data, with the reason for each row that is not. The user has the last word."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from neuro.data.reading.grid import Grid, SetAsideRow
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError

CHOSEN = "your choice"
_LISTED_ROWS = 200
_LISTED_CELLS = 20
_LISTED_CHARACTERS = 100


class RowSelection:
    """The rows of a grid that count as data so far, and notes on the others."""

    def __init__(self, grid: Grid, read_options: ReadOptions) -> None:
        _check_lines(grid, read_options)
        self.grid = grid
        self.is_skipped = np.isin(grid.lines, read_options.skip_rows)
        self.is_kept = np.isin(grid.lines, read_options.keep_rows)
        self.is_data = np.ones(len(grid.lines), np.bool_)
        self.notes = list(grid.notes)
        self._set_aside: dict[int, str] = {}

    @property
    def rows(self) -> np.ndarray:
        """The positions of the rows of data."""
        return np.flatnonzero(self.is_data)

    def set_aside(self, rows: np.ndarray, reason: str, wording: str = "") -> None:
        """Take rows out of the data, with a note, except those that the user keeps or skips anyway."""
        rows = rows[self.is_data[rows] & ~self.is_kept[rows]]
        self.is_data[rows] = False
        self._record(rows[~self.is_skipped[rows]], reason, wording or f"as {reason}")

    def apply_choices(self) -> None:
        """Take out the rows that the user skips, and put in those that the user keeps."""
        self.is_data = (self.is_data | self.is_kept) & ~self.is_skipped
        self._record(np.flatnonzero(self.is_skipped), CHOSEN, "by your choice")
        if not self.is_data.any():
            raise UserError("It has no rows of data.")

    def selected(self, width: int) -> Grid:
        """Return the grid with only the rows of data, in its first columns."""
        return replace(
            self.grid,
            columns=[self._selected_cells(column) for column in self.grid.columns[:width]],
            lines=self.grid.lines[self.is_data],
            notes=tuple(self.notes),
            set_aside=tuple(self._listed(row, reason) for row, reason in sorted(self._set_aside.items())),
        )

    def _record(self, rows: np.ndarray, reason: str, wording: str) -> None:
        if len(rows):
            self.notes.append(f"Set aside {wording}: {self.grid.name_lines(self.grid.lines[rows])}.")
            self._set_aside.update(dict.fromkeys(rows[:_LISTED_ROWS].tolist(), reason))

    def _listed(self, row: int, reason: str) -> SetAsideRow:
        cells = (column[row].as_py() for column in self.grid.columns[:_LISTED_CELLS])
        texts = tuple("" if cell is None else str(cell)[:_LISTED_CHARACTERS] for cell in cells)
        return SetAsideRow(int(self.grid.lines[row]), reason, texts)

    def _selected_cells(self, column: pa.ChunkedArray) -> pa.ChunkedArray:
        first = int(self.is_data.argmax())
        count = np.count_nonzero(self.is_data)
        return column.slice(first, count) if self.is_data[first : first + count].all() else column.filter(self.is_data)


def _check_lines(grid: Grid, read_options: ReadOptions) -> None:
    noun = grid.line_noun
    last = int(grid.lines.max(initial=0))
    for line in (*read_options.skip_rows, *read_options.keep_rows):
        if not 1 <= line <= last:
            raise UserError(f"There is no {noun} {line:,} to skip or keep. The table ends at {noun} {last:,}.")
        if line == read_options.header:
            raise UserError(f"{noun.capitalize()} {line:,} is the header, so it cannot be skipped or kept as a row.")
    if both := set(read_options.skip_rows) & set(read_options.keep_rows):
        raise UserError(f"{noun.capitalize()} {min(both):,} cannot be both skipped and kept.")
    for line in read_options.keep_rows:
        if grid.lines[grid.lines.searchsorted(line)] != line:
            raise UserError(f"No row starts on {noun} {line:,}, so it cannot be kept.")
