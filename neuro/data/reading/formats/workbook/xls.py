"""Excel's old binary workbooks. xlrd reads their number formats, and takes no memory for the space between cells."""

import datetime
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import xlrd

from neuro.data.reading.formats.workbook.sheet import Area, Sheet, is_percent_format
from neuro.data.reading.limits import check_sheet
from neuro.errors import UserError

_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")
_DURATION = re.compile(r"\[(?:h+|m+|s+)\]", re.IGNORECASE)


class XlsWorkbook:
    """An xls workbook, of which one sheet at a time is in memory."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self.areas: dict[str, int] = {}
        self.hidden: set[str] = set()
        with self._reporting_damage():
            self._book = xlrd.open_workbook(
                file_contents=content,
                logfile=io.StringIO(),
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                ignore_workbook_corruption=True,
            )
            for name in self._book.sheet_names():
                sheet = self._book.sheet_by_name(name)
                extent = _extent(sheet)
                self.areas[name] = (extent.bottom - extent.top) * (extent.right - extent.left)
                if sheet.visibility:
                    self.hidden.add(name)
                self._book.unload_sheet(name)

    def sheet(self, name: str) -> Sheet:
        """Return a sheet that has cells."""
        with self._reporting_damage():
            sheet = self._book.sheet_by_name(name)
            extent = _extent(sheet)
            width = extent.right - extent.left
            check_sheet(extent.bottom, width)
            formats = [self._book.format_map[style.format_key].format_str or "" for style in self._book.xf_list]
            percent_styles = {style for style, code in enumerate(formats) if is_percent_format(code)}
            values = []
            percentages = []
            for row in range(extent.top, extent.bottom):
                cells = sheet.row(row)[extent.left : extent.right]
                values.append([self._value(cell, formats) for cell in cells] + [""] * (width - len(cells)))
                for column, cell in enumerate(cells, extent.left):
                    if cell.xf_index in percent_styles:
                        percentages.append(Area(row, column, row + 1, column + 1))
        merges = [Area(top, left, bottom, right) for top, bottom, left, right in sheet.merged_cells]
        return Sheet(values, extent, percentages, merges)

    def _value(self, cell: xlrd.sheet.Cell, formats: list[str]) -> Any:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return ""
        if cell.ctype != xlrd.XL_CELL_DATE:
            return cell.value
        try:
            if _DURATION.search(formats[cell.xf_index]):
                return datetime.timedelta(days=cell.value)
            moment = xlrd.xldate_as_datetime(cell.value, self._book.datemode)
        except OverflowError:
            return cell.value
        if cell.value < 1:
            return moment.time()
        return moment if cell.value % 1 else moment.date()

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except UserError:
            raise
        except Exception as error:  # xlrd meets damage with whichever error comes first, failed assertions among them.
            if "encrypted" in str(error) or _ENCRYPTED_XLSX in self._content:
                raise UserError("It is protected by a password. Save a copy without one.") from None
            raise UserError(
                "It is damaged, or not a workbook, or has cells past the xls limit of 65,536 rows by 256 columns."
            ) from None


def _extent(sheet: xlrd.sheet.Sheet) -> Area:
    """Return the rectangle around the cells with values. xlrd's own also counts cells that are only formatted."""
    rows: list[int] = []
    columns: set[int] = set()
    for row in range(sheet.nrows):
        if filled := [column for column, value in enumerate(sheet.row_values(row)) if value != ""]:
            rows.append(row)
            columns.update(filled)
    return Area(rows[0], min(columns), rows[-1] + 1, max(columns) + 1) if rows else Area(0, 0, 0, 0)
