"""Reading a file into a table. The page, the data folder and the commands all come through here."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from neuro.data.cells.format import CellFormat
from neuro.data.names import distinct_names, find_columns, find_name, matching_name
from neuro.data.reading.columns.new import read_new_columns
from neuro.data.reading.columns.questions import Question
from neuro.data.reading.columns.raw import RawColumn
from neuro.data.reading.columns.relevance import reason_to_leave_out
from neuro.data.reading.columns.training import Column, read_columns
from neuro.data.reading.formats.files import read_grid
from neuro.data.reading.grid import Grid, has_cells, in_threads
from neuro.data.reading.layout.column_names import numbered_name
from neuro.data.reading.layout.table import find_table
from neuro.data.reading.limits import check_shape
from neuro.data.reading.options import Expectation, ReadOptions
from neuro.data.reading.spelling import tidy
from neuro.data.table import Table
from neuro.errors import UserError


class NewRows(NamedTuple):
    """Rows to predict."""

    inputs: pd.DataFrame
    """Named and typed as in training."""
    given: pd.DataFrame
    """Every column as it came. A file's rows are indexed by their lines."""
    notes: tuple[str, ...] = ()


def read_table(content: bytes | Path, name: str, read_options: ReadOptions | None = None) -> Table:
    """Return a file's table. A column that cannot be read with certainty is left out, with a question about it."""
    read_options = read_options or ReadOptions()
    with _reading(name):
        grid = find_table(read_grid(content, read_options, None), read_options, None)
        return _typed_table(grid, read_options)


def read_new_rows(
    content: bytes | Path, name: str, read_options: ReadOptions, formats: Mapping[str, CellFormat], found: ReadOptions
) -> NewRows:
    """Return a file's rows, read as a training table was. `formats` and `found` say how that was."""
    with _reading(name):
        expected = Expectation(found, tuple(formats))
        grid = find_table(read_grid(content, read_options, expected), read_options, expected)
        columns = {column.name: column for column in _raw_columns(grid).values()}
        matches = find_columns(formats, columns)
        codes = _gap_codes(read_options.missing, list(columns))
        inputs = read_new_columns(
            [replace(columns[match], name=wanted) for wanted, match in matches.items()],
            {
                wanted: replace(format, gap_codes=(*format.gap_codes, *codes[matches[wanted]]))
                for wanted, format in formats.items()
            },
            read_options,
            grid.found.separator,
        )
        given = pa.table([column.cells for column in columns.values()], list(columns))
        as_given = given.to_pandas(types_mapper=pd.ArrowDtype).set_axis(grid.lines)
        return NewRows(pd.DataFrame(inputs, copy=False), as_given, grid.notes)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Put the file's name before any message, and give Arrow's spare memory back afterwards."""
    try:
        yield
    except UserError as error:
        error.args = (f"{name}: {error}",)
        raise
    finally:
        pa.default_memory_pool().release_unused()


def _raw_columns(grid: Grid) -> dict[int, RawColumn]:
    """Return the columns by position, with distinct names. Those with neither a name nor a cell are skipped."""
    check_shape(len(grid.lines), len(grid.columns))
    given = {
        position: tidy(name)
        for position, name in enumerate(grid.names or ())
        if name or has_cells(grid.columns[position])
    }
    if not given or not len(grid.lines):
        raise UserError("It has no rows of data.")
    names = distinct_names(name or numbered_name(at) for at, name in enumerate(given.values()))
    columns = {}
    for position, name in zip(given, names, strict=True):
        stored = None if grid.stored_numbers is None else grid.stored_numbers[grid.lines, position]
        columns[position] = RawColumn(
            name,
            grid.columns[position],
            lambda rows: grid.name_lines(grid.lines[rows]),
            stored if stored is not None and stored.any() else None,
            grid.levels.get(position, ()),
        )
    return columns


def _typed_table(grid: Grid, read_options: ReadOptions) -> Table:
    raw = _raw_columns(grid)
    names = [column.name for column in raw.values()]
    headings = {column.name: tidy((grid.names or ())[position]) for position, column in raw.items()}
    chosen = {find_name(name, names): kind for name, kind in read_options.kinds}
    kinds = {raw[position].name: kind for position, kind in grid.kinds.items() if position in raw} | chosen
    codes = _gap_codes(read_options.missing, names)
    read, found = read_columns(list(raw.values()), kinds, codes, read_options, grid.found.separator)
    columns = dict(zip(names, read, strict=True))
    questions = {name: column.question for name, column in columns.items() if column.question}
    has_header = any(headings.values())

    def reason(name: str) -> str:
        if name in questions:
            return _as_reason(questions[name], name)
        if name in chosen:
            return ""
        return reason_to_leave_out(
            columns[name].values, headings[name], is_first=name == names[0], has_header=has_header
        )

    reasons = in_threads(reason, names, len(grid.lines))
    return Table(
        pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False),
        left_out={name: why for name, why in zip(names, reasons, strict=True) if why},
        formats={name: column.format for name, column in columns.items()},
        notes=(*grid.notes, *_notes(columns, headings)),
        format=grid.format,
        found=replace(grid.found, decimal=found.decimal, dates=found.dates),
        sheets=grid.sheets,
        lines=grid.lines,
        set_aside=grid.set_aside,
        questions=questions,
    )


def _as_reason(question: Question, name: str) -> str:
    """Return a question about a column as a clause that can follow "Left out because"."""
    cause = question.cause.removeprefix(f"In column {name!r}, ")
    return f"{cause} ({question.advice[0].lower()}{question.advice[1:-1]})"


def _notes(columns: Mapping[str, Column], headings: Mapping[str, str]) -> Iterator[str]:
    if renamed := [name for name, heading in headings.items() if heading and name != heading]:
        yield f"Columns that shared a name were numbered, as in {renamed[0]!r}."
    for column in columns.values():
        yield from column.notes


def _gap_codes(missing: tuple[str, ...], names: list[str]) -> dict[str, tuple[str, ...]]:
    """Return each column's codes, from entries such as `-200` and `age=0`."""
    codes: dict[str, tuple[str, ...]] = dict.fromkeys(names, ())
    for entry in missing:
        column, code = split_gap_entry(entry, names)
        for name in [find_name(column, names)] if column else names:
            codes[name] += (code.strip(),)
    return codes


def split_gap_entry(entry: str, names: list[str]) -> tuple[str, str]:
    """Return the column, which may be empty, and the code of `COLUMN=CODE`. Either may itself have an equals sign."""
    for place, character in enumerate(entry):
        if character == "=" and matching_name(entry[:place], names):
            return entry[:place], entry[place + 1 :]
    column, _, code = entry.rpartition("=")
    return column, code
