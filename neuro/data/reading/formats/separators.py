"""Which character separates the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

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


def prepare(text: str, separator: Separator) -> str:
    """Aligned text without its margins, and with the one character that `CHARACTERS` gives between its cells."""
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
    if expected is None:
        return max(CHARACTERS, key=lambda separator: _merit(sample, separator))
    return max(CHARACTERS, key=lambda separator: (*_fit(sample, top, separator, expected), _merit(sample, separator)))


def _fit(sample: list[str], top: list[str], separator: Separator, expected: Expectation) -> tuple[bool, bool, bool]:
    """Whether it gives the expected columns, whether it then gives rows that fit them, and whether training used it."""
    [(width, _)] = Counter([len(split_line(line, separator)) for line in sample[::-1]] or [0]).most_common(1)
    is_as_in_training = separator == expected.found.separator and width > 1
    if match := find_names([split_line(line, separator) for line in top], expected.names):
        n_names = len(match[1])
        # Row names add a cell, but so does a decimal comma in a file of one column.
        return True, width <= n_names + (n_names > 1), is_as_in_training
    is_wide_enough = expected.found.header == 0 and width >= columns_needed(expected.names)
    return False, is_wide_enough, is_wide_enough and is_as_in_training


def _merit(sample: list[str], separator: Separator) -> tuple[float, bool]:
    """The right separator gives even rows, whole numbers and dates, and no cells that could be split further."""
    rows = [split_line(line, separator) for line in sample] or [[]]
    [(width, count)] = Counter(map(len, rows)).most_common(1)
    even = [row for row in rows if len(row) == width]
    cells = [cell for row in even[1:] or even for cell in row if cell][-_JUDGED_CELLS:]
    # Without a single name above it, 1,2 is two cells rather than one number.
    may_be_value = width > 1 or not any(is_value(cell) or _UNSPLIT.search(cell) for cell in rows[0])
    # A cell may hold the separator itself only because it was quoted.
    marks = [
        1 if may_be_value and is_value(cell) else -1.5 * bool(_UNSPLIT.search(cell.replace(CHARACTERS[separator], "_")))
        for cell in cells
    ]
    return round((1 + count / len(rows)) * (2 + sum(marks) / max(len(marks), 1)), 6), width > 1
