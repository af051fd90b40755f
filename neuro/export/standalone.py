"""The functions that a table's Python export calls. Their source is copied into it, after that of `data.cells`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from neuro.data.cells.dates import order_for, read_dates
from neuro.data.cells.format import CellError, CellFormat, check_some_value
from neuro.data.cells.labels import label_key, read_labels
from neuro.data.cells.numbers import check_percentages, read_numbers, shown_decimals
from neuro.network.activations import LIMIT


def find_columns(columns: Any, names: list[str]) -> dict[str, np.ndarray]:
    """Return these columns as arrays. Case, spaces and underscores in names do not matter."""
    alike = {label_key(str(name).replace("_", " ")): name for name in columns}
    found = {name: name if name in columns else alike.get(label_key(name.replace("_", " "))) for name in names}
    if missing := [name for name in names if found[name] is None]:
        raise KeyError(f"These columns are missing: {missing}")
    given = {name: columns[match] for name, match in found.items()}
    return {
        name: np.atleast_1d(np.asarray(cells, None if hasattr(cells, "dtype") else object))
        for name, cells in given.items()
    }


def read_column(columns: dict[str, np.ndarray], name: str, format: CellFormat) -> np.ndarray:
    """Return a column's numbers, seconds since 1970 or labels, read as they were in training."""
    try:
        if format.kind == "category":
            return _each_text(columns[name], lambda texts: read_labels(texts, format), object)
        return _numbers(columns[name], format) if format.kind == "number" else _seconds(columns[name], format)
    except CellError as error:
        raise ValueError(f"In column {name!r}, {error}.") from None


def _each_text(cells: np.ndarray, read: Callable[[list[str]], list[Any]], dtype: type) -> np.ndarray:
    """Return what `read` makes of each cell. Each different text is read once."""
    texts = ["" if cell is None else " ".join(str(cell).split()) for cell in cells]
    distinct = list(dict.fromkeys(texts))
    values = dict(zip(distinct, read(distinct), strict=True))
    return np.array([values[text] for text in texts], dtype)


def _numbers(cells: np.ndarray, format: CellFormat) -> np.ndarray:
    def read(texts: list[str]) -> list[float]:
        shown = shown_decimals(texts)
        decimal = shown.pop() if len(shown) == 1 else format.decimal or "point"
        numbers = read_numbers(texts, replace(format, decimal=decimal))
        if np.isnan(numbers).all():
            check_some_value(texts, format)
        return numbers

    is_number = np.ones(len(cells), bool)
    if cells.dtype.kind not in "biuf":
        is_number[:] = [isinstance(cell, int | float | np.number) for cell in cells]
    values = np.empty(len(cells))
    values[is_number] = cells[is_number]
    if format.unit == "%":
        check_percentages(values[is_number].tolist(), cells[is_number].tolist())
    values[~is_number] = _each_text(cells[~is_number], read, float)
    return np.where(np.isin(values, format.numeric_gap_codes) | np.isinf(values), np.nan, values)


def _seconds(cells: np.ndarray, format: CellFormat) -> np.ndarray:
    def read(texts: list[str]) -> list[float]:
        seconds = read_dates(texts, replace(format, order=order_for(texts, format.order)))
        if np.isnan(seconds).all():
            check_some_value(texts, format)
        return seconds

    if cells.dtype.kind == "M":
        return (cells.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    return _each_text(cells, read, float)


def scaled(values: np.ndarray, low: float, span: float, fill: float, bounds: Any = None) -> np.ndarray:
    """Return a number input: -1 to 1 over the training range, with `fill` for a gap."""
    values = np.where(np.isnan(values), fill, values)
    if bounds:
        values = values.clip(*bounds)
    return np.clip(2 * ((values - low) / span) - 1, -LIMIT, LIMIT).astype(np.float32)


def levels(labels: np.ndarray, known: list[Any]) -> np.ndarray:
    """Return each label's place among the known levels, or -1. None is the level of a gap."""
    places = {level: place for place, level in enumerate(known)}
    return np.array([places.get(label, -1) for label in labels])
