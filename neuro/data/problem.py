"""From a table to a problem: split, then encoded by what the training rows show."""

import difflib
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from neuro.data.encoder import ClassTarget, Encoder, fit_encoder
from neuro.data.split import split_rows
from neuro.errors import UserError

Task = Literal["regression", "classification"]
MAX_CLASSES = 100
TEST_SHARE = 0.2


class Examples(NamedTuple):
    inputs: np.ndarray
    targets: np.ndarray


@dataclass(frozen=True, eq=False)
class Problem:
    encoder: Encoder
    training: Examples
    test: Examples | None
    notes: tuple[str, ...] = ()

    @property
    def classifies(self) -> bool:
        return isinstance(self.encoder.targets, ClassTarget)


def make_problem(
    table: pd.DataFrame,
    targets: tuple[str, ...] = (),
    *,
    seed: int,
    task: Task | None = None,
    test_share: float = TEST_SHARE,
    scale_inputs: bool = True,
) -> Problem:
    """Without targets, the last column is the target."""
    targets = tuple(dict.fromkeys(targets)) or (table.columns[-1],)
    _check_names(table, targets)
    complete = table.dropna(subset=list(targets))
    if len(complete) < 2:
        raise UserError(f"Only {len(complete)} rows have a value for {' and '.join(targets)}. At least 2 are needed.")
    classify = _classifies(complete, targets, task)
    classes = pd.factorize(complete[targets[0]])[0] if classify else None
    training, test = (complete.iloc[rows] for rows in split_rows(len(complete), test_share, seed, classes))
    problem = encode_problem(training, test, targets, classify=classify, scale_inputs=scale_inputs)
    n_unlabelled = len(table) - len(complete)
    return replace(
        problem, notes=(f"Rows set aside because they have no target: {n_unlabelled:,}.",) * bool(n_unlabelled)
    )


def encode_problem(
    training: pd.DataFrame, test: pd.DataFrame, targets: tuple[str, ...], *, classify: bool, scale_inputs: bool = True
) -> Problem:
    """The training rows should be in random order, because long tables are sampled from the top."""
    encoder = fit_encoder(training, targets, classify=classify, scale_inputs=scale_inputs)
    if not encoder.input_labels:
        raise UserError("No column is left to predict from. The table needs one besides its targets.")
    return Problem(encoder, _encode(encoder, training), _encode(encoder, test) if len(test) else None)


def _encode(encoder: Encoder, frame: pd.DataFrame) -> Examples:
    return Examples(encoder.encode_inputs(frame), encoder.targets.encode(frame))


def _check_names(table: pd.DataFrame, targets: tuple[str, ...]) -> None:
    for name in targets:
        if name not in table.columns:
            nearest = difflib.get_close_matches(name, table.columns, n=1, cutoff=0)
            raise UserError(f"There is no column {name!r}. The nearest name is {nearest[0]!r}.")


def _classifies(table: pd.DataFrame, targets: tuple[str, ...], task: Task | None) -> bool:
    text = [name for name in targets if not pd.api.types.is_numeric_dtype(table[name])]
    n_values = table[targets[0]].nunique()
    classify = task == "classification" if task else bool(text) or (len(targets) == 1 and n_values == 2)
    if not classify and text:
        raise UserError(f"Regression needs numbers, but the target {text[0]!r} holds text.")
    if classify and len(targets) > 1:
        raise UserError(f"Classes are predicted one column at a time. Choose {(text or targets)[0]!r} alone.")
    if classify and not 2 <= n_values <= MAX_CLASSES:
        raise UserError(f"Classification takes 2 to {MAX_CLASSES} classes, but {targets[0]!r} has {n_values:,}.")
    return classify
