"""Workbooks: xlsx, xls and ods."""

import datetime
import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from neuro.data.names import find_name
from neuro.data.reading.grid import Grid, block_of, join_blocks
from neuro.data.reading.limits import MAX_OTHER_LINES, check_bytes, check_shape
from neuro.data.reading.options import Reading
from neuro.errors import UserError

MAX_SHEET_CELLS = 10_000_000
"""calamine keeps the whole rectangle around a sheet's cells, so one stray cell far away could take all the memory."""

_XLSX_CELL = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?:\s[^>]*)?)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,12})""")


def read_workbook(content: bytes, reading: Reading) -> Grid:
    try:
        if content.startswith(b"PK"):
            _check_archive(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        areas = (
            {name: _area(workbook.get_sheet_by_name(name, load_merged_cells=False)) for name in names}
            if len(names) > 1
            else {}
        )
        filled = [name for name in names if areas.get(name, 1)]
        if not filled:
            raise UserError("It is empty.")
        name = find_name(reading.sheet, names, "sheet") if reading.sheet else _first_table(filled, areas)
        grid = _read_sheet(workbook.get_sheet_by_name(name, load_merged_cells=False))
    except PasswordError:
        raise UserError("It is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError):
        raise UserError("It is damaged, or not a workbook. If it is an archive, unpack it first.") from None
    notes = (f"Sheet {name!r} was read, of {len(filled)} that have cells.",) * (len(filled) > 1 and not reading.sheet)
    return replace(grid, found=Reading(sheet=name), sheets=tuple(filled), notes=notes)


def _area(sheet: CalamineSheet) -> int:
    return sheet.height * sheet.width


def _first_table(names: list[str], areas: dict[str, int]) -> str:
    """A cover sheet or a page of notes is far smaller than the table that follows it."""
    return next(name for name in names if areas.get(name, 0) >= max(areas.values(), default=0) / 10)


def _read_sheet(sheet: CalamineSheet) -> Grid:
    check_shape(sheet.height, sheet.width, spare_rows=MAX_OTHER_LINES, max_cells=MAX_SHEET_CELLS)
    if sheet.start is None:
        raise UserError(f"Its sheet {sheet.name!r} is empty.")
    values = sheet.to_python()
    first_line = 1 + sheet.start[0]
    rows = [list(map(_as_text, row)) for row in values]
    columns, lines, _ = join_blocks([block_of(rows, range(first_line, first_line + len(rows)))])
    stored_numbers = np.zeros((first_line + len(rows), len(columns)), bool)
    stored_numbers[lines] = [[type(value) in (int, float) for value in row] for row in values]
    return Grid("workbook", columns, lines, stored_numbers=stored_numbers)


def _as_text(value: Any) -> str:
    if type(value) is float:
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        check_bytes(sum(member.file_size for member in members), unpacked=True)
        for member in members:
            # Reading also proves that the member is no larger than it says.
            markup = archive.read(member)
            if member.filename == "content.xml":
                _check_ods(markup)
            elif member.filename.endswith(".bin") and "sheets/" in member.filename:
                raise UserError("It is a binary workbook. Save it as xlsx.")
            elif b"sheetData" in markup:
                _check_xlsx(markup)


def _check_sheet(rows: int, columns: int) -> None:
    check_shape(rows, columns, spare_rows=MAX_OTHER_LINES, max_cells=MAX_SHEET_CELLS)


def _check_xlsx(markup: bytes) -> None:
    """From the end, where the last row is."""
    rows = columns = 0
    for end in range(len(markup), 0, -(2**20)):
        if cells := _XLSX_CELL.findall(markup, max(end - 2**20 - 500, 0), end):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *(int(number[:12]) for number in numbers))
            columns = max(columns, *map(_column_number, letters))
            _check_sheet(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[:8].upper()[::-1]))


def _check_ods(markup: bytes) -> None:
    """One tag can stand for a million rows or cells. Empty ones at the edges do not count."""
    row = column = widest = 0
    for tag in _ODS_TAG.finditer(markup):
        name, attributes = tag.groups()
        repeat = _ODS_REPEAT.search(attributes)
        count = int(repeat[1]) if repeat else 1
        if name == b"table":
            row = widest = 0
        elif name == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in attributes:
                widest = max(widest, column)
                _check_sheet(row, widest)
