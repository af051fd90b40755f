"""From a training table's raw columns to numbers, categories and dates, each with the format that it was read by.

Each column is first surveyed alone. The user's corrections and the other columns then settle what that leaves open.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.cells.dates import likely_orders
from neuro.data.cells.format import GAPS, CellError, CellFormat, DateOrder, Kind, is_gap
from neuro.data.reading.advice import NA_AS_GAP, NA_AS_LABEL
from neuro.data.reading.columns.dates import as_plain_dates, distinct_days, read_date_column, telling_cell
from neuro.data.reading.columns.decimals import DecimalEvidence, agreed_decimal, customary_decimal, decimal_evidence
from neuro.data.reading.columns.kinds import find_content
from neuro.data.reading.columns.labels import is_na_a_label, merged_labels
from neuro.data.reading.columns.numbers import as_plain_numbers, has_accountants_style, number_notes, read_number_column
from neuro.data.reading.columns.questions import Question, cell_question, decimal_question, order_question
from neuro.data.reading.columns.raw import RawColumn
from neuro.data.reading.grid import in_threads
from neuro.data.reading.options import ReadOptions, Separator
from neuro.errors import UserError

_MOST_GAP_WORDS = 100


class Column(NamedTuple):
    """A column that has been read."""

    values: pd.Series
    format: CellFormat
    notes: list[str]
    question: Question | None = None
    """Why it could not be read. Its values are then its text."""


@dataclass
class _Survey:
    """What a column's own cells show."""

    raw: RawColumn
    column: RawColumn
    """With its gaps blanked, and as floats or timestamps if it is plain."""
    format: CellFormat
    decimals: DecimalEvidence = field(default_factory=DecimalEvidence)
    orders: list[DateOrder] = field(default_factory=list)
    has_na: bool = False
    notes: list[str] = field(default_factory=list)


def read_columns(
    columns: Sequence[RawColumn],
    kinds: Mapping[str, Kind],
    gap_codes: Mapping[str, tuple[str, ...]],
    read_options: ReadOptions,
    separator: Separator | None,
) -> tuple[list[Column], ReadOptions]:
    """Return the columns, and `read_options` with the decimal mark and the date order that the table has as a whole."""
    n_rows = len(columns[0].cells)
    surveys = in_threads(lambda raw: _survey(raw, kinds.get(raw.name), gap_codes.get(raw.name, ())), columns, n_rows)
    orders = {survey.orders[0] for survey in surveys if len(survey.orders) == 1}
    found = replace(
        read_options,
        separator=separator,
        decimal=read_options.decimal or agreed_decimal(survey.decimals for survey in surveys),
        dates=read_options.dates or (orders.pop() if len(orders) == 1 else None),
    )
    na_means_gap = any(survey.has_na for survey in surveys if survey.format.kind != "category")

    def read(survey: _Survey) -> Column:
        try:
            if survey.format.kind == "category":
                return _labels(survey, na_means_gap)
            if survey.format.kind == "number":
                return _numbers(survey, read_options, found)
            return _dates(survey, read_options, found)
        except CellError as error:
            return _unread(survey, cell_question(survey.column, error, read_options, is_training=True))

    return in_threads(read, surveys, n_rows), found


def _survey(raw: RawColumn, chosen: Kind | None, gap_codes: tuple[str, ...]) -> _Survey:
    if not raw.is_text:
        kind: Kind = "date" if pa.types.is_timestamp(raw.cells.type) else "number"
        if chosen not in (None, "category", kind):
            raise UserError(f"Column {raw.name!r} holds no {chosen}s.")
        return _Survey(raw, raw, CellFormat(chosen or kind, gap_codes=gap_codes))
    if chosen in (None, "number") and (plain := as_plain_numbers(raw)):
        numbers, decimal = plain
        shown = frozenset([decimal] if decimal else [])
        return _Survey(raw, numbers, CellFormat(gap_codes=gap_codes), DecimalEvidence(shown))
    column = raw.without((*GAPS, *gap_codes))
    content = find_content(column, chosen)
    survey = _Survey(raw, column, CellFormat(content.kind, unit=content.unit, gap_codes=gap_codes))
    survey.has_na = column is not raw and pc.index(raw.cells, "NA").as_py() >= 0
    if content.note:
        survey.notes.append(content.note)
    if content.kind == "number":
        survey.decimals = decimal_evidence(column)
    elif content.kind == "date":
        survey.column = as_plain_dates(column)
        if survey.column.is_text:
            survey.orders = likely_orders(distinct_days(column))
    return survey


