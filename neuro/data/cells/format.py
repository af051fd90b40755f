"""How the cells of a column are written."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

Kind = Literal["number", "category", "date"]
Decimal = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first", "year-first"]

GAPS = (
    *("", "?", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NULL", "null", "Null", "<NA>", "NaT", "\\N"),
    *("#N/A", "#n/a", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
GAPS_AMONG_NUMBERS = ("-", "--", "---", "–", "—", ".", "..", "*", "na", "n.a.", "n.a", "nd", "missing")
"""In lower case. Among words, any of these may be a label."""
_BEFORE_SUPERSCRIPT = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹])")


@dataclass(frozen=True)
class CellFormat:
    """How the cells of one column are written. New rows are read by the format of the training table."""

    kind: Kind = "number"
    decimal: Decimal | None = None
    unit: str = ""
    order: DateOrder | None = None
    gap_codes: tuple[str, ...] = ()
    """What stands for a gap here, besides the usual spellings."""
    dash_is_zero: bool = False
    labels: tuple[str | None, ...] = ()
    """A category's labels, with None if it has gaps."""
    has_more_labels: bool = True
    """Whether the training table may have had labels that are not listed."""

    @property
    def numeric_gap_codes(self) -> list[float]:
        """The gap codes that are numbers."""
        numbers = []
        for code in self.gap_codes:
            with suppress(ValueError):
                numbers.append(float(code.replace(",", ".")))
        return [number for number in numbers if math.isfinite(number)]


class CellError(ValueError):
    """A cell that holds a value which cannot be read with certainty."""

    def __init__(self, cell: str, reason: str) -> None:
        super().__init__(f"{cell[:40]!r} {reason}")
        self.cell = cell
        self.reason = reason


def is_gap(cell: str) -> bool:
    """Return whether a cell among numbers or dates stands for a gap."""
    return cell in GAPS or cell.lower() in GAPS_AMONG_NUMBERS


def plain_text(cell: str) -> str:
    """Return a cell with ASCII digits and signs, and single spaces. `10²` becomes `10^2`, and not 102."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", _BEFORE_SUPERSCRIPT.sub("^", cell))
        cell = re.sub("[−–‐]", "-", cell)
    return " ".join(cell.split())


def has_digits(cell: str) -> bool:
    """Return whether a cell holds a value of some kind, as opposed to a word that stands in for one."""
    return any(character.isnumeric() for character in cell)


def check_some_value(cells: Iterable[str], format: CellFormat) -> None:
    """Refuse a new column in which no value was found, if it has words that did not stand for gaps in training."""
    for cell in cells:
        if not is_gap(cell) and cell not in format.gap_codes and not has_digits(cell):
            raise CellError(cell, f"is no {format.kind}, though the column held {format.kind}s in training")
