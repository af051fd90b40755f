"""Workbooks: xlsx, ods and xls. This file chooses the sheet to read."""

from dataclasses import replace

from neuro.data.names import find_name
from neuro.data.reading.advice import CHOOSE_SHEET
from neuro.data.reading.formats.archives import ZIP
from neuro.data.reading.formats.workbook.sheet import Workbook, sheet_grid
from neuro.data.reading.formats.workbook.xls import XlsWorkbook
from neuro.data.reading.formats.workbook.zipped import ZippedWorkbook
from neuro.data.reading.grid import Grid
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError
from neuro.words import listed


def open_workbook(content: bytes) -> Workbook:
    """Return a workbook of any kind."""
    return ZippedWorkbook(content) if content.startswith(ZIP) else XlsWorkbook(content)


def filled_sheets(workbook: Workbook) -> tuple[str, ...]:
    """Return the names of the sheets that have cells."""
    return tuple(name for name, area in workbook.areas.items() if area)


def read_workbook(content: bytes, read_options: ReadOptions) -> Grid:
    """Return the cells of the chosen sheet, or else of the first visible one that looks like a table."""
    workbook = open_workbook(content)
    filled = filled_sheets(workbook)
    if not filled:
        raise UserError("It is empty.")
    name = (
        find_name(read_options.sheet, list(workbook.areas), "sheet") if read_options.sheet else _default_sheet(workbook)
    )
    if name not in filled:
        raise UserError(f"Its sheet {name!r} is empty.")
    grid = replace(sheet_grid(workbook.sheet(name)), found=ReadOptions(sheet=name), sheets=filled)
    if len(filled) > 1 and not read_options.sheet:
        return replace(grid, notes=(f"Sheet {name!r} was read, of {len(filled)} that have cells.",))
    return grid


def _default_sheet(workbook: Workbook) -> str:
    visible = {name: area for name, area in workbook.areas.items() if area and name not in workbook.hidden}
    if not visible:
        hidden = listed([repr(name) for name in filled_sheets(workbook)])
        raise UserError(f"Only hidden sheets have cells: {hidden}. Unhide one, or {CHOOSE_SHEET}.")
    # A cover sheet or a page of notes is far smaller than the table that follows it.
    least_area = max(visible.values()) / 10
    return next(name for name, area in visible.items() if area >= least_area)
