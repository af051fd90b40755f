"""Workbooks: xlsx, ods and xls. This file chooses the sheet to read."""

from dataclasses import replace

from neuro.data.names import find_name
from neuro.data.reading.formats.archives import ZIP
from neuro.data.reading.formats.workbook.sheet import Workbook, sheet_grid
from neuro.data.reading.formats.workbook.xls import XlsWorkbook
from neuro.data.reading.formats.workbook.zipped import ZippedWorkbook
from neuro.data.reading.grid import Grid
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError
from neuro.words import listed


def read_workbook(content: bytes, read_options: ReadOptions) -> Grid:
    """Return the cells of the chosen sheet, or else of the first visible one that looks like a table."""
    workbook: Workbook = ZippedWorkbook(content) if content.startswith(ZIP) else XlsWorkbook(content)
    filled = [name for name, area in workbook.areas.items() if area]
    if not filled:
        raise UserError("It is empty.")
    name = (
        find_name(read_options.sheet, list(workbook.areas), "sheet") if read_options.sheet else _default_sheet(workbook)
    )
    if name not in filled:
        raise UserError(f"Its sheet {name!r} is empty.")
    grid = replace(sheet_grid(workbook.sheet(name)), found=ReadOptions(sheet=name), sheets=tuple(filled))
    if len(filled) > 1 and not read_options.sheet:
        return replace(grid, notes=(f"Sheet {name!r} was read, of {len(filled)} that have cells.",))
    return grid


def _default_sheet(workbook: Workbook) -> str:
    visible = {name: area for name, area in workbook.areas.items() if area and name not in workbook.hidden}
    if not visible:
        hidden = listed([repr(name) for name, area in workbook.areas.items() if area])
        raise UserError(f"Only hidden sheets have cells: {hidden}. Unhide one, or name it with --sheet.")
    # A cover sheet or a page of notes is far smaller than the table that follows it.
    least_area = max(visible.values()) / 10
    return next(name for name, area in visible.items() if area >= least_area)
