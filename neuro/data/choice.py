"""Which data a run uses, as plain values."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from neuro.data.builtin import BUILT_INS, NOISE_RANGE, SIZE_RANGE, BuiltIn
from neuro.data.problem import TEST_SHARE, Problem, Task, make_problem
from neuro.data.reader import read_table
from neuro.errors import UserError, check_range


@dataclass(frozen=True)
class DataChoice:
    source: str
    """The name of a built-in set, or the path of a file."""
    targets: tuple[str, ...] = ()
    task: Task | None = None
    size: int | None = None
    noise: float | None = None

    @property
    def built_in(self) -> BuiltIn | None:
        return BUILT_INS.get(self.source)

    @property
    def label(self) -> str:
        return self.built_in.label if self.built_in else Path(self.source).name

    def table(self, seed: int) -> pd.DataFrame:
        built_in = self.built_in
        if (self.size, self.noise) != (None, None) and not (built_in and built_in.size):
            raise UserError(f"Size and noise apply to generated data sets, and {self.label} is not one.")
        if built_in:
            size = check_range("size", self.size, SIZE_RANGE) or built_in.size or 0
            noise = check_range("noise", self.noise, NOISE_RANGE)
            return built_in.make(size, built_in.noise if noise is None else noise, np.random.default_rng(seed))
        if not Path(self.source).is_file():
            raise UserError(f"{self.source!r} is neither a file nor a built-in data set ({', '.join(BUILT_INS)}).")
        return read_table(Path(self.source))

    def problem(self, seed: int) -> Problem:
        built_in = self.built_in
        as_it_is = bool(built_in and built_in.is_truth_table)
        return make_problem(
            self.table(seed),
            self.targets or (built_in.targets if built_in else ()),
            seed=seed,
            task=self.task,
            test_share=0 if as_it_is else TEST_SHARE,
            scale_inputs=not as_it_is,
        )
