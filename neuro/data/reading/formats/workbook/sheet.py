"""One sheet of any kind of workbook, and how its values become text."""

import datetime
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple, Protocol

import numpy as np

from neuro.data.reading.grid import Grid, block_of, join_blocks
from neuro.data.reading.limits import MAX_SHEET_CELLS, check_bytes
from neuro.errors import UserError

_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^][]*\]')


class Area(NamedTuple):
    """A rectangle of cells, counted from 0. `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int


class Sheet(NamedTuple):
    """The values in the rectangle around a sheet's filled cells, and the formatting that changes their meaning."""

    values: list[list[Any]]
    extent: Area
    percentages: Iterable[Area]
    merges: Iterable[Area]


class Workbook(Protocol):
    """An open workbook. `areas` has the number of cells that each sheet spans, in the workbook's order."""

    areas: dict[str, int]
    hidden: set[str]

    def sheet(self, name: str) -> Sheet:
        """Return a sheet that has cells."""


def is_percent_format(code: str) -> bool:
    """Return whether an Excel number format shows 0.25 as 25%. A quoted or escaped sign is only decoration."""
    return "%" in _LITERALS.sub("", code)


def sheet_grid(sheet: Sheet) -> Grid:
    """Return a sheet's cells as text, with a mark on those that hold real numbers."""
    texts = np.array([list(map(_as_text, row)) for row in sheet.values], object)
    stored_numbers = np.zeros((1 + sheet.extent.bottom, texts.shape[1]), bool)
    is_number = stored_numbers[1 + sheet.extent.top :]
    is_number[:] = [[type(value) in (int, float) for value in row] for row in sheet.values]

    is_percentage = np.zeros_like(is_number)
    for area in sheet.percentages:
        is_percentage[_slices(area, sheet.extent)] = True
    is_percentage &= is_number
    texts[is_percentage] = [f"{Decimal(text).scaleb(2):f}%" for text in texts[is_percentage]]

    _fill_merges(sheet, texts, is_number)
    lines = range(1 + sheet.extent.top, 1 + sheet.extent.bottom)
    columns, line_numbers, _ = join_blocks([block_of(texts.tolist(), lines)])
    return Grid("workbook", columns, line_numbers, stored_numbers=stored_numbers)


def _as_text(value: Any) -> str:
    if type(value) is float:
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _slices(area: Area, extent: Area) -> tuple[slice, slice]:
    """Return the part of an area that lies within the extent, counted from the extent's corner."""
    rows = slice(max(area.top - extent.top, 0), max(area.bottom - extent.top, 0))
    columns = slice(max(area.left - extent.left, 0), max(area.right - extent.left, 0))
    return rows, columns


def _fill_merges(sheet: Sheet, texts: np.ndarray, is_number: np.ndarray) -> None:
    """Copy each merged cell over its range. A title or a footnote across the table stays one cell."""
    n_filled = np.count_nonzero(texts != "", axis=1)
    n_cells = n_characters = 0
    for area in sheet.merges:
        rows, columns = _slices(area, sheet.extent)
        merged = texts[rows, columns]
        if not merged.size or area.top < sheet.extent.top or area.left < sheet.extent.left:
            continue
        is_caption = columns.start == 0 and merged.shape[1] > 1 and n_filled[rows.start] == 1
        if is_caption:
            continue
        n_cells += merged.size
        n_characters += merged.size * len(merged[0, 0])
        if n_cells > MAX_SHEET_CELLS:
            raise UserError(f"Its merged cells cover more than the limit of {MAX_SHEET_CELLS:,} cells.")
        check_bytes(n_characters, unpacked=True)
        merged.fill(merged[0, 0])
        is_number[rows, columns] = is_number[rows.start, columns.start]
