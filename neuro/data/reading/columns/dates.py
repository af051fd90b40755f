"""A whole column of dates. Arrow reads the ISO spelling, and `cells.dates` every other."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from neuro.data.cells.dates import likely_orders, read_dates
from neuro.data.cells.format import CellFormat
from neuro.data.reading.columns.raw import RawColumn, distinct_cells


def as_plain_dates(column: RawColumn) -> RawColumn:
    """Return a column as timestamps if every cell is an ISO date, and otherwise as it is."""
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            pa.array(column.sample, pa.string()).cast(pa.timestamp("us", zone))
            return replace(column, cells=column.cells.cast(pa.timestamp("us", zone)).cast(pa.timestamp("us")))
    return column


def read_date_column(column: RawColumn, format: CellFormat) -> np.ndarray:
    """Return the instants in UTC, with NaT for a gap."""
    if not column.is_text:
        return column.cells.to_numpy()
    cells, positions = distinct_cells(column.cells)
    seconds = np.array([*read_dates(cells, format), np.nan])
    return (np.datetime64(0, "us") + (seconds * 1e6).round().astype("timedelta64[us]"))[positions]


def telling_cell(column: RawColumn) -> str:
    """Return the first cell whose order is in doubt."""
    return next((cell for cell in column.sample if len(likely_orders([cell])) > 1), column.sample[0])
