"""The rows that pictures show: a sample of a problem, ready for the evaluator."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from neuro.data.encoder import Encoder, NumberInput
from neuro.data.problem import Examples, Problem
from neuro.data.split import Split
from neuro.data.table import Table
from neuro.network.rows import Rows, tile_rows
from neuro.views.pictures.plot import rounded_outward

DRAWN_TRAINING_ROWS, DRAWN_TEST_ROWS = 480, 160
COUNTED_ROWS = 5000
CURVE_POINTS = 256
GRID_SIDE = 96
_PADDING = 0.08
_PADDING_OF_FEW_ROWS = 0.25


class Sample(NamedTuple):
    """Some or all of a problem's training rows, or of its test rows."""

    name: str
    inputs: np.ndarray
    targets: np.ndarray
    rows: Rows
    is_whole: bool

    @property
    def is_test(self) -> bool:
        """Whether these are test rows."""
        return self.name == "test"


@dataclass(frozen=True, eq=False)
class Scene:
    """A problem's samples and grids, each made when a picture first needs it."""

    problem: Problem
    hides_rows: bool = False
    """Whether pictures may only count the rows. Axes then end at round numbers, and not at a row's value."""

    @classmethod
    def without_rows(cls, encoder: Encoder) -> "Scene":
        """Return the scene of a table of which only the encoder is known."""
        nothing = np.empty((0, 0))
        problem = Problem(encoder, Examples(nothing, nothing), None, Table(pd.DataFrame()), Split(nothing, nothing))
        return cls(problem, hides_rows=True)

    @cached_property
    def drawn(self) -> list[Sample]:
        """The samples that are drawn as dots: training rows, then test rows if there are any."""
        return [] if self.hides_rows else self._samples(DRAWN_TRAINING_ROWS, DRAWN_TEST_ROWS)

    @cached_property
    def counted(self) -> list[Sample]:
        """The larger samples that are only counted, in the same order."""
        return self._samples(COUNTED_ROWS, COUNTED_ROWS)

    @cached_property
    def axes(self) -> list[NumberInput]:
        """The inputs, if they are one or two numbers and so can be a picture's axes."""
        inputs = [column for column in self.problem.encoder.inputs if column.labels]
        numbers = [column for column in inputs if isinstance(column, NumberInput)]
        return numbers if len(numbers) == len(inputs) <= 2 else []

    @cached_property
    def extents(self) -> np.ndarray:
        """Per axis, the lowest and highest encoded input shown."""
        if self.hides_rows:
            ends = [axis.to_unit(np.array(rounded_outward(axis.low, axis.low + axis.span))) for axis in self.axes]
            return 2 * np.array(ends) - 1
        inputs = self.problem.training.inputs
        low, high = inputs.min(axis=0), inputs.max(axis=0)
        share = _PADDING if len(inputs) > 10 else _PADDING_OF_FEW_ROWS
        if len(self.axes) == 1:
            share /= 2
        padding = np.where(high > low, high - low, 1) * share
        return np.column_stack([low - padding, high + padding])

    @property
    def curve_inputs(self) -> np.ndarray:
        """Evenly spaced encoded inputs along the first axis."""
        return np.linspace(self.extents[0, 0], self.extents[0, 1], CURVE_POINTS)

    @cached_property
    def grid(self) -> Rows:
        """Evenly spaced inputs: along the one axis, or over both, a line of the picture at a time from the top."""
        if len(self.axes) == 1:
            return tile_rows(self.curve_inputs[:, None])
        centres = (np.arange(GRID_SIDE) + 0.5) / GRID_SIDE
        x, y = (low + (high - low) * centres for low, high in self.extents)
        return tile_rows(np.column_stack([axis.ravel() for axis in np.meshgrid(x, y[::-1])]))

    def _samples(self, n_training: int, n_test: int) -> list[Sample]:
        parts = (("training", self.problem.training, n_training), ("test", self.problem.test, n_test))
        return [_sample(name, examples, most) for name, examples, most in parts if examples and len(examples.inputs)]


def _sample(name: str, examples: Examples, most: int) -> Sample:
    stride = math.ceil(len(examples.inputs) / most)
    inputs, targets = examples.inputs[::stride], examples.targets[::stride]
    return Sample(name, inputs, targets, tile_rows(inputs), stride == 1)
