"""A table with typed columns, and an account of how it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from neuro.data.reading.options import Kind, Reading


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    """Columns of floats, text and dates, with NaN or NaT for gaps."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Why a column is not used unless the user asks for it."""
    units: Mapping[str, str] = field(default_factory=dict)
    gap_codes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    format: str = "built-in"
    found: Reading = field(default_factory=Reading)
    sheets: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return list(self.frame.columns)


def kind_of(column: pd.Series) -> Kind:
    return "date" if column.dtype.kind == "M" else "number" if pd.api.types.is_numeric_dtype(column) else "category"
