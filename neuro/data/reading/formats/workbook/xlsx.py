"""What calamine does not tell of an xlsx file: how large its sheets are, and which cells are percentages."""

import posixpath
import re
from collections.abc import Iterator

from neuro.data.reading.formats.workbook.markup import integer, tags
from neuro.data.reading.formats.workbook.sheet import Area, is_percent_format
from neuro.data.reading.limits import check_sheet

_FILLED_CELL = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
_REFERENCE = re.compile(r"([A-Za-z]{1,3})(\d{1,12})")
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_STEP = 2**20


def check_size(markup: bytes) -> None:
    """Refuse a sheet that is too large. The search starts from the end, where the last row is."""
    rows = columns = 0
    for end in range(len(markup), 0, -_STEP):
        if cells := _FILLED_CELL.findall(markup, max(end - _STEP - 500, 0), end):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *(int(number[:12]) for number in numbers))
            columns = max(columns, *(_column_number(letter.decode()) for letter in letters))
            check_sheet(rows, columns)


def percentages(parts: dict[str, bytes], sheet_index: int) -> Iterator[Area]:
    """Yield the cells of one sheet that are shown as percentages."""
    styles = _percent_styles(parts.get("xl/styles.xml", b""))
    if not styles:
        return
    # A row or a cell that does not give its place follows the one before.
    row = column = 0
    for tag, attributes in tags(_sheet_markup(parts, sheet_index), "row", "c"):
        if tag == "row":
            row = integer(attributes, "r", row + 1)
            column = 0
            continue
        column += 1
        if reference := _REFERENCE.fullmatch(attributes.get("r", "")):
            row = int(reference[2])
            column = _column_number(reference[1])
        if integer(attributes, "s", 0) in styles:
            yield Area(row - 1, column - 1, row, column)


def _percent_styles(markup: bytes) -> set[int]:
    """Return the numbers of the cell styles that show a percentage."""
    codes = dict(_BUILT_IN_FORMATS)
    format_ids = []
    section = ""
    for tag, attributes in tags(markup, "numFmts", "cellStyleXfs", "cellXfs", "dxfs", "numFmt", "xf"):
        if tag not in ("numFmt", "xf"):
            section = tag
        elif section == "numFmts":
            codes[attributes.get("numFmtId", "")] = attributes.get("formatCode", "")
        elif section == "cellXfs":
            format_ids.append(attributes.get("numFmtId"))
    percent_ids = {format_id for format_id, code in codes.items() if is_percent_format(code)}
    return {style for style, format_id in enumerate(format_ids) if format_id in percent_ids}


def _sheet_markup(parts: dict[str, bytes], sheet_index: int) -> bytes:
    ids = [attributes.get("id") for _, attributes in tags(parts.get("xl/workbook.xml", b""), "sheet")]
    for _, link in tags(parts.get("xl/_rels/workbook.xml.rels", b""), "Relationship"):
        if link.get("Id") in ids[sheet_index : sheet_index + 1]:
            path = posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))
            return parts.get(path.lstrip("/").lower(), b"")
    return b""


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
