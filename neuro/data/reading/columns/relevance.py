"""Columns that are left out unless the user asks for them, because they say nothing about a new row."""

import re

import numpy as np
import pandas as pd

_ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|uuid|guid|identifier)$|^id[\W_]|code.?number$)|[a-z](?:Id|ID)$")
_ROW_NAME = re.compile(r"unnamed.*|index|idx|row.?(?:names?|number|num|no)?|(?:s|sr|serial)?\W*(?:no|nr)\W*|#", re.I)
_AXIS_NAME = re.compile(r".\d?|.*(?:time|day|week|month|year|hour|minute|second|step|age|epoch|period|input).*", re.I)
_LEAST_ROWS = 5
_MANY_LABELS = 20
_LONG_NUMBER = 10_000

EMPTY, CONSTANT, ROW_NUMBERS, IDS, FREE_TEXT = "empty", "constant", "row numbers", "ids", "names or free text"
REASONS = (EMPTY, CONSTANT, ROW_NUMBERS, IDS, FREE_TEXT)
ROW_NAMES = "column 1"
"""The name of a first column above which the header is blank, as it is above the row names of R and pandas."""


def reason_to_leave_out(values: pd.Series, name: str, *, is_first: bool) -> str:
    """Return why a column is left out, or "" if it is not. `name` is empty where the file gives none."""
    if is_first and name == ROW_NAMES:
        if len(values) > 1 and values.is_unique and not values.hasnans:
            if isinstance(values.dtype, pd.StringDtype):
                return FREE_TEXT
            if values.dtype.kind == "f" and values.min() >= 0 and not (values % 1).any():
                return ROW_NUMBERS
        name = ""
    is_named_so = not name or _ID_NAME.search(name) or _ROW_NAME.fullmatch(name)
    if values.dtype.kind == "f" and not (is_first or is_named_so) and np.ptp(values.to_numpy()[:_LEAST_ROWS]) > 0:
        return ""
    filled = values.dropna() if values.hasnans else values
    if filled.empty:
        return EMPTY
    is_text = isinstance(values.dtype, pd.StringDtype)
    # In a column of ticks and blanks, the blanks are a level.
    if len(values) > 1 and filled.min() == filled.max() and not (is_text and values.hasnans):
        return CONSTANT
    if len(filled) < _LEAST_ROWS or values.dtype.kind == "M":
        return ""
    if is_text:
        n_labels = filled.nunique()
        is_mostly_distinct = n_labels == len(filled) or n_labels > max(len(filled) / 2, _MANY_LABELS)
        return "" if not is_mostly_distinct else IDS if _ID_NAME.search(name) else FREE_TEXT
    return _reason_among_numbers(filled.to_numpy(), name, is_first) if is_first or is_named_so else ""


def _reason_among_numbers(values: np.ndarray, name: str, is_first: bool) -> str:
    if (values % 1).any():
        return ""
    steps, distinct = np.diff(values), len(np.unique(values)) / len(values)
    counts_rows = values[0] in (0, 1) and (steps == 1).all()
    if counts_rows and (not _AXIS_NAME.fullmatch(name) or name == "#"):
        return ROW_NUMBERS
    if _ID_NAME.search(name):
        return IDS if distinct > 0.5 or distinct * len(values) > _MANY_LABELS else ""
    if _ROW_NAME.fullmatch(name) and distinct == 1:
        return ROW_NUMBERS
    return IDS if not name and is_first and distinct > 0.9 and values.min() >= _LONG_NUMBER else ""