def _numbers(survey: _Survey, read_options: ReadOptions, found: ReadOptions) -> Column:
    column = survey.column
    cell = survey.decimals.ambiguous_cell
    notes = survey.notes
    decimal = read_options.decimal or survey.decimals.decimal(found.decimal)
    if cell and not decimal and not survey.decimals.shown:
        decimal = customary_decimal(cell, found.separator)
    if cell and not decimal:
        return _unread(survey, decimal_question(column, cell, read_options))
    if cell and not read_options.decimal and not survey.decimals.shown and (decimal == "comma" or "," in cell):
        is_decimal = ("," in cell) == (decimal == "comma")
        notes.append(f"{column.quote(cell)} was read as having a {'decimal' if is_decimal else 'thousands'} mark.")
    format = replace(survey.format, decimal=decimal, dash_is_zero=column.is_text and has_accountants_style(column))
    values, odd_cells = read_number_column(column, format)
    return _with_gaps_noted(column, values, format, notes + number_notes(column, odd_cells, format))


def _dates(survey: _Survey, read_options: ReadOptions, found: ReadOptions) -> Column:
    column = survey.column
    orders = survey.orders
    order = orders[0] if len(orders) == 1 and not read_options.dates else found.dates
    if len(orders) > 1 and not read_options.dates and order not in orders:
        return _unread(survey, order_question(column, telling_cell(column), orders, read_options))
    format = replace(survey.format, order=order)
    return _with_gaps_noted(column, read_date_column(column, format), format, survey.notes)


def _with_gaps_noted(column: RawColumn, values: np.ndarray, format: CellFormat, notes: list[str]) -> Column:
    """Return a column whose gap codes include words such as "absent", so that those are gaps in new rows too."""
    unread = np.flatnonzero(pd.isna(values) & ~column.cells.is_null(nan_is_null=True).to_numpy())
    cells = []
    if len(unread):
        cells = [str(cell) for cell in column.cells.take(unread).unique()[:_MOST_GAP_WORDS].to_pylist()]
    if words := [cell for cell in cells if not _is_gap_code(cell, format)]:
        if len(unread) == len(values) - column.cells.null_count and not all(map(is_gap, words)):
            raise UserError(f"Column {column.name!r} holds no {format.kind}s.")
        rows = unread[pc.is_in(column.cells.take(unread).cast(pa.string()), pa.array(words)).to_numpy()]
        notes.append(
            f"In column {column.name!r}, {words[0][:40]!r} is not a {format.kind}. "
            f"Read as gaps: {column.name_rows(rows)}."
        )
        format = replace(format, gap_codes=(*format.gap_codes, *words))
    return Column(pd.Series(values, copy=False), format, notes)


def _is_gap_code(cell: str, format: CellFormat) -> bool:
    return bool(format.numeric_gap_codes) and any(map(str.isdecimal, cell))


def _labels(survey: _Survey, na_means_gap: bool) -> Column:
    column = survey.column
    codes = survey.format.gap_codes
    notes = survey.notes
    kept = set(column.levels)
    if "" in codes:
        kept.update(GAPS)
    elif survey.has_na and "NA" not in (*codes, *kept):
        if not na_means_gap and is_na_a_label(column):
            kept.add("NA")
            notes.append(f"In column {column.name!r}, NA was read as a label. To make it a gap, {NA_AS_GAP}.")
        else:
            notes.append(f"In column {column.name!r}, NA was read as a gap. To make it a label, {NA_AS_LABEL}.")
    if column.is_text and kept.intersection(GAPS):
        column = survey.raw.without((*(set(GAPS) - kept), "", *codes))
    labels, merging = merged_labels(column, codes)
    return Column(labels, survey.format, notes + merging)


def _unread(survey: _Survey, question: Question) -> Column:
    return Column(survey.column.cells.cast(pa.string()).to_pandas().astype("str"), CellFormat("category"), [], question)
