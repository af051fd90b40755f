"""Which decimal mark a column has. A cell such as 1,234 or 1.234 can be read with either."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from neuro.data.cells.format import Decimal
from neuro.data.cells.numbers import AMBIGUOUS_DIGITS, shown_decimals, split_number
from neuro.data.reading.columns.raw import RawColumn, sample_of
from neuro.data.reading.options import Separator

_LEAST_AMBIGUOUS_CELLS = 3
_LEAST_NEIGHBOURS = 3


class DecimalEvidence(NamedTuple):
    """What a column's own cells say about its decimal mark."""

    shown: frozenset[Decimal] = frozenset()
    """The marks of cells that can be read in only one way."""
    ambiguous_cell: str = ""
    by_neighbours: Decimal | None = None
    """The mark with which the ambiguous cells lie near the whole numbers, as 1.008 does near 960."""

    def decimal(self, of_table: Decimal | None) -> Decimal | None:
        """Return the column's mark, given the one that the other columns agree on. It has none if it shows both."""
        if self.shown:
            return next(iter(self.shown)) if len(self.shown) == 1 else None
        return of_table or self.by_neighbours


def decimal_evidence(column: RawColumn) -> DecimalEvidence:
    """Return what a column's text shows. All of it is searched unless the sample is plain."""
    column = column.written
    shown = shown_decimals(column.sample)
    if len(shown) == 1 and not _contains(column, "," if "point" in shown else "."):
        return DecimalEvidence(frozenset(shown))
    marked = column.cells.filter(pc.match_substring_regex(column.cells, r"[.,]\d"))
    is_ambiguous = pc.match_substring_regex(marked, rf"^[^\d.,]*{AMBIGUOUS_DIGITS}(?:$|[^\d.,eE])")
    shown |= shown_decimals(sample_of(marked.filter(pc.invert(is_ambiguous))))
    ambiguous = [cell for cell in sample_of(marked.filter(is_ambiguous)) if split_number(cell)]
    if not ambiguous:
        return DecimalEvidence(frozenset(shown))
    return DecimalEvidence(frozenset(shown), ambiguous[0], None if shown else _by_neighbours(column, ambiguous))


def _contains(column: RawColumn, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(column.cells, mark)).as_py())


def _by_neighbours(column: RawColumn, ambiguous: list[str]) -> Decimal | None:
    unmarked = column.cells.filter(pc.invert(pc.match_substring_regex(column.cells, "[.,]")))
    wholes = {int(digits) for digits in _digits(sample_of(unmarked)) if digits.isdecimal()} - {0}
    digits = _digits(ambiguous)
    marks = {cell[-4] for cell in digits if re.fullmatch(AMBIGUOUS_DIGITS, cell)}
    if len(wholes) < _LEAST_NEIGHBOURS or len(digits) < _LEAST_AMBIGUOUS_CELLS or len(marks) != 1:
        return None
    smallest = min(float(cell.replace(",", ".")) for cell in digits)
    # Whoever groups thousands writes no 1234 beside them.
    is_grouping = max(wholes) < 1000 and np.log(1000 * smallest / max(wholes)) < np.log(max(wholes) / smallest)
    if not is_grouping and max(wholes) < smallest:
        return None
    return "comma" if (marks == {"."}) == is_grouping else "point"


def _digits(cells: list[str]) -> list[str]:
    return [number.digits for number in map(split_number, cells) if number]


def agreed_decimal(evidence: Iterable[DecimalEvidence]) -> Decimal | None:
    """Return the mark that all the columns show, if they agree."""
    evidence = list(evidence)
    shown = {mark for column in evidence for mark in column.shown}
    if not shown:
        shown = {column.by_neighbours for column in evidence if column.by_neighbours}
    return shown.pop() if len(shown) == 1 else None


def customary_decimal(cell: str, separator: Separator | None) -> Decimal | None:
    """Return the mark that goes with a file's separator. Semicolons are used with points too, so they excuse none."""
    if separator == "comma":
        return "point"
    return "comma" if separator == "semicolon" and "," in cell else None
