"""How a table was read, and what would be learnt from it, as plain data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from neuro.data.choice import DataChoice
from neuro.data.encoder import as_numbers
from neuro.data.problem import Problem
from neuro.data.reading.grid import listed
from neuro.data.roles import Roles
from neuro.data.suspicions import leaking_inputs, suspected_gap_codes
from neuro.data.table import Table, kind_of
from neuro.errors import UserError
from neuro.views.words import counted

_BARS = 16
_BINNED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Preview:
    table: Table
    roles: Roles
    problem: Problem | None
    obstacle: str = ""
    """Why there is no problem, though the table could be read."""

    @cached_property
    def leaks(self) -> dict[str, float]:
        return leaking_inputs(self.problem) if self.problem else {}

    @cached_property
    def gap_codes(self) -> dict[str, str]:
        return suspected_gap_codes(self.table)

    @property
    def task(self) -> str | None:
        return ("classification" if self.problem.classifies else "regression") if self.problem else None

    @property
    def notes(self) -> list[str]:
        return list(self.problem.notes if self.problem else (*self.table.notes, *self.roles.notes))

    @property
    def headline(self) -> str:
        rows, columns = self.table.frame.shape
        found = self.table.found
        details = [
            f"sheet {found.sheet!r}" if found.sheet else self.table.format,
            *[f"separated by {found.separator}{'s' * (not str(found.separator).endswith('s'))}"]
            * bool(found.separator),
            *([f"encoded as {found.encoding}"] if found.encoding else []),
            *["decimal commas"] * (found.decimal == "comma"),
            *[f"names on {'row' if found.sheet else 'line'} {found.header}"] * bool(found.header),
        ]
        return f"{counted(rows, 'row')}, {counted(columns, 'column')} ({', '.join(details)})"

    @property
    def plan(self) -> str:
        if not self.problem:
            return self.obstacle
        verb, split = "Classify" if self.problem.classifies else "Predict", self.problem.split
        return (
            f"{verb} {listed([repr(name) for name in self.roles.targets])} from "
            f"{counted(len(self.problem.encoder.inputs), 'column')}, with {len(split.training):,} training and "
            f"{counted(len(split.test), 'test row')}."
        )

    def column(self, name: str) -> dict[str, Any]:
        values, reason = self.table.frame[name], self.roles.left_out.get(name)
        kind, n_missing = kind_of(values), int(values.isna().sum())
        facts: dict[str, Any] = {"name": name, "kind": "ignored" if reason else kind, "missing": n_missing}
        facts["role"] = "ignored" if reason else "target" if name in self.roles.targets else "input"
        if kind == "category":
            facts["levels"] = int(values.nunique())
        elif n_missing < len(values):
            ends = (values.min(), values.max())
            facts["min"], facts["max"] = map(_date_text if kind == "date" else float, ends)
        return facts | {
            key: value for key, value in (("unit", self.table.units.get(name)), ("reason", reason)) if value
        }


def preview(data: DataChoice, seed: int = 0) -> Preview:
    table = data.table(seed)
    roles = data.roles(table)
    try:
        return Preview(table, roles, data.problem(seed))
    except UserError as error:
        return Preview(table, roles, None, str(error))


def _date_text(date: pd.Timestamp) -> str:
    return date.isoformat(" ", "seconds").removesuffix(" 00:00:00")


def extent_text(facts: dict[str, Any]) -> str:
    """`facts` are those of `Preview.column`."""
    if "levels" in facts:
        return counted(facts["levels"], "level")
    ends = [facts.get("min", ""), facts.get("max", "")]
    if isinstance(ends[0], float):
        digits = next((count for count in range(6, 15) if len({f"{end:.{count - 1}g}" for end in ends}) > 1), 15)
        ends = [f"{end:.0f}" if 10**digits <= abs(end) < 1e15 else f"{end:.{digits}g}" for end in ends]
    return f"{' to '.join(dict.fromkeys(ends))} {facts.get('unit', '')}".strip()


def distribution(column: pd.Series) -> list[tuple[str, int]]:
    """The commonest levels, or equal bins, each with its count."""
    if kind_of(column) == "category":
        return list(column.value_counts().head(_BARS).items())
    values = as_numbers(column.dropna())
    values = values[:: 1 + len(values) // _BINNED_ROWS]
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) > 2 * _BARS:
        counts = np.bincount(
            ((values / 2 - levels[0] / 2) / (levels[-1] / 2 - levels[0] / 2) * (_BARS - 1e-6)).astype(int)
        )
    return [("", count) for count in counts.tolist()]


def leak_text(name: str, share: float) -> str:
    return f"{name!r} may give the target away: alone it explains {min(share, 1):.0%} of it."


def gap_code_texts(codes: dict[str, str]) -> dict[str, str]:
    """A sentence for each code."""
    texts = {}
    for code in dict.fromkeys(codes.values()):
        names = [repr(name) for name, own in codes.items() if own == code]
        where = listed(names) if len(names) < 4 else counted(len(names), "column")
        texts[code] = f"{code} may be a code for missing values, in {where}."
    return texts


def doubts(shown: Preview) -> list[str]:
    """Each with the option that settles it."""
    return [
        *(f"{leak_text(*leak)} --ignore leaves it out." for leak in shown.leaks.items()),
        *(f"{text} --missing={code} reads it as a gap." for code, text in gap_code_texts(shown.gap_codes).items()),
    ]


def description(shown: Preview) -> dict[str, Any]:
    """What `neuro describe --json` prints."""
    return {
        "rows": len(shown.table.frame),
        "columns": [shown.column(name) for name in shown.table.names],
        "targets": list(shown.roles.targets),
        "task": shown.task,
        "notes": [*shown.notes, *doubts(shown), *filter(None, [shown.obstacle])],
    }
