"""Making a caller's DataFrame into a table: columns of floats, text and dates."""

import numpy as np
import pandas as pd

from neuro.data.encoder import CategoryInput, Encoder
from neuro.data.names import as_labels
from neuro.errors import UserError

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty", "complex")
_TIMES = ("datetime64", "datetime", "date")


def as_table(frame: pd.DataFrame) -> pd.DataFrame:
    return _rebuilt(frame, {name for name, column in frame.items() if _is_text(column)})


def conform(frame: pd.DataFrame, encoder: Encoder) -> pd.DataFrame:
    """New rows, with each column of the kind that it was in training, whatever these few rows make it look like."""
    return _rebuilt(frame, {column.name for column in encoder.inputs if isinstance(column, CategoryInput)})


def _is_text(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) not in (*_NUMBERS, *_TIMES, "timedelta64", "timedelta")


def _rebuilt(frame: pd.DataFrame, text_columns: set[str]) -> pd.DataFrame:
    columns = frame.reset_index(drop=True).items()
    return pd.DataFrame({name: _text(column) if name in text_columns else _numbers(column) for name, column in columns})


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
        numbers = pd.Series(column.to_numpy(np.float64, na_value=np.nan))
    except (TypeError, ValueError) as error:
        raise UserError(f"Column {column.name!r} held numbers in training: {error}.") from None
    if np.isinf(numbers).any():
        raise UserError(f"Column {column.name!r} contains infinity.")
    return numbers
