"""Which of a grid's first rows name the columns, and where the data starts."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from neuro.data.reading.layout.column_names import joined_names, needs_groups
from neuro.data.reading.layout.rows import Row, Shape, count_distinct, count_filled, is_word
from neuro.data.reading.spelling import is_value

_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%°µμ²³$€£].*|\S{1,8}/\S{1,8}|-+|units?|[kmcnd]?[mgsl][23]?|[kmh]?(?:pa|hz|w|wh|n|j|bar)|t|k|c|f|"
    r"v|h|hrs?|min|sec|deg|rad|ppm|ppb|psi|rpm|mph|ft|in|lbs?|oz|eur|usd|gbp|years?|days?|hours?|count|text|y{2,4}.*",
    re.IGNORECASE,
)
_DASHES = re.compile(r"[-–—=_:+ ]*")
_YEARS = range(1900, 2101)
_SURELY_DATA = 3
MOST_SUBHEADERS = 4


class Top(NamedTuple):
    """The top of a table, by position among the rows given. Without a header, `header` is empty."""

    header: range
    names: Row
    n_subheaders: int = 0
    """How many rows of units, descriptions or dashes follow the header."""
    is_doubtful: bool = False

    @property
    def start(self) -> int:
        """The first row that may be data."""
        return self.header.stop + self.n_subheaders


def find_top(rows: Sequence[Row], follows_blank: Sequence[bool], shape: Shape) -> Top:
    """Return the top of a table of which nothing is known. `rows` are the first that are not empty."""
    header = _row_of_words(rows, follows_blank, shape)
    if header is not None:
        return top_with_header(rows, header, follows_blank, shape)
    headerless = top_without_header(rows, shape)
    first = headerless.start
    row = rows[first]
    later = rows[first + 1 :]
    if not shape.numeric:
        top = top_with_header(rows, first, follows_blank, shape)
        return headerless if _recurs_below(row, rows[top.start :]) else top
    counts_on = _counts_on(row, shape) and not (later and _counts_on(later[0], shape))
    words = ["" if is_value(cell) else cell for cell in row]
    if counts_on or (shape.words(row) and not _recurs_below(words, later)):
        return Top(range(first, first + 1), row, is_doubtful=True)
    return headerless


def top_with_header(rows: Sequence[Row], header: int, follows_blank: Sequence[bool], shape: Shape) -> Top:
    """Return the top whose header is this row, together with the one above or below if the names need both."""
    top = Top(range(header, header + 1), rows[header])
    for lower in (header, header + 1):
        if (
            0 < lower < len(rows)
            and not follows_blank[lower]
            and _is_two_row_header(rows[lower - 1], rows[lower], shape)
        ):
            top = Top(range(lower - 1, lower + 1), joined_names(rows[lower - 1], rows[lower]))
            break
    for at, row in enumerate(rows[top.start : top.start + MOST_SUBHEADERS], top.start):
        is_wording = _is_wording(row, top.names) and not _is_like_any(row, rows[at + 1 :])
        if not (is_wording or _is_dashes(row) or _describes_values(row, shape)):
            break
        top = top._replace(n_subheaders=top.n_subheaders + 1)
    return top


def top_without_header(rows: Sequence[Row], shape: Shape) -> Top:
    """Return the top of a table that has no header. Its data starts below any titles."""
    least = shape.least_filled if shape.numeric else shape.n_used - 1.5
    for at, row in enumerate(rows):
        if not shape.is_title(row) and (count_filled(row) > least or not any(map(is_word, row))):
            return Top(range(at, at), ())
    return Top(range(0), ())


def count_subheaders(below: Sequence[Row], names: Row, shape: Shape, n_in_training: int) -> int:
    """Return how many rows under the header of a table to predict are not data.

    Such a table may be too short to show which columns hold numbers, so the training file settles the doubtful rows.
    """
    for at, row in enumerate(below):
        if at < n_in_training:
            has_units = sum(len(cell) > 1 and is_word(cell) for cell in _units(row)) > 1
            is_described = _describes_values(row, shape) or _is_wording(row, names)
            is_subheader = _is_dashes(row) or is_described or (has_units and _holds_units(row))
        else:
            is_varied = len(set(shape.words(row))) > 1 or _holds_units(row)
            is_subheader = is_rule(row) or (_describes_values(row, shape) and is_varied)
        if not is_subheader:
            return at
    return len(below)


def is_rule(row: Row) -> bool:
    """Return whether a row is a line drawn with dashes or the like, each too long to stand for a gap."""
    return _is_dashes(row) and all(len(cell) > 2 for cell in row if cell)


def _is_dashes(row: Row) -> bool:
    return any(row) and all(map(_DASHES.fullmatch, row))


def _units(row: Row) -> list[str]:
    return [cell for cell in row if _UNIT.fullmatch(cell)]


def _holds_units(row: Row) -> bool:
    return not any(map(is_value, row)) and 2 * len(_units(row)) > count_filled(row)


def _describes_values(row: Row, shape: Shape) -> bool:
    """Return whether it has units, or only words, where the body has values."""
    n_words = len(shape.words(row))
    return (n_words > 0 and _holds_units(row)) or (n_words > 1 and not shape.n_values(row))


def _is_wording(row: Row, names: Row) -> bool:
    """Return whether a row words the names at length, or gives their codes in braces, as the exports of surveys do."""
    if any(map(is_value, row)) or count_filled(row) < max(count_filled(names), 2):
        return False
    if all(cell.startswith("{") for cell in row if cell):
        return True
    is_longer = sum(map(len, row)) > 1.5 * sum(map(len, names))
    asks = any(cell.endswith("?") and " " in cell for cell in row)
    return is_longer and (asks or (_shares_a_name(row, names) and any(" " in cell for cell in row)))


def _shares_a_name(row: Row, names: Row) -> bool:
    pairs = zip(row, names, strict=True)
    return any(name and cell.replace(" ", "").lower() == name.replace(" ", "").lower() for cell, name in pairs)


def _is_like_any(row: Row, later: Sequence[Row]) -> bool:
    """Return whether later rows share one of its cells, or also have questions or braces where it has them."""
    marked = [(at, cell[-1]) for at, cell in enumerate(row) if cell.endswith(("?", "}"))]
    has_marks = any(other[at].endswith(mark) and is_word(other[at]) for other in later for at, mark in marked)
    return has_marks or _recurs_below(row, later)


def _is_two_row_header(groups: Row, names: Row, shape: Shape) -> bool:
    values = [cell for cell in (*groups, *names) if is_value(cell)]
    if not all(cell.isdecimal() and len(cell) == 4 and int(cell) in _YEARS for cell in values):
        return False
    has_repeats = count_distinct(names) < count_filled(names)
    are_names = bool(shape.words(names)) or (has_repeats and shape.n_values(names) > 2)
    has_spans = any(group and following in ("", group) for group, following in pairwise(groups))
    return are_names and has_spans and needs_groups(groups, names)


def _row_of_words(rows: Sequence[Row], follows_blank: Sequence[bool], shape: Shape) -> int | None:
    """Return the row with words over the columns of numbers. Export details and group names come before it."""
    chosen: int | None = None
    data_since: list[int] = []
    is_described = False
    for at, row in enumerate(rows):
        if shape.is_data(row):
            data_since.append(count_filled(row))
            if len(data_since) >= _SURELY_DATA and min(data_since[-_SURELY_DATA:]) >= shape.n_used:
                break
        elif shape.could_name(row):
            earlier = () if chosen is None else rows[chosen]
            is_adjacent = bool(earlier) and not (data_since or follows_blank[at])
            is_described = is_adjacent and (is_described or _describes_names(row, earlier, shape))
            if not is_described and _outranks(row, earlier, data_since, follows_blank[at], shape):
                chosen = at
                data_since = []
    return chosen


def _describes_names(row: Row, names: Row, shape: Shape) -> bool:
    """Return whether a row gives the types or longer wording of the complete names above it, as surveys do."""
    if count_distinct(names) < max(shape.n_used, count_filled(row)) or names[0].endswith(":"):
        return False
    n_words, n_words_above = (len(" ".join(cells).split()) for cells in (row, names))
    is_wordier = n_words >= 2 * n_words_above and sum(map(len, row)) >= 2 * sum(map(len, names))
    return (
        _shares_a_name(row, names) or _is_wording(row, names) or is_wordier or count_distinct(row) < count_filled(row)
    )


def _outranks(row: Row, earlier: Row, data_between: list[int], follows_blank: bool, shape: Shape) -> bool:
    """Return whether a row of words is a better header than the one so far.

    `data_between` has those rows' filled cells.
    """
    if earlier and (row == earlier or count_filled(row) < count_filled(earlier) or _holds_units(row)):
        return False
    if data_between and count_filled(row) <= max(data_between):
        return follows_blank and (len(data_between) < _SURELY_DATA or not earlier)
    # One word among numbers may be a slip in the first row of data.
    is_surely_names = len(shape.words(row)) > 1 or count_distinct(earlier) < count_distinct(row)
    return not earlier or is_surely_names or follows_blank or earlier[0].endswith(":")


def _recurs_below(row: Row, later: Sequence[Row]) -> bool:
    """Return whether a cell of a row comes again further down its column, as a label does and a name does not."""
    others = [other for other in later if other != row]
    return any(cell and cell.casefold() == other[at].casefold() for other in others for at, cell in enumerate(row))


def _counts_on(row: Row, shape: Shape) -> bool:
    """Return whether a row has numbers that are names: years, or 0, 1, 2 as pandas writes them."""
    cells = [row[at] for at in shape.numeric if row[at]]
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    numbers = list(map(int, cells))
    are_years = numbers[0] in _YEARS and numbers[-1] in _YEARS
    steps = {second - first for first, second in pairwise(numbers)}
    if len(numbers) == 2:
        return are_years and steps == {1}
    return min(steps) > 0 if are_years else numbers[0] == 0 and steps == {1}
