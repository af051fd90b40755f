"""What a user can correct about how a file is read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Kind = Literal["number", "category", "date"]
Separator = Literal["tab", "semicolon", "comma", "bar", "gaps", "spaces"]
"""With `spaces` any run of blanks separates cells, and with `gaps` it takes two, so that a cell can hold words."""
Decimal = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True)
class Reading:
    """Whatever is None is worked out from the file."""

    sheet: str | None = None
    separator: Separator | None = None
    header: int | None = None
    """The line with the column names, or 0 if there is none."""
    decimal: Decimal | None = None
    dates: DateOrder | None = None
    kinds: tuple[tuple[str, Kind], ...] = ()
    missing: tuple[str, ...] = ()
    """Codes that mean a gap: CODE in every column, or COLUMN=CODE in one."""


@dataclass(frozen=True)
class Expectation:
    """What a network's training table says about a new one. Each of its rows needs a prediction, so none is dropped."""

    kinds: Mapping[str, Kind]
    gap_codes: Mapping[str, tuple[str, ...]]
    dates: DateOrder | None
