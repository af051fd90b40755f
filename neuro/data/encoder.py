"""The one encoder: scaling, categories and gaps. It is fitted on the training rows and kept as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import numpy as np
import pandas as pd

from neuro.data.cells.format import CellFormat, Kind
from neuro.data.names import as_labels, level_positions
from neuro.data.table import kind_of
from neuro.errors import UserError

MAX_LEVELS = 100
"""The most levels of one category that get an input of their own."""
MAX_LEVEL_CELLS = 50_000_000
"""Over all categories and training rows, so that on a very long table each keeps fewer levels."""

_RARE_SHARE = 0.002

Bounds = tuple[float, float]


@dataclass(frozen=True)
class Scale:
    """A numeric column and its range in the training rows."""

    name: str
    low: float
    high: float

    @property
    def span(self) -> float:
        """The width of the range, or 1 if it has none."""
        return self.high - self.low or 1.0

    def to_unit(self, values: np.ndarray) -> np.ndarray:
        """Return values scaled so that the range runs from 0 to 1."""
        return (values - self.low) / self.span

    def from_unit(self, unit: np.ndarray) -> np.ndarray:
        """Return values from the scale of 0 to 1 in the column's units."""
        return self.low + unit.astype(np.float64) * self.span


@dataclass(frozen=True)
class NumberInput(Scale):
    """One input, from -1 to 1 over the training rows."""

    fill: float
    is_date: bool = False
    """A date's number is its seconds since 1970, in UTC."""
    bounds: Bounds | None = None
    """Values are clipped to these, in the column's own units, before they are scaled. Only far values call for them."""

    @property
    def kind(self) -> Kind:
        """What the column holds."""
        return "date" if self.is_date else "number"

    @property
    def labels(self) -> list[str]:
        """The name of its one input."""
        return [self.name]

    def encode(self, column: pd.Series) -> list[np.ndarray]:
        """Return the scaled values, with gaps filled, as the only array of a list."""
        values = as_numbers(column)
        if self.bounds:
            values = values.clip(*self.bounds)
        values = values - self.low
        np.copyto(values, self.fill - self.low, where=np.isnan(values))
        with np.errstate(over="ignore"):
            values /= self.span / 2
        values -= 1
        return [values]

    def decode(self, encoded: np.ndarray) -> np.ndarray:
        """Return an input's values in the column's units."""
        return self.from_unit((encoded + 1) / 2)


@dataclass(frozen=True)
class CategoryInput:
    """An input of 0 or 1 for each level. None is the level of a gap."""

    name: str
    levels: tuple[str | None, ...]
    has_other: bool = False
    """Whether a last input stands for all rare and unseen levels. Without it, they switch no input on."""
    unmarked: tuple[str | None, ...] = ()
    """Of two levels, the commoner needs no input."""

    @property
    def kind(self) -> Kind:
        """What the column holds."""
        return "category"

    @property
    def codes(self) -> list[int]:
        """For each input, the position of the level that switches it on, or -1 for any other."""
        codes = list(range(len(self.levels)))
        return [*codes, -1] if self.has_other else codes

    @property
    def labels(self) -> list[str]:
        """The names of its inputs."""
        labels = [f"{self.name} missing" if level is None else f"{self.name} = {level}" for level in self.levels]
        return [*labels, f"{self.name}: any other"] if self.has_other else labels

    def encode(self, column: pd.Series) -> list[np.ndarray]:
        """Return an array for each input, which is true in the rows that switch it on."""
        positions = level_positions(column, (*self.levels, *self.unmarked))
        return [positions == code for code in self.codes]


Input = NumberInput | CategoryInput


@dataclass(frozen=True)
class NumberTargets:
    """An output for each column, from 0 to 1 over the training rows."""

    columns: tuple[Scale, ...]

    @property
    def labels(self) -> list[str]:
        """The names of the outputs."""
        return [column.name for column in self.columns]

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the scaled targets, by row and output."""
        return np.column_stack([column.to_unit(frame[column.name].to_numpy(np.float64)) for column in self.columns])

    def decode(self, predicted: np.ndarray) -> np.ndarray:
        """Return scaled predictions in the targets' units."""
        return np.column_stack([column.from_unit(unit) for column, unit in zip(self.columns, predicted.T, strict=True)])


@dataclass(frozen=True)
class ClassTarget:
    """One output for two classes, and otherwise one for each."""

    name: str
    classes: tuple[str, ...]
    class_names: tuple[str, ...] = ()
    """What each class is called, if the classes are the numbers of an agent's actions."""

    @property
    def labels(self) -> list[str]:
        """The names of the outputs."""
        if self.class_names:
            return list(self.class_names[1:] if len(self.classes) == 2 else self.class_names)
        return [f"{self.name} = {self.classes[1]}"] if len(self.classes) == 2 else list(self.classes)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """Return whether each row has the class of each output."""
        one_hot = level_positions(frame[self.name], self.classes)[:, None] == range(len(self.classes))
        return one_hot[:, 1:] if len(self.classes) == 2 else one_hot

    def decode(self, predicted: np.ndarray) -> np.ndarray:
        """Return the classes at these positions, as one column."""
        return np.array(self.classes, object)[predicted, None]


