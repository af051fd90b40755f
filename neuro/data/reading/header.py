"""Which of a grid's first rows names the columns, and where the data starts."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from neuro.data.reading.spelling import is_gap, is_value

Row = Sequence[str]

_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%°µμ²³$€£].*|\S{1,8}/\S{1,8}|-+|units?|[kmcnd]?[mgsl][23]?|[kmh]?(?:pa|hz|w|wh|n|j|bar)|t|k|c|f|"
    r"v|h|hrs?|min|sec|deg|rad|ppm|ppb|psi|rpm|mph|ft|in|lbs?|oz|eur|usd|gbp|years?|days?|hours?|count|text|y{2,4}.*",
    re.IGNORECASE,
)
_YEARS = range(1900, 2101)
_SURELY_DATA = 3


class Top(NamedTuple):
    """Positions among the rows given."""

    header: int | None
    start: int
    is_doubtful: bool = False


class Shape:
    """What the body of a table looks like, to compare its top rows with."""

    def __init__(self, body: Sequence[Row]) -> None:
        columns = list(zip(*body, strict=True))
        filled = [[cell for cell in column if not is_gap(cell)] for column in columns]
        self.numeric = [at for at, cells in enumerate(filled) if 2 * sum(map(is_value, cells)) > len(cells)]
        self.n_used = sum(map(any, columns))
        self.least_filled = sorted(map(_n_filled, body))[len(body) // 2] / 2

    def n_values(self, row: Row) -> int:
        return sum(is_value(row[at]) for at in self.numeric)

    def n_words(self, row: Row) -> int:
        """Words where the body has numbers."""
        return sum(not (is_gap(row[at]) or is_value(row[at])) for at in self.numeric)

    def is_title(self, row: Row) -> bool:
        return self.n_used > 1 and _n_filled(row) == 1 and not self.n_values(row) and (bool(row[0]) or self.n_used > 2)

    def is_data(self, row: Row) -> bool:
        return self.n_values(row) > self.n_words(row) and _n_filled(row) > self.least_filled

    def could_name(self, row: Row) -> bool:
        is_wordy = self.n_words(row) > self.n_values(row)
        return is_wordy and 2 * _n_filled(row) >= self.n_used and not self.is_title(row)

    def holds_units(self, row: Row) -> bool:
        units = [cell for cell in row if _UNIT.fullmatch(cell)]
        return not any(map(is_value, row)) and self.n_words(row) > 0 and 2 * len(units) > _n_filled(row)


def find_top(rows: Sequence[Row], follows_blank: Sequence[bool], shape: Shape) -> Top:
    """`rows` are the first that are not empty."""
    header = _row_of_words(rows, follows_blank, shape)
    if header is not None:
        return top_with_header(rows, header, shape)
    first = first_full_row(rows, shape)
    row, later = rows[first], rows[first + 1 :]
    if not shape.numeric:
        is_header = not later or not _recurs_below(row, later)
        return Top(first, first + 1) if is_header else Top(None, first)
    counts_on = _counts_on(row, shape) and not (later and _counts_on(later[0], shape))
    if counts_on or (shape.n_words(row) and not _recurs_below([cell * (not is_value(cell)) for cell in row], later)):
        return Top(first, first + 1, is_doubtful=True)
    return Top(None, first)


def top_with_header(rows: Sequence[Row], header: int, shape: Shape) -> Top:
    """A row of units or a second row of names is no data."""
    below = rows[header + 1 : header + 2]
    is_more = any(shape.holds_units(row) or (shape.n_words(row) > 1 and not shape.n_values(row)) for row in below)
    return Top(header, header + 1 + is_more)


def first_full_row(rows: Sequence[Row], shape: Shape) -> int:
    least = shape.least_filled if shape.numeric else shape.n_used - 1.5
    is_full = (not shape.is_title(row) and (_n_filled(row) > least or _is_sparse_data(row, shape)) for row in rows)
    return next((at for at, full in enumerate(is_full) if full), 0)


def _is_sparse_data(row: Row, shape: Shape) -> bool:
    return all(is_gap(cell) or is_value(cell) for cell in row)


def _row_of_words(rows: Sequence[Row], follows_blank: Sequence[bool], shape: Shape) -> int | None:
    """The row with words over the columns of numbers. Export details and group names come before it."""
    chosen, data_since = None, []
    for at, row in enumerate(rows):
        if shape.is_data(row):
            data_since.append(_n_filled(row))
            if len(data_since) >= _SURELY_DATA and min(data_since[-_SURELY_DATA:]) >= shape.n_used:
                break
        elif shape.could_name(row):
            earlier = () if chosen is None else rows[chosen]
            if _outranks(row, earlier, data_since, follows_blank[at], shape):
                chosen, data_since = at, []
    return chosen


def _outranks(row: Row, earlier: Row, data_between: list[int], follows_blank: bool, shape: Shape) -> bool:
    """Whether a row of words is a better header than the one so far. `data_between` has those rows' filled cells."""
    if earlier and (row == earlier or _n_filled(row) < _n_filled(earlier) or shape.holds_units(row)):
        return False
    if data_between and _n_filled(row) <= max(data_between):
        return follows_blank and (len(data_between) < _SURELY_DATA or not earlier)
    # One word among numbers may be a slip in the first row of data.
    is_surely_names = shape.n_words(row) > 1 or len(set(earlier) - {""}) < len(set(row) - {""})
    return not earlier or is_surely_names or follows_blank or earlier[0].endswith(":")


def _recurs_below(row: Row, later: Sequence[Row]) -> bool:
    """A label comes again further down its column. A name does not."""
    others = [other for other in later if other != row]
    return any(cell and cell.casefold() == other[at].casefold() for other in others for at, cell in enumerate(row))


def _counts_on(row: Row, shape: Shape) -> bool:
    """Names that are numbers: years, or 0, 1, 2 as pandas writes them."""
    cells = [row[at] for at in shape.numeric if row[at]]
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    numbers = list(map(int, cells))
    are_years = numbers[0] in _YEARS and numbers[-1] in _YEARS
    steps = {second - first for first, second in pairwise(numbers)}
    if len(numbers) == 2:
        return are_years and steps == {1}
    return min(steps) > 0 if are_years else numbers[0] == 0 and steps == {1}


def _n_filled(row: Row) -> int:
    return sum(map(bool, row))
