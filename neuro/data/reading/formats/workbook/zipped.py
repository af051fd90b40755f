"""The workbooks that are zip files: xlsx and ods. calamine reads their values, but not their number formats."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from neuro.data.reading.formats.archives import open_zip, read_member
from neuro.data.reading.formats.workbook import ods, xlsx
from neuro.data.reading.formats.workbook.sheet import Area, Sheet
from neuro.data.reading.limits import check_bytes, check_sheet
from neuro.errors import UserError


class ZippedWorkbook:
    """An xlsx or ods workbook. Its sheets are measured before calamine takes memory for them."""

    def __init__(self, content: bytes) -> None:
        self._parts = _checked_parts(content)
        with _reporting_damage():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            self.hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}
            # A lone sheet is compared with no other, so it need not be parsed twice.
            self.areas = {sheet.name: self._area(sheet.name) if len(sheets) > 1 else 1 for sheet in sheets}

    def sheet(self, name: str) -> Sheet:
        """Return a sheet that has cells."""
        is_ods = ods.CONTENT in self._parts
        with _reporting_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            if sheet.start is None:
                raise UserError("It is empty.")
            top, left = sheet.start
            extent = Area(top, left, top + sheet.height, left + sheet.width)
            check_sheet(extent.bottom, sheet.width)
            percentages: Iterable[Area]
            if is_ods:
                percentages, merges = ods.percentages_and_merges(self._parts[ods.CONTENT], name)
            else:
                percentages = xlsx.percentages(self._parts, self._book.sheet_names.index(name))
                merges = [Area(*first, last[0] + 1, last[1] + 1) for first, last in sheet.merged_cell_ranges]
            return Sheet(sheet.to_python(), extent, percentages, merges)

    def _area(self, name: str) -> int:
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        return sheet.height * sheet.width


def _checked_parts(content: bytes) -> dict[str, bytes]:
    """Return the files in a workbook, by their names in lower case."""
    with open_zip(content) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), unpacked=True)
        parts = {member.filename.lower(): read_member(archive, member) for member in archive.infolist()}
        if len(parts) < len(archive.infolist()):
            raise UserError("It is a damaged workbook: two of its parts have the same name.")
    for name, markup in parts.items():
        if name == ods.CONTENT:
            ods.check_size(markup)
        elif name.endswith(".bin") and "sheets/" in name:
            raise UserError("It is a binary workbook. Save it as xlsx.")
        elif b"sheetData" in markup:
            xlsx.check_size(markup)
    return parts


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except PasswordError:
        raise UserError("It is protected by a password. Save a copy without one.") from None
    except (CalamineError, RuntimeError, OverflowError, ValueError):
        raise UserError("It is damaged, or not a workbook.") from None
