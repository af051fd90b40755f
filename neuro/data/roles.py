"""Which of a table's columns are targets and inputs, and whether the task is to classify."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from neuro.data.names import find_name, listed_briefly
from neuro.data.reading.columns.relevance import EMPTY, REASONS, ROW_NUMBERS
from neuro.data.table import Table, kind_of
from neuro.errors import UserError

TaskKind = Literal["regression", "classification"]
MAX_CLASSES = 100
BY_CHOICE = "your choice"
AS_GROUP = "it groups the rows"
_NAMED_COLUMNS = 6


@dataclass(frozen=True)
class Roles:
    """What each column of a table is used for."""

    targets: tuple[str, ...]
    inputs: tuple[str, ...]
    left_out: Mapping[str, str]
    """Each other column's reason."""
    group: str | None = None
    """The column whose rows with the same value stay on one side of every split."""

    @property
    def notes(self) -> list[str]:
        """A sentence for each reason to leave columns out that was not the user's own."""
        names: dict[str, list[str]] = defaultdict(list)
        for name, reason in self.left_out.items():
            names[reason].append(repr(name))
        names.pop(BY_CHOICE, None)
        names.pop(AS_GROUP, None)
        notes = []
        for reason, found in names.items():
            link = "as" if reason in REASONS else "because"
            notes.append(f"Left out {link} {reason}: {listed_briefly(found, _NAMED_COLUMNS)}.")
        return notes


def assign_roles(
    table: Table,
    targets: tuple[str, ...] = (),
    inputs: tuple[str, ...] = (),
    ignored: tuple[str, ...] = (),
    group: str | None = None,
) -> Roles:
    """Return the columns' roles. By default the last usable one is the target, and the other usable ones are inputs."""
    names = table.names
    targets, inputs, ignored = (
        tuple(dict.fromkeys(find_name(name, names) for name in given)) for given in (targets, inputs, ignored)
    )
    group = None if group is None else find_name(group, names)
    for name in filter(None, (*targets, *inputs, group)):
        _check_usable(name, table.left_out.get(name))
    if both := [name for name in targets if name in inputs or name in ignored]:
        raise UserError(f"Column {both[0]!r} is a target, so it cannot also be an input or be ignored.")
    left_out = dict(table.left_out) | dict.fromkeys(ignored, BY_CHOICE)
    if group is not None:
        if group in (*targets, *inputs):
            raise UserError(f"Column {group!r} groups the rows, so it cannot also be a target or an input.")
        left_out[group] = AS_GROUP
    free = [name for name in names if name not in left_out and name not in inputs]
    targets = targets or tuple(name for name in free if kind_of(table.frame[name]) != "date")[-1:]
    # A count of the rows is all that a plain series has to go by.
    row_counts = [name for name in names if left_out.get(name) == ROW_NUMBERS and name not in targets]
    used = set(inputs or [name for name in free if name not in targets] or row_counts[:1])
    others = {name: left_out.get(name, BY_CHOICE) for name in names if name not in used and name not in targets}
    return Roles(targets, tuple(name for name in names if name in used), others, group)


def _check_usable(name: str, reason_left_out: str | None) -> None:
    """Refuse a column that is empty or could not be read. Any other that was left out may be asked for."""
    if reason_left_out == EMPTY:
        raise UserError(f"Column {name!r} cannot be used, because it is empty.")
    if reason_left_out and reason_left_out not in REASONS:
        raise UserError(f"Column {name!r} cannot be used, because {reason_left_out}.")


def check_targets_vary(table: Table, roles: Roles) -> None:
    """Refuse a target with one value, on which any network would get a perfect score."""
    for name in roles.targets:
        if table.frame[name].nunique() == 1:
            raise UserError(f"The target {name!r} has only one value, so there is nothing to learn. Choose another.")


def classifies(targets: pd.DataFrame, task: TaskKind | None) -> bool:
    """Return whether the task is to classify, and refuse targets that do not suit it."""
    kinds = {name: kind_of(column) for name, column in targets.items()}
    if dates := [name for name, kind in kinds.items() if kind == "date"]:
        raise UserError(f"Column {dates[0]!r} holds dates, which cannot be a target. Choose another.")
    text = [name for name, kind in kinds.items() if kind == "category"]
    first = targets.columns[0]
    n_values = targets[first].nunique()
    looks_like_classes = bool(text) or (len(kinds) == 1 and n_values == 2)
    classify = looks_like_classes if task is None else task == "classification"
    if not classify and text:
        raise UserError(f"Regression needs numbers, but the target {text[0]!r} holds text.")
    if classify and len(kinds) > 1:
        raise UserError(f"Classes are predicted one column at a time. Choose {(text or [first])[0]!r} alone.")
    if classify and not 2 <= n_values <= MAX_CLASSES:
        raise UserError(f"Classification takes 2 to {MAX_CLASSES} classes, but {first!r} has {n_values:,}.")
    return classify
