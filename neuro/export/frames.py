"""Predictions for a Python caller: rows in any of their usual forms, and DataFrames back."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from neuro.data.choice import DataChoice
from neuro.data.encoder import ClassTarget, Encoder
from neuro.data.reader import NewRows
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError
from neuro.runs.model import Model


def read_rows(model: Model, data: Any, read_options: ReadOptions) -> tuple[NewRows, pd.Index]:
    """Return rows that are read as in training, and the index that their predictions get."""
    if isinstance(data, str | os.PathLike):
        choice = DataChoice(os.fspath(data))
        if choice.built_in:
            rows = model.read_frame(choice.table().frame)
        else:
            rows = model.read(Path(data), choice.label, read_options)
        return rows, pd.RangeIndex(len(rows.inputs))
    if read_options != ReadOptions():
        raise UserError("Corrections to reading apply to files.")
    frame = _as_frame(data, [column.name for column in model.encoder.inputs])
    return model.read_frame(frame), frame.index


def _as_frame(data: Any, names: list[str]) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, Mapping | pd.Series):
        cells = dict(data)
        return pd.DataFrame(cells if any(map(pd.api.types.is_list_like, cells.values())) else [cells])
    if np.ndim(data) != 2 or np.shape(data)[1] != len(names):
        raise UserError(f"Give a DataFrame, a file, or rows that have a value for each of: {', '.join(names)}.")
    return pd.DataFrame(data, columns=names)


def class_labels(encoder: Encoder) -> list[Any]:
    """Return the classes in order, or nothing for numeric targets. Classes that are all plain numbers are numbers."""
    if not isinstance(encoder.targets, ClassTarget):
        return []
    labels = list(encoder.targets.classes)
    numbers = pd.to_numeric(pd.Series(labels), errors="coerce")
    if np.isfinite(numbers).all() and [f"{number:.15g}" for number in numbers] == labels:
        return numbers.tolist()
    return labels


def prediction_frame(model: Model, inputs: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    """Return a column for each target."""
    names = model.encoder.target_names
    if not len(index):
        return pd.DataFrame(index=index, columns=names, dtype=float)
    if classes := class_labels(model.encoder):
        return pd.DataFrame({names[0]: pd.Series(classes).array.take(model.scaled_predictions(inputs))}, index)
    return pd.DataFrame(model.predict(inputs), index, names)


def probability_frame(model: Model, inputs: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    """Return a column for each class."""
    if not model.probability_names:
        raise UserError("Only a network that the memetic algorithm fitted to classes gives probabilities.")
    values = model.scaled_predictions(inputs, probabilities=True) if len(index) else None
    return pd.DataFrame(values, index, class_labels(model.encoder), dtype=float)
