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

EMPTY = "empty"
CONSTANT = "constant"
ROW_NUMBERS = "row numbers"
IDS = "ids"
FREE_TEXT = "names or free text"
REASONS = (EMPTY, CONSTANT, ROW_NUMBERS, IDS, FREE_TEXT)


def reason_to_leave_out(values: pd.Series, name: str, *, is_first: bool, has_header: bool) -> str:
    """Return why a column is left out, or "" if it is not. `name` is empty where the file gives none."""
    if is_first and has_header and not name and (reason := _reason_as_row_names(values)):
        return reason
    may_be_ids = is_first or not name or _ID_NAME.search(name) or _ROW_NAME.fullmatch(name)
    if values.dtype.kind == "f" and not may_be_ids and np.ptp(values.to_numpy()[:_LEAST_ROWS]) > 0:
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
        return _reason_among_labels(filled, name)
    return _reason_among_numbers(filled.to_numpy(), name, is_first) if may_be_ids else ""


def _reason_as_row_names(values: pd.Series) -> str:
    """Return why a first column under a blank name is left out, as the row names of R and pandas are."""
    if len(values) < 2 or not values.is_unique or values.hasnans:
        return ""
    if isinstance(values.dtype, pd.StringDtype):
        return FREE_TEXT
    are_counts = values.dtype.kind == "f" and values.min() >= 0 and not (values % 1).any()
    return ROW_NUMBERS if are_counts else ""


def _reason_among_labels(labels: pd.Series, name: str) -> str:
    n_distinct = labels.nunique()
    if n_distinct < len(labels) and n_distinct <= max(len(labels) / 2, _MANY_LABELS):
        return ""
    return IDS if _ID_NAME.search(name) else FREE_TEXT


def _reason_among_numbers(values: np.ndarray, name: str, is_first: bool) -> str:
    if (values % 1).any():
        return ""
    n_distinct = len(np.unique(values))
    counts_rows = values[0] in (0, 1) and (np.diff(values) == 1).all()
    if counts_rows and (not _AXIS_NAME.fullmatch(name) or name == "#"):
        return ROW_NUMBERS
    if _ID_NAME.search(name):
        return IDS if n_distinct > min(len(values) / 2, _MANY_LABELS) else ""
    if _ROW_NAME.fullmatch(name) and n_distinct == len(values):
        return ROW_NUMBERS
    are_long_codes = n_distinct > 0.9 * len(values) and values.min() >= _LONG_NUMBER
    return IDS if is_first and not name and are_long_codes else ""
