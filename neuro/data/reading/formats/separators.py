"""Which character separates the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from neuro.data.reading.layout.column_names import columns_needed, find_names
from neuro.data.reading.options import Expectation, Separator
from neuro.data.reading.spelling import is_value

CHARACTERS: dict[Separator, str] = {
    "tab": "\t",
    "semicolon": ";",
    "comma": ",",
    "bar": "|",
    "spaces": " ",
    "gaps": "\t",
}
"""In order of preference."""

_UNSPLIT = re.compile(r"[\t;,|]|\d +-?\d")
_JUDGED_CELLS = 600


class _Merit(NamedTuple):
    """How well a separator suits some lines. The greater is the better."""

    score: float
    has_columns: bool
    even_share: float
    """The share of the lines that have the commonest number of cells."""


def prepare(text: str, separator: Separator) -> str:
    """Return aligned text without its margins, and with one character of `CHARACTERS` between its cells."""
    if separator not in ("spaces", "gaps"):
        return text
    text = "\n".join(line.strip(" \t") for line in text.split("\n"))
    return text.replace("\t", " ") if separator == "spaces" else re.sub(r"[ \t]{2,}", "\t", text)


def split_lines(lines: Iterable[str], separator: Separator, *, strict: bool = False) -> Iterator[list[str]]:
    """Return a reader of the cells of prepared lines."""
    return csv.reader(lines, delimiter=CHARACTERS[separator], skipinitialspace=True, strict=strict)


def split_line(line: str, separator: Separator) -> list[str]:
    """Return the trimmed cells of one line, or the whole line if it cannot be split."""
    with suppress(csv.Error):
        return [cell.strip() for cell in next(split_lines([prepare(line, separator)], separator))]
    return [line]


def find_separator(sample: list[str], top: list[str], expected: Expectation | None) -> Separator:
    """Return the separator that suits a sample of lines best. `top` has the first lines, with any comments."""
    merits = {separator: _merit(sample, separator) for separator in CHARACTERS}
    # Spaces split at tabs too, and can make more numbers of a cell such as "3 May 2024" than tabs do.
    if merits["tab"].has_columns and merits["tab"].even_share > merits["spaces"].even_share:
        merits["spaces"] = merits["spaces"]._replace(score=0)
    if expected is None:
        return max(merits, key=lambda separator: merits[separator])
    return max(merits, key=lambda separator: (*_fit(sample, top, separator, expected), merits[separator]))


def _fit(sample: list[str], top: list[str], separator: Separator, expected: Expectation) -> tuple[bool, bool, bool]:
    """Return whether a separator gives the expected names, whether the rows fit, and whether training used it."""
    [(width, _)] = Counter([len(split_line(line, separator)) for line in sample[::-1]] or [0]).most_common(1)
    is_as_in_training = separator == expected.found.separator and width > 1
    if match := find_names([split_line(line, separator) for line in top], expected.names):
        n_names = len(match[1])
        # Row names add a cell, but so does a decimal comma in a file of one column.
        most_cells = n_names + 1 if n_names > 1 else n_names
        return True, width <= most_cells, is_as_in_training
    is_wide_enough = expected.found.header == 0 and width >= columns_needed(expected.names)
    return False, is_wide_enough, is_wide_enough and is_as_in_training


def _merit(sample: list[str], separator: Separator) -> _Merit:
    """Return a separator's merit. The right one gives even rows, intact values, and no cells left to split."""
    rows = [split_line(line, separator) for line in sample] or [[]]
    [(width, count)] = Counter(map(len, rows)).most_common(1)
    even = [row for row in rows if len(row) == width]
    cells = [cell for row in even[1:] or even for cell in row if cell][-_JUDGED_CELLS:]
    # Without a single name above it, 1,2 is two cells rather than one number.
    may_be_value = width > 1 or not any(is_value(cell) or _UNSPLIT.search(cell) for cell in rows[0])
    points = 0.0
    for cell in cells:
        if may_be_value and is_value(cell):
            points += 1
        # A cell may hold the separator itself only because it was quoted.
        elif _UNSPLIT.search(cell.replace(CHARACTERS[separator], "_")):
            points -= 1.5
    even_share = count / len(rows)
    return _Merit(round((1 + even_share) * (2 + points / max(len(cells), 1)), 6), width > 1, even_share)
