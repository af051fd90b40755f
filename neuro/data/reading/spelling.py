"""Telling values from words, before it is known what a column holds."""

import unicodedata

from neuro.data.cells.dates import is_date
from neuro.data.cells.format import has_digits
from neuro.data.cells.numbers import CLOCK, split_number


def tidy(cell: str) -> str:
    """Return a cell with composed accents and single plain spaces."""
    return " ".join(unicodedata.normalize("NFC", cell).split())


def is_value(cell: str) -> bool:
    """Return whether a cell is a number, a date or a time, as opposed to a word."""
    return bool(split_number(cell) or (has_digits(cell) and (CLOCK.fullmatch(cell) or is_date(cell))))
