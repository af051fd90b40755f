"""A whole column of dates. Arrow reads the ISO spelling, and `cells.dates` every other."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.cells.dates import likely_orders, read_dates
from neuro.data.cells.format import CellError, CellFormat
from neuro.data.reading.columns.raw import RawColumn, distinct_cells

_TIME = r"\d\d?:\d\d(?::\d\d)?(?: [AP]M)?"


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
    # Days and times each recur far more often than whole cells, so they are read apart.
    times = pc.struct_field(pc.extract_regex(column.cells, f" (?P<time>{_TIME})$"), "time")
    times = pc.binary_join_element_wise("1970-01-01", times.fill_null(""), " ")
    try:
        seconds = _seconds(_days(column), format) + _seconds(times, format)
    except CellError:
        seconds = _seconds(column.cells, format)  # The message must quote the whole cell.
    return np.datetime64(0, "us") + (seconds * 1e6).round().astype("timedelta64[us]")


def _days(column: RawColumn) -> pa.ChunkedArray:
    return pc.replace_substring_regex(column.cells, f",? (?:at )?{_TIME}$", "")


def _seconds(cells: pa.ChunkedArray, format: CellFormat) -> np.ndarray:
    distinct, positions = distinct_cells(cells)
    return np.array([*read_dates(distinct, format), np.nan])[positions]


def distinct_days(column: RawColumn) -> list[str]:
    """Return a column's different dates, without their times of day where those are plain."""
    return distinct_cells(_days(column))[0]


def telling_cell(column: RawColumn) -> str:
    """Return the first cell whose order is in doubt."""
    return next((cell for cell in column.sample if len(likely_orders([cell])) > 1), column.sample[0])
