"""From a table to a problem: split, then encoded by what the training rows show."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from neuro.data.encoder import ClassTarget, Encoder, as_numbers, fit_encoder
from neuro.data.names import as_labels
from neuro.data.roles import Roles, Task, assign_roles, classifies
from neuro.data.split import Split, SplitOrder, split_in_order, split_rows
from neuro.data.table import Table
from neuro.errors import UserError

TEST_SHARE = 0.2
TEST_SHARE_RANGE = (0.0, 0.9)
_NO_INPUTS = "No column is left to predict from. The table needs one that varies, besides its targets."


class Examples(NamedTuple):
    inputs: np.ndarray
    targets: np.ndarray


@dataclass(frozen=True, eq=False)
class Problem:
    encoder: Encoder
    training: Examples
    test: Examples | None
    table: Table
    split: Split
    notes: tuple[str, ...] = ()

    @property
    def classifies(self) -> bool:
        return isinstance(self.encoder.targets, ClassTarget)


def make_problem(
    table: Table,
    roles: Roles | None = None,
    *,
    seed: int,
    task: Task | None = None,
    order: SplitOrder = "shuffled",
    test_share: float = TEST_SHARE,
    scale_inputs: bool = True,
) -> Problem:
    roles = roles or assign_roles(table)
    labelled, classes = labelled_rows(table, roles, task)
    if order == "ordered":
        split = split_in_order(len(labelled), test_share, seed)
    else:
        split = split_rows(len(labelled), test_share, seed, classes)
    split = Split(labelled[split.training], labelled[split.test])
    problem = fit_problem(table, roles, split, classify=classes is not None, scale_inputs=scale_inputs)
    notes = [*table.notes, *roles.notes]
    if n_unlabelled := len(table.frame) - len(labelled):
        notes.append(f"Rows set aside because they have no target: {n_unlabelled:,}.")
    return replace(problem, notes=(*notes, *problem.notes))


def labelled_rows(table: Table, roles: Roles, task: Task | None) -> tuple[np.ndarray, np.ndarray | None]:
    """The positions of the rows that have every target, and for classification each one's class."""
    if not roles.targets or not roles.inputs:
        raise UserError(" ".join([_NO_INPUTS, *roles.notes]))
    targets = table.frame[list(roles.targets)]
    labelled = np.flatnonzero(targets.notna().all(axis=1))
    if len(labelled) < 2:
        raise UserError(f"At least 2 rows need a value for {' and '.join(map(repr, roles.targets))}.")
    targets = targets.iloc[labelled]
    return labelled, pd.factorize(targets.iloc[:, 0])[0] if classifies(targets, task) else None


def fit_problem(table: Table, roles: Roles, split: Split, *, classify: bool, scale_inputs: bool = True) -> Problem:
    """A column that varies only in the test rows is left out, or those rows would have changed the search."""
    training = table.frame[[*roles.inputs, *roles.targets]].take(split.training)
    constant = [name for name in roles.inputs if _is_constant(training[name])]
    constant = constant[: len(roles.inputs) - 1]
    encoder = fit_encoder(training.drop(columns=constant), roles.targets, classify=classify, scale_inputs=scale_inputs)
    encoder = replace(encoder, formats=tuple(table.format_of(column.name) for column in encoder.inputs))
    if not encoder.input_labels:
        raise UserError(_NO_INPUTS)
    if isinstance(target := encoder.targets, ClassTarget):
        tested = as_labels(table.frame[target.name].take(split.test).drop_duplicates())
        if unseen := sorted(set(tested) - set(target.classes)):
            raise UserError(f"Class {unseen[0]!r} has test rows but no training rows. Use a shuffled split.")
    notes = tuple(f"Left out as constant in the training rows: {name!r}." for name in constant[:3])
    return Problem(encoder, _encode(encoder, training), _encode_rows(encoder, table, split.test), table, split, notes)


def restore_problem(table: Table, encoder: Encoder, split: Split, notes: tuple[str, ...]) -> Problem:
    training = _encode(encoder, table.frame.take(split.training))
    return Problem(encoder, training, _encode_rows(encoder, table, split.test), table, split, notes)


def _is_constant(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.StringDtype):
        return bool(column.isna().all() or (not column.hasnans and column.min() == column.max()))
    values = as_numbers(column)
    return not np.fmin.reduce(values) < np.fmax.reduce(values)


def _encode_rows(encoder: Encoder, table: Table, rows: np.ndarray) -> Examples | None:
    return _encode(encoder, table.frame.take(rows)) if len(rows) else None


def _encode(encoder: Encoder, frame: pd.DataFrame) -> Examples:
    return Examples(encoder.encode_inputs(frame), encoder.targets.encode(frame))
