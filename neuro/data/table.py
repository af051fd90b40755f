"""A table with typed columns, and an account of how it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from neuro.data.cells.format import CellFormat, Kind
from neuro.data.reading.columns.questions import Question
from neuro.data.reading.grid import SetAsideRow
from neuro.data.reading.options import ReadOptions

MAX_LISTED_LABELS = 1000


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of numbers, labels and dates, with an account of how they were read."""

    frame: pd.DataFrame
    """Columns of floats, text and dates, with NaN or NaT for gaps."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Why a column is not used unless the user asks for it."""
    formats: Mapping[str, CellFormat] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    format: str = "built-in"
    found: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    lines: np.ndarray | None = None
    """Each row's line in the file that it was just read from."""
    set_aside: tuple[SetAsideRow, ...] = ()
    questions: Mapping[str, Question] = field(default_factory=dict)
    """About the columns that are left out until they are answered."""

    @property
    def units(self) -> dict[str, str]:
        """The unit of each column that has one."""
        return {name: format.unit for name, format in self.formats.items() if format.unit}

    def format_of(self, name: str) -> CellFormat:
        """Return how a column's cells were written, with its labels if it is a category."""
        column = self.frame[name]
        format = self.formats.get(name) or CellFormat(kind_of(column))
        if format.kind != "category":
            return format
        labels = sorted(column.dropna().unique()[: MAX_LISTED_LABELS + 1])
        gap = [None] if column.hasnans else []
        return replace(
            format, labels=(*labels[:MAX_LISTED_LABELS], *gap), has_more_labels=len(labels) > MAX_LISTED_LABELS
        )

    @property
    def names(self) -> list[str]:
        """The names of the columns."""
        return list(self.frame.columns)


def kind_of(column: pd.Series) -> Kind:
    """Return whether a column holds numbers, dates or labels."""
    if column.dtype.kind == "M":
        return "date"
    return "number" if pd.api.types.is_numeric_dtype(column) else "category"
