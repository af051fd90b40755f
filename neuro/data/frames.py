"""Reading a caller's DataFrame. Its text goes through the same code as a file's."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa

from neuro.data.cells.format import CellFormat, Kind
from neuro.data.names import as_labels
from neuro.data.reading.columns.new import read_new_columns
from neuro.data.reading.columns.questions import Question
from neuro.data.reading.columns.raw import RawColumn
from neuro.data.reading.columns.training import read_columns
from neuro.data.reading.grid import trimmed
from neuro.data.reading.options import ReadOptions
from neuro.data.table import Table
from neuro.errors import UserError

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")
_TIMES = ("datetime64", "datetime", "date")


def read_frame(frame: pd.DataFrame) -> Table:
    """Return a DataFrame as a table of floats, labels and dates. A categorical column stays a category."""
    raw = [_raw_column(name, column) for name, column in frame.items()]
    kinds: dict[str, Kind] = {name: "category" for name, column in frame.items() if column.dtype == "category"}
    with _advising():
        # Python writes numbers as a file with commas between its cells does.
        columns, found = read_columns(raw, kinds, {}, ReadOptions(), "comma")
        if questions := [column.question for column in columns if column.question]:
            raise questions[0]
    return Table(
        pd.DataFrame({name: column.values for name, column in zip(frame.columns, columns, strict=True)}, copy=False),
        formats={name: column.format for name, column in zip(frame.columns, columns, strict=True)},
        notes=tuple(note for column in columns for note in column.notes),
        format="DataFrame",
        found=ReadOptions(decimal=found.decimal, dates=found.dates),
    )


def read_new_frame(frame: pd.DataFrame, formats: Mapping[str, CellFormat]) -> pd.DataFrame:
    """Return these columns of new rows, each read as it was in training."""
    with _advising():
        columns = read_new_columns(
            [_raw_column(name, frame[name]) for name in formats], formats, ReadOptions(), "comma"
        )
    return pd.DataFrame(columns, pd.RangeIndex(len(frame)), copy=False)


@contextmanager
def _advising() -> Iterator[None]:
    """The options that answer a question about a file are of no use here."""
    try:
        yield
    except Question as question:
        raise UserError(
            f"{question.cause}. Mend it, or give the column its type with pd.to_numeric, pd.to_datetime or "
            'astype("category").'
        ) from None


def _raw_column(name: str, column: pd.Series) -> RawColumn:
    content = pd.api.types.infer_dtype(column)
    if content == "complex":
        raise UserError(f"Complex data not supported, as in column {name!r}.")
    if content in _TIMES:
        return _typed_column(name, pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]"))
    if content.startswith("timedelta"):
        return _typed_column(name, pd.to_timedelta(column).dt.total_seconds().to_numpy())
    if content in _NUMBERS:
        return _typed_column(name, column.to_numpy(np.float64, na_value=np.nan))
    if content == "categorical":
        levels = tuple(as_labels(column.cat.categories.to_series()))
        return RawColumn(name, _text(as_labels(column)), _name_rows, levels=levels)
    if content == "string":
        return RawColumn(name, _text(column), _name_rows)
    is_number = np.array([isinstance(cell, Real) and not isinstance(cell, bool) and cell == cell for cell in column])
    texts = column.map(lambda cell: str(cell).removesuffix(".0") if isinstance(cell, Real) else str(cell), "ignore")
    return RawColumn(name, _text(texts), _name_rows, is_number if is_number.any() else None)


def _typed_column(name: str, values: np.ndarray) -> RawColumn:
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise UserError(f"Column {name!r} contains infinity.")
    return RawColumn(name, pa.chunked_array([values]), _name_rows)


def _text(column: pd.Series) -> pa.ChunkedArray:
    try:
        cells = pa.array(column.astype("str"))
    except UnicodeError:
        raise UserError(f"Column {column.name!r} holds text that was not decoded properly.") from None
    return trimmed((cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])).cast(pa.string()))


def _name_rows(positions: np.ndarray) -> str:
    more = f" and {len(positions) - 1:,} more" if len(positions) > 1 else ""
    return f"the row at position {positions[0]:,}{more}"
