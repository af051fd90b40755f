"""Reading a file into a table. The page, the data folder and the commands all come through here."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.names import as_labels, distinct_names, find_name, matching_name
from neuro.data.reading.columns import Draft, draft_column, finish_column
from neuro.data.reading.files import read_grid
from neuro.data.reading.grid import Grid, in_threads
from neuro.data.reading.layout import find_table
from neuro.data.reading.limits import check_shape
from neuro.data.reading.options import CellFormat, Expectation, Reading
from neuro.data.reading.relevance import reason_to_leave_out
from neuro.data.reading.spelling import tidy
from neuro.data.table import Table, kind_of
from neuro.errors import UserError

Choice = TypeVar("Choice")


def read_table(
    content: bytes | Path, name: str, reading: Reading | None = None, expected: Expectation | None = None
) -> Table:
    reading = reading or Reading()
    try:
        grid = read_grid(content, reading, expected)
        grid = find_table(grid, reading, expected)
        return _typed(grid, reading, expected or Expectation({}, {}, Reading(), ()))
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    finally:
        pa.default_memory_pool().release_unused()


def _typed(grid: Grid, reading: Reading, expected: Expectation) -> Table:
    check_shape(len(grid.lines), len(grid.columns))
    given = {at: tidy(name) for at, name in enumerate(grid.names or ()) if name or _has_cells(grid, at)}
    if not given or not len(grid.lines):
        raise UserError("It has no rows of data.")
    names = distinct_names(name or f"column {place}" for place, name in enumerate(given.values(), 1))
    kinds = {find_name(name, names): kind for name, kind in reading.kinds}
    codes = _codes_by_column(reading.missing, names)
    for wanted, kind in expected.kinds.items():
        if (match := matching_name(wanted, names)) is not None:
            kinds[match], codes[match] = kind, [*codes[match], *expected.gap_codes.get(wanted, ())]
    positions, n_rows = dict(zip(names, given, strict=True)), len(grid.lines)

    def start(name: str) -> Draft:
        at = positions[name]
        return draft_column(name, grid.columns[at], kinds.get(name) or grid.kinds.get(at), codes[name])

    drafts = in_threads(start, names, n_rows)
    decimal = reading.decimal or _agreed(draft.decimal for draft in drafts)
    order = reading.dates or _agreed(draft.order for draft in drafts) or expected.found.dates

    def finish(draft: Draft) -> tuple[pd.Series, str]:
        draft.decimal, draft.order = reading.decimal or draft.decimal, reading.dates or draft.order
        values = _as_chosen(pd.Series(finish_column(draft, grid, codes[draft.name], decimal, order), copy=False), draft)
        if draft.unusable and expected.kinds and draft.name in kinds:
            raise UserError(f"In column {draft.name!r}, {draft.unusable}.")
        if draft.unusable or draft.name in kinds:
            return values, draft.unusable
        return values, reason_to_leave_out(values, given[positions[draft.name]], is_first=draft is drafts[0])

    finished = dict(zip(names, in_threads(finish, drafts, n_rows), strict=True))
    renamed = [name for name, own in zip(names, given.values(), strict=True) if own and name != own]
    notes = [f"Columns that shared a name were numbered, as in {name!r}." for name in renamed[:1]]
    return Table(
        pd.DataFrame({name: values for name, (values, _) in finished.items()}, copy=False),
        left_out={name: reason for name, (_, reason) in finished.items() if reason},
        formats={draft.name: _format(draft, finished[draft.name][0], codes[draft.name]) for draft in drafts},
        notes=(*grid.notes, *notes, *(note for draft in drafts for note in draft.notes)),
        format=grid.format,
        found=replace(grid.found, decimal=decimal, dates=order),
        sheets=grid.sheets,
        lines=grid.lines,
        set_aside=grid.set_aside,
    )


def _format(draft: Draft, values: pd.Series, codes: list[str]) -> CellFormat:
    unit = "" if draft.form == "words" else "".join(draft.unit)
    return CellFormat(kind_of(values), draft.decimal, unit, draft.order, tuple(codes))


def _has_cells(grid: Grid, position: int) -> bool:
    column = grid.columns[position]
    return column.type != "string" or bool(pc.max(pc.binary_length(column)).as_py())


def _codes_by_column(missing: tuple[str, ...], names: list[str]) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = {name: [] for name in names}
    for entry in missing:
        column, _, code = entry.rpartition("=")
        for name in [find_name(column, names)] if column else names:
            codes[name].append(code.strip())
    return codes


def _agreed(choices: Iterable[Choice | None]) -> Choice | None:
    shown = set(choices) - {None}
    return shown.pop() if len(shown) == 1 else None


def _as_chosen(values: pd.Series, draft: Draft) -> pd.Series:
    """Parquet's typed columns can be made categories, but a number is no date and a date no number."""
    if draft.chosen == "category" and not draft.is_text:
        return as_labels(values)
    is_other_type = not draft.is_text and draft.chosen not in (None, draft.form)
    if is_other_type or (draft.chosen in ("number", "date") and draft.sample and values.isna().all()):
        raise UserError(f"Column {draft.name!r} holds no {draft.chosen}s.")
    return values
