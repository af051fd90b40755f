"""How a table was read, and what would be learnt from it, as plain data."""

import shlex
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from neuro.data.choice import DataChoice
from neuro.data.data_checks import has_numbered_classes, leaking_inputs, suspected_gap_codes, suspected_group
from neuro.data.encoder import as_numbers
from neuro.data.problem import Problem
from neuro.data.roles import Roles
from neuro.data.table import Table, kind_of
from neuro.errors import UserError
from neuro.words import counted, listed

_BARS = 16
_BINNED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Preview:
    """A table with its columns' roles, the problem that they make, and what looks wrong with it."""

    table: Table
    roles: Roles
    problem: Problem | None
    obstacle: str = ""
    """Why there is no problem, though the table could be read."""

    @cached_property
    def leaks(self) -> dict[str, float]:
        """The inputs that may give the target away, each with the share of it that it explains."""
        return leaking_inputs(self.problem) if self.problem else {}

    @cached_property
    def gap_codes(self) -> dict[str, str]:
        """By column, a value that looks like a code for missing values."""
        return suspected_gap_codes(self.table)

    @cached_property
    def likely_group(self) -> str | None:
        """A column that looks like a subject's id, while the rows are not grouped."""
        return suspected_group(self.problem) if self.problem and self.roles.group is None else None

    @cached_property
    def numbered_classes(self) -> str | None:
        """The target, if it is predicted as a number but looks like the codes of classes."""
        return self.roles.targets[0] if self.problem and has_numbered_classes(self.problem) else None

    @property
    def task(self) -> str | None:
        """ "classification" or "regression", or None if there is no problem."""
        if not self.problem:
            return None
        return "classification" if self.problem.classifies else "regression"

    @property
    def notes(self) -> list[str]:
        """What was decided or changed while the table was read and prepared."""
        return list(self.problem.notes if self.problem else (*self.table.notes, *self.roles.notes))

    @property
    def headline(self) -> str:
        """One line on the table's size and how it was read."""
        rows, columns = self.table.frame.shape
        found = self.table.found
        details = [f"sheet {found.sheet!r}" if found.sheet else self.table.format]
        if found.separator:
            details.append(f"separated by {found.separator.removesuffix('s')}s")
        if found.decimal == "comma":
            details.append("decimal commas")
        if found.encoding:
            details.append(f"encoded as {found.encoding}")
        if found.header:
            details.append(f"names on {'row' if found.sheet else 'line'} {found.header}")
        return f"{counted(rows, 'row')}, {counted(columns, 'column')} ({', '.join(details)})"

    @property
    def plan(self) -> str:
        """One sentence on what would be predicted from what, or on why nothing can be."""
        if not self.problem:
            return self.obstacle
        verb = "Classify" if self.problem.classifies else "Predict"
        split = self.problem.split
        return (
            f"{verb} {listed([repr(name) for name in self.roles.targets])} from "
            f"{counted(len(self.problem.encoder.inputs), 'column')}, with {len(split.training):,} training and "
            f"{counted(len(split.test), 'test row')}."
        )

    def column(self, name: str) -> dict[str, Any]:
        """Return one column's kind, role, number of missing values and range, as JSON."""
        values = self.table.frame[name]
        reason = self.roles.left_out.get(name)
        kind = kind_of(values)
        n_missing = int(values.isna().sum())
        role = "target" if name in self.roles.targets else "input"
        facts: dict[str, Any] = {"name": name, "kind": kind, "missing": n_missing, "role": role}
        if kind == "category":
            facts["levels"] = int(values.nunique())
        elif n_missing < len(values):
            ends = (values.min(), values.max())
            facts["min"], facts["max"] = map(_date_text if kind == "date" else float, ends)
        if unit := self.table.units.get(name):
            facts["unit"] = unit
        if reason:
            facts |= {"kind": "ignored", "role": "ignored", "reason": reason}
        return facts


