"""Telling values from words, before it is known what a column holds."""

import re
import unicodedata

from neuro.data.cells.dates import is_date
from neuro.data.cells.format import has_digits
from neuro.data.cells.numbers import CLOCK, split_number

_PLAIN_NUMBER = re.compile(r"-?\d{1,30}(?:[.,]\d{1,30})?")


def tidy(cell: str) -> str:
    """Return a cell with composed accents and single plain spaces."""
    return " ".join(unicodedata.normalize("NFC", cell).split())


def is_value(cell: str) -> bool:
    """Return whether a cell is a number, a date or a time, as opposed to a word."""
    if _PLAIN_NUMBER.fullmatch(cell) or split_number(cell):
        return True
    return has_digits(cell) and bool(CLOCK.fullmatch(cell) or is_date(cell))
