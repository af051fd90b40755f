"""Numbers as people write them: either decimal mark, grouped digits, a currency or a unit."""

import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.reading.options import Decimal
from neuro.data.reading.spelling import GROUP_MARKS, NUMBER_WITH_UNIT, NUMBERS, plain_digits

_PATTERNS = {decimal: re.compile(pattern) for decimal, pattern in NUMBERS.items()}
_UNGROUPED = {"point": re.compile(r"[-+\d.eE]+"), "comma": re.compile(r"[-+\d,eE]+")}
_PLAIN_CELLS = 60
_PLAIN = re.compile(r"(?: *+-?\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?(?= |$))++ *")
_SURE_POINT = re.compile(r"\.(?!\d{3}(?: |$))|(?<!\d)0\.|\d{4}\.")


class Unit(NamedTuple):
    before: str = ""
    after: str = ""


def parse_plain(cells: pa.ChunkedArray) -> tuple[pa.ChunkedArray, Decimal | None] | None:
    """The quick way, for a column of nothing but numbers that need no thought, and empty cells."""
    top = " ".join(cells[:_PLAIN_CELLS].to_pylist())
    has_points = "." in top
    if not _PLAIN.fullmatch(top) or (has_points and not _SURE_POINT.search(top)):
        return None
    if not pc.min(pc.binary_length(cells)).as_py():
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
    try:
        if has_points:
            return cells.cast(pa.float64()), "point"
        return cells.cast(pa.int64()).cast(pa.float64(), safe=False), None
    except pa.ArrowInvalid:
        return None


def commonest_unit(sample: list[str]) -> tuple[Unit, list[str]]:
    """The unit that most numbers have, and the cells that are numbers with it or without any."""
    matches = [(cell, match) for cell in sample if (match := NUMBER_WITH_UNIT.fullmatch(plain_digits(cell)))]
    units = [Unit(match["before"], match["after"]) for _, match in matches]
    unit = Counter(units).most_common(1)[0][0] if units else Unit()
    return unit, [cell for (cell, _), own in zip(matches, units, strict=True) if own in (unit, Unit())]


def bare(cells: pa.ChunkedArray, unit: Unit) -> pa.ChunkedArray:
    """Without the unit, and with ASCII digits and signs. Accountants' brackets are a minus."""
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
    if pc.any(pc.starts_with(cells, "(")).as_py():
        cells = pc.replace_substring_regex(cells, r"^\((.*)\)$", r"-\1")
    for part in filter(None, unit):
        cells = pc.replace_substring_regex(cells, f" ?{re.escape(part)} ?", "", max_replacements=1)
    return cells


def shown_decimal(cells: pa.ChunkedArray, sample: list[str]) -> Decimal | None:
    """The decimal mark, if some cells can be read in only one way."""
    point, comma = (sum(bool(pattern.fullmatch(cell)) for cell in sample) for pattern in _PATTERNS.values())
    if point == comma and first_with_mark(cells):
        point, comma = (pc.sum(_are_numbers(cells, decimal)).as_py() or 0 for decimal in ("point", "comma"))
    return None if point == comma else "point" if point > comma else "comma"


def first_with_mark(cells: pa.ChunkedArray) -> tuple[int, str] | None:
    """The first number that has a point or a comma, and its position."""
    has_mark = pc.or_(pc.match_substring(cells, "."), pc.match_substring(cells, ","))
    if not pc.any(has_mark).as_py():
        return None
    at = pc.index(pc.and_(has_mark, _are_numbers(cells, "point")), True).as_py()
    return None if at < 0 else (at, cells[at].as_py())


def parse_numbers(cells: pa.ChunkedArray, sample: list[str], decimal: Decimal) -> np.ndarray:
    """NaN for a gap, and for a cell that is no finite number."""
    is_ungrouped = all(map(_UNGROUPED[decimal].fullmatch, sample))
    if is_ungrouped and (decimal == "point" or not pc.any(pc.match_substring(cells, ".")).as_py()):
        with suppress(pa.ArrowInvalid):
            return _cast(cells, decimal)
    cells = pc.if_else(_are_numbers(cells, decimal), cells, None)
    for mark in GROUP_MARKS[decimal]:
        cells = pc.replace_substring(cells, mark, "")
    return _cast(cells, decimal)


def finite(numbers: pa.ChunkedArray) -> np.ndarray:
    values = numbers.to_numpy()
    return np.where(np.isinf(values), np.nan, values)


def _are_numbers(cells: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(cells, f"^(?:{NUMBERS[decimal]})$")


def _cast(cells: pa.ChunkedArray, decimal: Decimal) -> np.ndarray:
    return finite((cells if decimal == "point" else pc.replace_substring(cells, ",", ".")).cast(pa.float64()))
