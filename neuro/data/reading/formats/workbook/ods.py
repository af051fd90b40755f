"""What calamine does not tell of an ods file: how large its sheets are, and which cells are percentages or merged."""

from collections.abc import Iterator

from neuro.data.reading.formats.workbook.markup import integer, tags
from neuro.data.reading.formats.workbook.sheet import Area
from neuro.data.reading.limits import check_sheet

CONTENT = "content.xml"


def check_size(markup: bytes) -> None:
    """Refuse a file in which any sheet is too large."""
    widths: dict[str, int] = {}
    for sheet, area, _ in _filled_cells(markup):
        widths[sheet] = max(widths.get(sheet, 0), area.right)
        check_sheet(area.bottom, widths[sheet])


def percentages_and_merges(markup: bytes, name: str) -> tuple[list[Area], list[Area]]:
    """Return the cells of one sheet that are shown as percentages, and its merged ranges."""
    if b"percentage" not in markup and b"-spanned" not in markup:
        return [], []
    percentages = []
    merges = []
    for sheet, area, attributes in _filled_cells(markup):
        if sheet != name:
            continue
        if attributes.get("value-type") == "percentage":
            percentages.append(area)
        height = integer(attributes, "number-rows-spanned", 1)
        width = integer(attributes, "number-columns-spanned", 1)
        if height * width > 1:
            merges.append(Area(area.top, area.left, area.top + height, area.left + width))
    return percentages, merges


def _filled_cells(markup: bytes) -> Iterator[tuple[str, Area, dict[str, str]]]:
    """Yield the sheet, the place and the attributes of each cell with a value. One tag can stand for a million."""
    sheet = ""
    top = bottom = right = 0
    for tag, attributes in tags(markup, "table", "table-row", "table-cell", "covered-table-cell"):
        if tag == "table":
            sheet = attributes.get("name", "")
            bottom = 0
        elif tag == "table-row":
            top = bottom
            bottom += integer(attributes, "number-rows-repeated", 1)
            right = 0
        else:
            left = right
            right += integer(attributes, "number-columns-repeated", 1)
            if any("value" in name or name == "formula" for name in attributes):
                yield sheet, Area(top, left, bottom, right), attributes