def preview(data: DataChoice, seed: int = 0) -> Preview:
    """Return the preview of a table that can be read, even if nothing can be learnt from it."""
    table = data.table(seed)
    roles = data.roles(table)
    try:
        return Preview(table, roles, data.problem(seed))
    except UserError as error:
        return Preview(table, roles, None, str(error))


def _date_text(date: pd.Timestamp) -> str:
    return date.isoformat(" ", "seconds").removesuffix(" 00:00:00")


def extent_text(facts: dict[str, Any]) -> str:
    """Return a column's range or its number of levels, from the `facts` of `Preview.column`."""
    if "levels" in facts:
        return counted(facts["levels"], "level")
    ends = [facts.get("min", ""), facts.get("max", "")]
    if isinstance(ends[0], float):
        digits = next((count for count in range(6, 15) if len({f"{end:.{count - 1}g}" for end in ends}) > 1), 15)
        ends = [f"{end:.0f}" if 10**digits <= abs(end) < 1e15 else f"{end:.{digits}g}" for end in ends]
    return f"{' to '.join(dict.fromkeys(ends))} {facts.get('unit', '')}".strip()


def distribution(column: pd.Series) -> list[tuple[str, int]]:
    """Return the commonest levels, or equal bins, each with its count."""
    if kind_of(column) == "category":
        return list(column.value_counts().head(_BARS).items())
    values = as_numbers(column.dropna())
    values = values[:: 1 + len(values) // _BINNED_ROWS]
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) > 2 * _BARS:
        # Halves keep the differences of huge numbers finite.
        shares = (values / 2 - levels[0] / 2) / (levels[-1] / 2 - levels[0] / 2)
        counts = np.bincount((shares * (_BARS - 1e-6)).astype(int))
    return [("", count) for count in counts.tolist()]


def group_text(name: str) -> str:
    """Return the sentence that offers to group the rows by a column."""
    return f"{name!r} looks like the id of a subject with several rows. Testing on known subjects flatters the score."


def classes_text(name: str) -> str:
    """Return the sentence that offers to treat a target as classes."""
    return f"The target {name!r} holds a few whole numbers, which may stand for classes."


def leak_text(name: str, share: float) -> str:
    """Return the sentence about an input that explains this share of the target."""
    return f"{name!r} may give the target away: alone it explains {min(share, 1):.0%} of it."


def gap_code_texts(codes: dict[str, str]) -> dict[str, str]:
    """Return a sentence for each suspected code for missing values."""
    texts = {}
    for code in dict.fromkeys(codes.values()):
        names = [repr(name) for name, found in codes.items() if found == code]
        where = listed(names) if len(names) < 4 else counted(len(names), "column")
        texts[code] = f"{code} may be a code for missing values, in {where}."
    return texts


def doubts(shown: Preview) -> list[str]:
    """Return a sentence for each thing that looks wrong, with the option that settles it."""
    texts = [f"{leak_text(*leak)} --ignore leaves it out." for leak in shown.leaks.items()]
    texts += [f"{text} --missing={code} reads it as a gap." for code, text in gap_code_texts(shown.gap_codes).items()]
    if name := shown.likely_group:
        texts.append(f"{group_text(name)} --group {shlex.quote(name)} keeps each one's rows together.")
    if name := shown.numbered_classes:
        texts.append(f"{classes_text(name)} --task classification treats them so.")
    if shown.problem and shown.problem.is_cleaned:
        texts.append("--as-is keeps every copy of a row and every far value.")
    return texts


def description(shown: Preview) -> dict[str, Any]:
    """Return what `neuro describe --json` prints."""
    return {
        "rows": len(shown.table.frame),
        "columns": [shown.column(name) for name in shown.table.names],
        "targets": list(shown.roles.targets),
        "task": shown.task,
        "notes": [*shown.notes, *doubts(shown), *filter(None, [shown.obstacle])],
    }
