"""The columns of new rows, each read by the format of its training column, whatever a few rows make it look like."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from neuro.data.cells.dates import likely_orders, order_for
from neuro.data.cells.format import GAPS, CellError, CellFormat, Decimal, check_some_value
from neuro.data.reading.columns.dates import as_plain_dates, distinct_days, read_date_column, telling_cell
from neuro.data.reading.columns.decimals import DecimalEvidence, agreed_decimal, customary_decimal, decimal_evidence
from neuro.data.reading.columns.labels import known_labels
from neuro.data.reading.columns.numbers import read_number_column
from neuro.data.reading.columns.questions import cell_question, decimal_question, order_question
from neuro.data.reading.columns.raw import RawColumn
from neuro.data.reading.grid import in_threads
from neuro.data.reading.options import ReadOptions, Separator
from neuro.errors import UserError


def read_new_columns(
    columns: Sequence[RawColumn],
    formats: Mapping[str, CellFormat],
    read_options: ReadOptions,
    separator: Separator | None,
) -> dict[str, pd.Series]:
    """Return each column's values. Only options, or cells that show another format, overrule the training one."""
    n_text_rows = max((len(column.cells) for column in columns if column.is_text), default=0)
    numbers = [column for column in columns if column.is_text and formats[column.name].kind == "number"]
    shown = in_threads(decimal_evidence, numbers, n_text_rows)
    evidence = {column.name: found for column, found in zip(numbers, shown, strict=True)}
    decimals = _decimals(evidence, formats, replace(read_options, separator=separator))

    def read(column: RawColumn) -> pd.Series:
        format = replace(formats[column.name], decimal=decimals.get(column.name))
        if column.name in evidence and evidence[column.name].ambiguous_cell and not format.decimal:
            raise decimal_question(column, evidence[column.name].ambiguous_cell, read_options)
        try:
            if format.kind == "category":
                return known_labels(column, format)
            return pd.Series(_values(column, format, read_options), copy=False)
        except CellError as error:
            raise cell_question(column, error, read_options, is_training=False) from None

    return dict(zip((column.name for column in columns), in_threads(read, columns, n_text_rows), strict=True))


def _decimals(
    evidence: Mapping[str, DecimalEvidence], formats: Mapping[str, CellFormat], read_options: ReadOptions
) -> dict[str, Decimal | None]:
    """Return each column's decimal mark. If one shows another mark than training had, that goes for the others too."""
    has_changed = any(
        found.shown and formats[name].decimal not in (None, *found.shown) for name, found in evidence.items()
    )
    of_table = agreed_decimal(evidence.values())
    decimals: dict[str, Decimal | None] = {}
    for name, found in evidence.items():
        if read_options.decimal:
            decimals[name] = read_options.decimal
        elif formats[name].decimal and not has_changed:
            decimals[name] = formats[name].decimal
        elif found.shown or has_changed:
            decimals[name] = found.decimal(of_table)
        else:
            decimals[name] = found.decimal(of_table) or customary_decimal(found.ambiguous_cell, read_options.separator)
    return decimals


def _values(column: RawColumn, format: CellFormat, read_options: ReadOptions) -> np.ndarray:
    if column.is_text:
        column = column.without((*GAPS, *format.gap_codes))
    elif pa.types.is_timestamp(column.cells.type) != (format.kind == "date"):
        if not column.cells.is_null(nan_is_null=True).to_numpy().all():
            raise UserError(f"Column {column.name!r} held {format.kind}s in training, and holds none here.")
        column = replace(column, cells=pa.chunked_array([pa.nulls(len(column.cells), pa.string())]))
    values = read_number_column(column, format)[0] if format.kind == "number" else _dates(column, format, read_options)
    if column.is_text and pd.isna(values).all():
        check_some_value(column.sample, format)
    return values


def _dates(column: RawColumn, format: CellFormat, read_options: ReadOptions) -> np.ndarray:
    if column.is_text:
        column = as_plain_dates(column)
    if column.is_text:
        cells = distinct_days(column)
        format = replace(format, order=read_options.dates or order_for(cells, format.order))
        if not format.order and (orders := likely_orders(cells)):
            raise order_question(column, telling_cell(column), orders, read_options)
    return read_date_column(column, format)
