"""The one encoder: scaling, categories and gaps. It is fitted on the training rows and kept as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from neuro.errors import UserError

MAX_LEVELS = 100
"""The most inputs that one category becomes. Rarer levels, like unseen ones, switch none of them on."""


@dataclass(frozen=True)
class Scale:
    """A numeric column and its range in the training rows."""

    name: str
    low: float
    high: float

    @property
    def span(self) -> float:
        return self.high - self.low or 1.0

    def to_unit(self, values: np.ndarray) -> np.ndarray:
        return (values - self.low) / self.span

    def from_unit(self, unit: np.ndarray) -> np.ndarray:
        return self.low + unit.astype(np.float64) * self.span


@dataclass(frozen=True)
class NumberInput(Scale):
    """One input, from -1 to 1 over the training rows."""

    fill: float

    @property
    def labels(self) -> list[str]:
        return [self.name]

    def encode(self, column: pd.Series) -> list[np.ndarray]:
        values = column.to_numpy(np.float64, na_value=np.nan)
        return [2 * self.to_unit(np.where(np.isnan(values), self.fill, values)) - 1]

    def decode(self, encoded: np.ndarray) -> np.ndarray:
        return self.from_unit((encoded + 1) / 2)


@dataclass(frozen=True)
class CategoryInput:
    """An input of 0 or 1 for each level. None is the level of a gap."""

    name: str
    levels: tuple[str | None, ...]

    @property
    def labels(self) -> list[str]:
        return [f"{self.name} missing" if level is None else f"{self.name} = {level}" for level in self.levels]

    def encode(self, column: pd.Series) -> list[np.ndarray]:
        codes = pd.Index(self.levels, dtype=object).get_indexer(column.astype(object).where(column.notna(), None))
        return [codes == code for code in range(len(self.levels))]


@dataclass(frozen=True)
class NumberTargets:
    """An output for each column, from 0 to 1 over the training rows."""

    columns: tuple[Scale, ...]

    @property
    def labels(self) -> list[str]:
        return [column.name for column in self.columns]

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        return np.column_stack([column.to_unit(frame[column.name].to_numpy(np.float64)) for column in self.columns])

    def decode(self, predicted: np.ndarray) -> np.ndarray:
        return np.column_stack([column.from_unit(unit) for column, unit in zip(self.columns, predicted.T, strict=True)])


@dataclass(frozen=True)
class ClassTarget:
    """One output for two classes, and otherwise one for each."""

    name: str
    classes: tuple[str, ...]

    @property
    def labels(self) -> list[str]:
        return [f"{self.name} = {self.classes[1]}"] if len(self.classes) == 2 else list(self.classes)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        one_hot = pd.Index(self.classes).get_indexer(as_labels(frame[self.name]))[:, None] == range(len(self.classes))
        return one_hot[:, 1:] if len(self.classes) == 2 else one_hot

    def decode(self, predicted: np.ndarray) -> np.ndarray:
        return np.array(self.classes, object)[predicted, None]


@dataclass(frozen=True)
class Encoder:
    inputs: tuple[NumberInput | CategoryInput, ...]
    targets: NumberTargets | ClassTarget

    @property
    def input_labels(self) -> list[str]:
        return [label for column in self.inputs for label in column.labels]

    def encode_inputs(self, frame: pd.DataFrame) -> np.ndarray:
        """Scaled in float64 and stored in float32, a column at a time."""
        encoded = np.empty((len(self.input_labels), len(frame)), np.float32)
        arrays = (array for column in self.inputs for array in column.encode(frame[column.name]))
        with np.errstate(over="ignore"):
            for index, array in enumerate(arrays):
                encoded[index] = array
        return encoded.T


def as_labels(column: pd.Series) -> pd.Series:
    """Text for each cell, with 2.0 written as 2."""
    if isinstance(column.dtype, pd.StringDtype):
        return column
    return column.map(lambda value: f"{value:.15g}" if isinstance(value, float | np.floating) else str(value))


def fit_encoder(
    training: pd.DataFrame, targets: Sequence[str], *, classify: bool, scale_inputs: bool = True
) -> Encoder:
    inputs = tuple(_fit_input(name, training[name], scale_inputs) for name in training.columns if name not in targets)
    if not classify:
        return Encoder(inputs, NumberTargets(tuple(Scale(name, *_range(name, training[name])) for name in targets)))
    classes = as_labels(training[targets[0]].drop_duplicates().sort_values())
    return Encoder(inputs, ClassTarget(targets[0], tuple(classes)))


def _fit_input(name: str, column: pd.Series, scale: bool) -> NumberInput | CategoryInput:
    if pd.api.types.is_numeric_dtype(column):
        if column.isna().all():
            return NumberInput(name, -1, 1, fill=0)
        low, high = _range(name, column) if scale else (-1, 1)
        return NumberInput(name, low, high, fill=float(column.median()))
    counts = column.value_counts(dropna=False, sort=False).sort_index().sort_values(ascending=False, kind="stable")
    common = counts.index[1:] if len(counts) == 2 else counts.index[counts > 1][:MAX_LEVELS]
    return CategoryInput(name, tuple(None if pd.isna(level) else level for level in common))


def _range(name: str, column: pd.Series) -> tuple[float, float]:
    low, high = float(column.min()), float(column.max())
    if not np.isfinite(high - low):
        raise UserError(f"Column {name!r} holds numbers that are too large to scale.")
    return low, high


def class_indices(targets: np.ndarray) -> np.ndarray:
    """Each row's class, from what `ClassTarget.encode` made."""
    return targets[:, 0].astype(np.intp) if targets.shape[1] == 1 else targets.argmax(axis=1)
