"""What new rows hold that a network never saw: gaps, unseen labels, and numbers far outside the training range."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from neuro.data.cells.format import CellFormat
from neuro.data.encoder import CategoryInput, Input, NumberInput, as_numbers
from neuro.words import listed

_NAMED_COLUMNS = 4


class Unfamiliar(NamedTuple):
    """Counts of cells, by column."""

    gaps: dict[str, int]
    unseen_labels: dict[str, int]
    far_values: dict[str, int]
    """Further outside the training range than that range is wide."""

    @property
    def sentences(self) -> list[str]:
        """One for each kind that occurs."""
        kinds = {
            "Gaps that were filled in": self.gaps,
            "Labels that training never saw": self.unseen_labels,
            "Values far outside the training range": self.far_values,
        }
        return [f"{words}: {_counts_text(counts)}." for words, counts in kinds.items() if counts]


def _counts_text(counts: dict[str, int]) -> str:
    parts = [f"{count:,} in {name!r}" for name, count in counts.items()]
    if rest := list(counts.values())[_NAMED_COLUMNS:]:
        parts[_NAMED_COLUMNS:] = [f"{sum(rest):,} in other columns"]
    return listed(parts)


def count_unfamiliar(frame: pd.DataFrame, inputs: Iterable[Input], formats: Mapping[str, CellFormat]) -> Unfamiliar:
    """Return the counts for rows that have been read as in training."""
    counts = Unfamiliar({}, {}, {})
    for column in inputs:
        values = frame[column.name]
        if isinstance(column, NumberInput):
            numbers = as_numbers(values)
            counts.gaps[column.name] = int(np.count_nonzero(np.isnan(numbers)))
            is_far = (numbers < column.low - column.span) | (numbers > column.high + column.span)
            counts.far_values[column.name] = int(np.count_nonzero(is_far))
        else:
            counts.gaps[column.name] = int(values.isna().sum())
            counts.unseen_labels[column.name] = _n_unseen(values, column, formats[column.name])
    return Unfamiliar(*({name: count for name, count in kind.items() if count} for kind in counts))


def _n_unseen(values: pd.Series, column: CategoryInput, format: CellFormat) -> int:
    known = [label for label in (*format.labels, *column.levels, *column.unmarked) if label is not None]
    return int((values.notna() & ~values.isin(known)).sum())