@dataclass(frozen=True)
class Actions:
    """What an agent makes of its outputs: a list of them, the whole number that names a class, or a clipped array."""

    kind: Literal["outputs", "discrete", "box"]
    bounds: tuple[Bounds, ...] = ()
    """For each number of a box."""
    shape: tuple[int, ...] = ()
    dtype: Literal["float32", "float64"] = "float32"


@dataclass(frozen=True)
class Encoder:
    """How a table's columns become a network's inputs and targets."""

    inputs: tuple[Input, ...]
    targets: NumberTargets | ClassTarget
    formats: tuple[CellFormat, ...] = ()
    """How each input's cells are read."""
    actions: Actions | None = None
    """An agent has these, and a table's network has none."""

    @property
    def gap_codes(self) -> dict[str, tuple[str, ...]]:
        """The values that the user said mean a gap, by column."""
        formats = zip(self.inputs, self.formats, strict=False)
        return {column.name: format.gap_codes for column, format in formats if format.gap_codes}

    @property
    def target_names(self) -> list[str]:
        """The names of the target columns."""
        return [self.targets.name] if isinstance(self.targets, ClassTarget) else self.targets.labels

    @property
    def slots(self) -> list[tuple[Input, range]]:
        """Each column with the network's slots that it fills. Slot 0 is the bias."""
        ends = list(accumulate((len(column.labels) for column in self.inputs), initial=1))
        return list(zip(self.inputs, map(range, ends, ends[1:]), strict=True))

    @property
    def input_labels(self) -> list[str]:
        """The names of the network's inputs. A category may have several."""
        return [label for column in self.inputs for label in column.labels]

    def encode_inputs(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the network's inputs for some rows. They are scaled in float64 and stored in float32."""
        encoded = np.empty((len(self.input_labels), len(frame)), np.float32)
        arrays = (array for column in self.inputs for array in column.encode(frame[column.name]))
        with np.errstate(over="ignore"):
            for index, array in enumerate(arrays):
                encoded[index] = array
        return encoded.T


def as_numbers(column: pd.Series) -> np.ndarray:
    """Return a column as floats, with dates as seconds since 1970 and gaps as NaN."""
    if kind_of(column) == "date":
        return (column.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    return column.to_numpy(np.float64, na_value=np.nan)


def fit_encoder(
    training: pd.DataFrame,
    targets: Sequence[str],
    *,
    classify: bool,
    scale_inputs: bool = True,
    bounds: Mapping[str, Bounds] | None = None,
) -> Encoder:
    """Return the encoder of these training rows. An input with bounds is scaled by its values within them."""
    bounds = bounds or {}
    columns = {name: column for name, column in training.items() if name not in targets}
    n_categories = sum(kind_of(column) == "category" for column in columns.values())
    most_levels = int(np.clip(MAX_LEVEL_CELLS // max(n_categories * len(training), 1) - 1, 1, MAX_LEVELS))
    inputs = tuple(
        _fit_category(name, column, most_levels)
        if kind_of(column) == "category"
        else _fit_number(name, column, scale_inputs, bounds.get(name))
        for name, column in columns.items()
    )
    if not classify:
        scales = (Scale(name, *_range(name, as_numbers(training[name]))) for name in targets)
        return Encoder(inputs, NumberTargets(tuple(scales)))
    classes = training[targets[0]].drop_duplicates()
    in_order = classes.sort_values(key=lambda values: values.str.lower() if values.dtype == "str" else values)
    return Encoder(inputs, ClassTarget(targets[0], tuple(as_labels(in_order))))


def _fit_number(name: str, column: pd.Series, scale: bool, bounds: Bounds | None) -> NumberInput:
    values = as_numbers(column)
    is_date = kind_of(column) == "date"
    filled = values[~np.isnan(values)]
    if bounds:
        filled = filled[(filled >= bounds[0]) & (filled <= bounds[1])]
    if not len(filled):
        return NumberInput(name, -1, 1, 0, is_date)
    low, high = _range(name, filled) if scale else (-1, 1)
    return NumberInput(name, low, high, float(np.median(filled)), is_date, bounds)


def _fit_category(name: str, column: pd.Series, most_levels: int) -> CategoryInput:
    counts = column.value_counts(dropna=False, sort=False).sort_index(
        key=lambda labels: labels.astype("str").str.lower()
    )
    counts = counts.sort_values(ascending=False, kind="stable")
    is_common = counts >= (1 if len(counts) == 2 else max(2, _RARE_SHARE * len(column)))
    levels = tuple(None if pd.isna(level) else level for level in counts.index[is_common][: max(most_levels, 2)])
    if len(counts) == 2:
        return CategoryInput(name, levels[1:], unmarked=levels[:1])
    levels = levels[:most_levels]
    return CategoryInput(name, levels, has_other=bool(levels and counts.iloc[len(levels) :].sum() > 1))


def _range(name: str, column: np.ndarray) -> tuple[float, float]:
    low = float(column.min())
    high = float(column.max())
    if not np.isfinite(high - low):
        raise UserError(f"Column {name!r} holds numbers that are too large to scale.")
    return low, high


def class_indices(targets: np.ndarray) -> np.ndarray:
    """Return each row's class, from what `ClassTarget.encode` made."""
    return targets[:, 0].astype(np.intp) if targets.shape[1] == 1 else targets.argmax(axis=1)
