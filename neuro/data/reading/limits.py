"""How large a table may be. Each limit is checked before the memory that it guards is taken."""

from neuro.errors import UserError

MAX_BYTES = 100 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2000
MAX_CELLS = MAX_BYTES // 2
"""As many as a text file of the largest size can fill."""
MAX_SHEET_CELLS = 10_000_000
"""The whole rectangle around a sheet's cells is kept, so one stray cell far away could take all the memory."""
MAX_OTHER_LINES = 1000
"""Room for titles, comments and the header."""


def check_bytes(count: int, limit: int = MAX_BYTES, *, unpacked: bool = False) -> None:
    """Refuse a file that has, or unpacks to, too many bytes."""
    if count > limit:
        verb = "unpacks to" if unpacked else "has"
        raise UserError(f"It {verb} {count / 2**20:,.1f} MB, and the limit is {limit // 2**20} MB.")


def check_shape(rows: int, columns: int, *, spare_rows: int = 0, max_cells: int = MAX_CELLS) -> None:
    """Refuse a table with too many rows, columns or cells."""
    if columns > MAX_COLUMNS:
        raise UserError(f"It has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if rows > MAX_ROWS + spare_rows:
        raise UserError(f"It has more rows than the limit of {MAX_ROWS:,}.")
    if rows * columns > max_cells:
        raise UserError(f"It spans {rows:,} rows by {columns:,} columns, and the limit is {max_cells:,} cells.")


def check_sheet(rows: int, columns: int) -> None:
    """Refuse a workbook's sheet that spans too many rows, columns or cells."""
    check_shape(rows, columns, spare_rows=MAX_OTHER_LINES, max_cells=MAX_SHEET_CELLS)
