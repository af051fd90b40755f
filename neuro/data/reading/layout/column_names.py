"""The names that one or two header rows give the columns, and whether they are those that a network needs."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from neuro.data.names import distinct_names, matching_name
from neuro.data.reading.layout.rows import Row, count_distinct
from neuro.data.reading.spelling import tidy


def numbered_name(position: int) -> str:
    """Return the name of a column for which the file gives none."""
    return f"column {position + 1}"


def joined_names(groups: Row, names: Row) -> list[str]:
    """Return each name after that of its group, as in "Inlet pH". A text that is in both rows is given once."""
    pairs = zip_longest(_filled_across(groups, names), names, fillvalue="")
    return [name if group == name else f"{group} {name}".strip() for group, name in pairs]


def _filled_across(groups: Row, names: Row) -> Row:
    """Return each column's group. A CSV file names a group only in its first column, and does not say where it ends."""
    starts = [at for at, group in enumerate(groups) if group]
    if not starts or any(group and group == following for group, following in pairwise(groups)):
        return groups
    widest = max((end - start for start, end in pairwise(starts)), default=1)
    end = starts[-1] + widest if widest > 1 else len(names)
    counts = Counter(names)
    filled = []
    current = ""
    for at, (group, name) in enumerate(zip_longest(groups, names, fillvalue="")):
        if group:
            current = group if name else ""
        elif not name or (at >= end and counts[name] == 1):
            current = ""
        filled.append(group or current)
    return filled


def needs_groups(groups: Row, names: Row) -> bool:
    """Return whether a row of names is incomplete, with repeats or holes, and the row above it completes it."""
    joined = [name for name in joined_names(groups, names) if name]
    if count_distinct(groups) < 2 or any(group.endswith(":") for group in groups):
        return False
    below = [name for group, name in zip_longest(groups, names, fillvalue="") if name != group]
    return max(count_distinct(below), count_distinct(groups)) < len(set(joined)) == len(joined)


def has_names(row: Row, wanted: Sequence[str]) -> bool:
    """Return whether a row, taken as the header, gives all the wanted columns, and at least one by name."""
    cells = [tidy(cell) for cell in row]
    names = dict.fromkeys(distinct_names(cell for cell in cells if cell))
    numbered = {numbered_name(at) for at in range(len(row) + 1)} if "" in cells else set()
    by_name = [name for name in wanted if name not in numbered or name in names]
    return bool(by_name) and all(matching_name(name, names) is not None for name in by_name)


def find_names(rows: Sequence[Row], wanted: Sequence[str]) -> tuple[range, Row] | None:
    """Return the first row, or pair of rows, that gives the wanted columns, and the names that it gives."""
    lone = None
    for at, row in enumerate(rows):
        if has_names(row, wanted):
            if count_distinct(row) > 1:
                return range(at, at + 1), row
            # It may be a title that is also a column's name.
            lone = lone or (range(at, at + 1), row)
        elif at and has_names(joined := joined_names(rows[at - 1], row), wanted) and not lone:
            return range(at - 1, at + 1), joined
        if lone and at > lone[0].stop:
            break
    return lone


def columns_needed(wanted: Sequence[str]) -> int:
    """Return how many columns a file without a header must have to give these numbered names."""
    numbers = [name.removeprefix("column ") for name in wanted]
    return max((int(number) for number in numbers if number.isdecimal()), default=0)
