"""A whole column of numbers. Arrow reads the cells that are written alike, and `cells.numbers` the others."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.cells.format import CellFormat, Decimal
from neuro.data.cells.numbers import DIGITS, GROUP_MARKS, check_percentages, read_numbers, split_number
from neuro.data.cells.units import conversion_factor
from neuro.data.reading.columns.raw import RawColumn, distinct_cells

_PLAIN_CELLS = 60
_PLAIN = re.compile(r"(?: *+-?\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?(?= |$))++ *")
_SURE_POINT = re.compile(r"\.(?!\d{3}(?: |$))|(?<!\d)0\.|\d{4}\.")
_UNGROUPED = {"point": re.compile(r"[-+\d.eE]+"), "comma": re.compile(r"[-+\d,eE]+")}
_AFFIXES = re.compile(r"([^\d.,+-]*)[\d.,]+([^\d.,]*)")


def as_plain_numbers(column: RawColumn) -> tuple[RawColumn, Decimal | None] | None:
    """Return a column of nothing but numbers that need no thought as floats, with the mark that its text shows."""
    cells = column.cells
    top = " ".join(filter(None, cells[:_PLAIN_CELLS].to_pylist()))
    has_points = "." in top
    is_stored = column.stored_numbers is not None and not any(column.written.sample)
    if not _PLAIN.fullmatch(top):
        return None
    if not is_stored and has_points and (column.stored_numbers is not None or not _SURE_POINT.search(top)):
        return None
    if not pc.min(pc.binary_length(cells)).as_py():
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
    try:
        numbers = cells.cast(pa.float64() if has_points or is_stored else pa.int64()).cast(pa.float64(), safe=False)
    except pa.ArrowInvalid:
        return None
    return replace(column, cells=numbers, stored_numbers=None), "point" if has_points and not is_stored else None


def read_number_column(column: RawColumn, format: CellFormat) -> tuple[np.ndarray, list[str]]:
    """Return the numbers, with NaN for a gap, and the different cells that were not written like most."""
    odd_cells: list[str] = []
    if not column.is_text:
        values = column.cells.to_numpy()
        _check_bare_numbers(values, format)
    else:
        values, odd_cells = _read_text(column.written, format)
        if column.stored_numbers is not None:
            values = np.where(column.stored_numbers, _read_stored(column, format), values)
    is_gap = np.isinf(values)
    if format.gap_codes:
        is_gap |= np.isin(values, format.numeric_gap_codes)
    return np.where(is_gap, np.nan, values) if is_gap.any() else values, odd_cells


def _check_bare_numbers(values: np.ndarray, format: CellFormat) -> None:
    if format.unit == "%":
        largest = [float(np.nanmax(abs(values), initial=0))]
        check_percentages(largest, largest)


def _read_stored(column: RawColumn, format: CellFormat) -> np.ndarray:
    """Return a workbook's real numbers. It holds the cell that it shows as 25% as 0.25."""
    cells = pc.if_else(column.stored_numbers, column.cells, None)
    is_percentage = pc.ends_with(cells, "%").fill_null(False).to_numpy()
    values = pc.utf8_rtrim(cells, "%").cast(pa.float64()).to_numpy()
    _check_bare_numbers(values[~is_percentage], format)
    return values if format.unit == "%" else np.where(is_percentage, values / 100, values)


def _read_text(column: RawColumn, format: CellFormat) -> tuple[np.ndarray, list[str]]:
    values = _read_usual_cells(column, format)
    is_odd = ~np.isfinite(values) & column.cells.is_valid().to_numpy()
    if not is_odd.any():
        return values, []
    odd_cells, positions = distinct_cells(column.cells.filter(is_odd))
    values = values.copy()
    values[is_odd] = np.array(read_numbers(odd_cells, format))[positions]
    return values, odd_cells


def _read_usual_cells(column: RawColumn, format: CellFormat) -> np.ndarray:
    """Return the numbers that have the commonest text before and after their digits. Other cells give NaN."""
    before, after = _commonest_affixes(column.sample)
    usual = split_number(f"{before}1{after}")
    factor = usual and conversion_factor(usual.unit, format.unit)
    if not usual or not factor or (format.unit == "%" and not usual.unit):
        return np.full(len(column.cells), np.nan)
    cells = column.cells
    if before or after:
        has_affixes = pc.and_(pc.starts_with(cells, before), pc.ends_with(cells, after))
        cells = pc.if_else(has_affixes, pc.utf8_slice_codeunits(cells, len(before), -len(after) or None), None)
    return _cast(cells, format.decimal, column.sample) * factor


def _commonest_affixes(sample: list[str]) -> tuple[str, str]:
    """Return the commonest text before and after the digits. A sign or a limit, such as − or ≤, does not count."""
    numbers = {cell: split_number(cell) for cell in sample}
    plain = [cell for cell, number in numbers.items() if number and not (number.is_negative or number.is_bound)]
    found = Counter((match[1], match[2]) for match in map(_AFFIXES.fullmatch, plain) if match)
    return found.most_common(1)[0][0] if found else ("", "")


def _cast(cells: pa.ChunkedArray, decimal: Decimal | None, sample: list[str]) -> np.ndarray:
    """Return bare numbers as floats, and NaN for other cells. Without a decimal mark, only whole numbers are read."""
    if decimal and all(map(_UNGROUPED[decimal].fullmatch, sample)):
        with suppress(pa.ArrowInvalid):
            if decimal == "point":
                return cells.cast(pa.float64()).to_numpy()
            if not pc.any(pc.match_substring(cells, ".")).as_py():
                return pc.replace_substring(cells, ",", ".").cast(pa.float64()).to_numpy()
    pattern = DIGITS[decimal] if decimal else r"\d+"
    cells = pc.if_else(pc.match_substring_regex(cells, f"^-?(?:{pattern})$"), cells, None)
    for mark in GROUP_MARKS[decimal] if decimal else ():
        cells = pc.replace_substring(cells, mark, "")
    return pc.replace_substring(cells, ",", ".").cast(pa.float64()).to_numpy()


def has_accountants_style(column: RawColumn) -> bool:
    """Return whether a column has a lone dash, and brackets or `$ -` to show that such a dash is zero."""
    if "-" not in column.sample and pc.index(column.cells, "-").as_py() < 0:
        return False
    return bool(pc.any(pc.match_substring_regex(column.cells, r"\([^a-z]*\d[^a-z]*\)|[$€£] *-$|^- *[$€£]$")).as_py())


def number_notes(column: RawColumn, odd_cells: list[str], format: CellFormat) -> list[str]:
    """Return a note for each liberty that reading took with a column's odd cells."""
    examples: dict[str, str] = {}
    for cell in odd_cells[:10_000]:
        number = split_number(cell)
        if number and number.is_bound:
            examples.setdefault("limits", cell)
        elif number and conversion_factor(number.unit, format.unit) != 1:
            examples.setdefault("units", cell)
        elif cell == "-" and format.dash_is_zero:
            examples.setdefault("dashes", cell)
    notes = []
    for cell in examples.values():
        [value] = read_numbers([cell], replace(format, gap_codes=()))
        amount = f"{value:,.10g} {format.unit}".rstrip()
        notes.append(f"{column.quote(cell)} was read as {amount}, and others like it likewise.")
    return notes
