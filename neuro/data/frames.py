"""Making a caller's DataFrame into a table: columns of floats, text and dates."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from neuro.data.encoder import Input
from neuro.data.names import as_labels
from neuro.errors import UserError

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty", "complex")
_TIMES = ("datetime64", "datetime", "date")


def as_table(frame: pd.DataFrame) -> pd.DataFrame:
    return _rebuilt(frame, {name: _is_text(column) for name, column in frame.items()})


def conform(frame: pd.DataFrame, columns: Iterable[Input]) -> pd.DataFrame:
    """These columns of new rows, each of the kind that it was in training, whatever a few rows make it look like."""
    return _rebuilt(frame, {column.name: column.kind == "category" for column in columns})


def _is_text(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) not in (*_NUMBERS, *_TIMES, "timedelta64", "timedelta")


def _rebuilt(frame: pd.DataFrame, is_text: dict[str, bool]) -> pd.DataFrame:
    frame = frame.reset_index(drop=True)
    columns = {name: (_text if text else _numbers)(frame[name]) for name, text in is_text.items()}
    return pd.DataFrame(columns, frame.index, copy=False)


def _text(column: pd.Series) -> pd.Series:
    return as_labels(column).astype("str")


def _numbers(column: pd.Series) -> pd.Series:
    kind = pd.api.types.infer_dtype(column)
    if kind in _TIMES:
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    if kind.startswith("timedelta"):
        return pd.to_timedelta(column).dt.total_seconds()
    if kind == "complex":
        raise UserError(f"Complex data not supported, as in column {column.name!r}.")
    try:
        numbers = pd.Series(column.to_numpy(np.float64, na_value=np.nan), copy=False)
    except (TypeError, ValueError) as error:
        raise UserError(f"Column {column.name!r} held numbers in training: {error}.") from None
    if np.isinf(numbers).any():
        raise UserError(f"Column {column.name!r} contains infinity.")
    return numbers
