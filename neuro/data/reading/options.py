"""What a user can correct about how a file is read."""

from dataclasses import dataclass
from typing import Literal

from neuro.data.cells.format import DateOrder, Decimal, Kind

Separator = Literal["tab", "semicolon", "comma", "bar", "gaps", "spaces"]
"""With `spaces` any run of blanks separates cells, and with `gaps` it takes two, so that a cell can hold words."""


@dataclass(frozen=True)
class ReadOptions:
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
    encoding: str | None = None
    skip_rows: tuple[int, ...] = ()
    """The numbers of lines, or of a sheet's rows, to set aside."""
    keep_rows: tuple[int, ...] = ()
    """Those to read as data, though they look like something else."""


@dataclass(frozen=True)
class Expectation:
    """What a network's training table says about the layout of a new one."""

    found: ReadOptions
    """How the training file was read."""
    names: tuple[str, ...]
    """The columns that the new table must have."""
