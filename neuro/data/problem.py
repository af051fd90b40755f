"""From a table to a problem: split, then encoded by what the training rows show."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from neuro.data.copies import find_copies
from neuro.data.encoder import Bounds, ClassTarget, Encoder, as_numbers, fit_encoder
from neuro.data.names import as_labels
from neuro.data.outliers import far_test_notes, screen_training_rows
from neuro.data.roles import Roles, TaskKind, assign_roles, classifies
from neuro.data.split import Fold, Split, SplitOrder, Splitter
from neuro.data.table import Table
from neuro.errors import UserError

TEST_SHARE = 0.2
TEST_SHARE_RANGE = (0.0, 0.9)
_NO_INPUTS = "No column is left to predict from. The table needs one that varies, besides its targets."


class Examples(NamedTuple):
    """Encoded rows, as a network sees them."""

    inputs: np.ndarray
    targets: np.ndarray


@dataclass(frozen=True, eq=False)
class Problem:
    """What a run learns from and is tested on, with the table that it came from."""

    encoder: Encoder
    training: Examples
    test: Examples | None
    table: Table
    split: Split
    notes: tuple[str, ...] = ()
    is_cleaned: bool = False
    """Whether copies or far values were found while it was made, so that `as_is` would give another problem."""

    @property
    def classifies(self) -> bool:
        """Whether the target is a class."""
        return isinstance(self.encoder.targets, ClassTarget)


def make_problem(
    table: Table,
    roles: Roles | None = None,
    *,
    seed: int,
    task: TaskKind | None = None,
    order: SplitOrder = "shuffled",
    test_share: float = TEST_SHARE,
    scale_inputs: bool = True,
    as_is: bool = False,
    fold: Fold | None = None,
) -> Problem:
    """Return a table split and encoded. With `as_is`, every copy of a row counts and far values set the scale."""
    roles = roles or assign_roles(table)
    notes = [*table.notes, *roles.notes]
    rows = labelled_rows(table, roles)
    if n_unlabelled := len(table.frame) - len(rows):
        notes.append(f"Rows set aside because they have no target: {n_unlabelled:,}.")
    classify = classifies(table.frame[list(roles.targets)].take(rows), task)

    n_copies = 0
    if not as_is:
        is_copy = find_copies(table.frame[[*roles.inputs, *roles.targets]].take(rows), roles.targets)
        rows = rows[~is_copy]
        if n_copies := int(is_copy.sum()):
            notes.append(f"Rows set aside as copies of an earlier row, so that each counts once: {n_copies:,}.")

    classes = pd.factorize(table.frame[roles.targets[0]].take(rows))[0] if classify else None
    splitter = Splitter(order, test_share, seed, fold)
    if roles.group is not None and (test_share or fold):
        groups = table.frame[roles.group].take(rows)
        training, test = _split_by_group(groups, classes, splitter)
        notes.append(_group_note(groups))
    elif fold and len(rows) < 2 * fold.n_folds:
        raise UserError(
            f"{len(rows):,} {'distinct rows' if n_copies else 'rows'} are too few for {fold.n_folds} folds."
        )
    else:
        training, test = splitter.split(len(rows), classes)

    split = Split(rows[training], rows[test])
    problem = fit_problem(table, roles, split, classify=classify, scale_inputs=scale_inputs, as_is=as_is)
    return replace(problem, notes=(*notes, *problem.notes), is_cleaned=problem.is_cleaned or n_copies > 0)


def fit_problem(
    table: Table, roles: Roles, split: Split, *, classify: bool, scale_inputs: bool = True, as_is: bool = False
) -> Problem:
    """Return the problem on a table that is already split. Only the training rows decide how it is encoded."""
    training = table.frame[[*roles.inputs, *roles.targets]].take(split.training)
    bounds: Mapping[str, Bounds] = {}
    far_notes: list[str] = []
    if not as_is:
        is_kept, bounds, far_notes = screen_training_rows(training, roles.targets, classify=classify)
        if not is_kept.all():
            training = training[is_kept]
            split = Split(split.training[is_kept], split.test)

    # A column that varies only in the test rows is left out, or those rows would have changed the search.
    constant = [name for name in roles.inputs if _is_constant(training[name])][: len(roles.inputs) - 1]
    encoder = fit_encoder(
        training.drop(columns=constant), roles.targets, classify=classify, scale_inputs=scale_inputs, bounds=bounds
    )
    encoder = replace(encoder, formats=tuple(table.format_of(column.name) for column in encoder.inputs))
    if not encoder.input_labels:
        raise UserError(_NO_INPUTS)

    test = table.frame.take(split.test)
    if isinstance(target := encoder.targets, ClassTarget):
        tested = as_labels(test[target.name].drop_duplicates())
        if unseen := sorted(set(tested) - set(target.classes)):
            raise UserError(f"Class {unseen[0]!r} has test rows but no training rows. Use a shuffled split.")
    notes = [*far_notes, *(f"Left out as constant in the training rows: {name!r}." for name in constant[:3])]
    if not as_is:
        notes += far_test_notes(encoder, test)
    test_examples = _encode(encoder, test) if len(test) else None
    return Problem(encoder, _encode(encoder, training), test_examples, table, split, tuple(notes), bool(far_notes))


def restore_problem(table: Table, encoder: Encoder, split: Split, notes: tuple[str, ...]) -> Problem:
    """Return a stored run's problem, from the encoder and the split that it kept."""
    training = _encode(encoder, table.frame.take(split.training))
    test = _encode(encoder, table.frame.take(split.test)) if len(split.test) else None
    return Problem(encoder, training, test, table, split, notes)


def labelled_rows(table: Table, roles: Roles) -> np.ndarray:
    """Return the positions of the rows that have every target."""
    if not roles.targets or not roles.inputs:
        raise UserError(" ".join([_NO_INPUTS, *roles.notes]))
    labelled = np.flatnonzero(table.frame[list(roles.targets)].notna().all(axis=1))
    if len(labelled) < 2:
        raise UserError(f"At least 2 rows need a value for {' and '.join(map(repr, roles.targets))}.")
    return labelled


def _split_by_group(column: pd.Series, classes: np.ndarray | None, splitter: Splitter) -> Split:
    """Return a split that keeps groups whole. The rows with a gap may all be one subject's, so they are one group."""
    groups, values = pd.factorize(column, use_na_sentinel=False)
    if len(values) < splitter.least_groups:
        raise UserError(
            f"This split needs at least {splitter.least_groups} groups, but {column.name!r} has {len(values)}."
        )
    split = splitter.split_groups(groups, classes)
    if not len(split.test):
        raise UserError(
            f"Column {column.name!r} has too few groups to test on some and still train on every class. "
            "Group by another column, or by none."
        )
    return split


def _group_note(column: pd.Series) -> str:
    note = f"Rows with the same {column.name!r} stay together, in {column.nunique(dropna=False):,} groups."
    if n_gaps := column.isna().sum():
        note += f" Those without a value are one group: {n_gaps:,}."
    return note


def _is_constant(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.StringDtype):
        return bool(column.isna().all() or (not column.hasnans and column.min() == column.max()))
    values = as_numbers(column)
    return not np.fmin.reduce(values) < np.fmax.reduce(values)


def _encode(encoder: Encoder, frame: pd.DataFrame) -> Examples:
    return Examples(encoder.encode_inputs(frame), encoder.targets.encode(frame))
