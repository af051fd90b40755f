"""A whole column of labels."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from neuro.data.cells.format import GAPS, CellFormat
from neuro.data.cells.labels import label_key, loose_key, read_labels
from neuro.data.names import as_labels
from neuro.data.reading.columns.raw import RawColumn, distinct_cells
from neuro.data.reading.spelling import tidy

_MOST_MERGED_LABELS = 10_000
_ABBREVIATION = re.compile("[A-Z]{2,5}")


def merged_labels(column: RawColumn, gap_codes: tuple[str, ...]) -> tuple[pd.Series, list[str]]:
    """Return a training column's labels, and a note. Spellings that differ in case or spacing become the commonest."""
    if not column.is_text:
        labels = as_labels(column.cells.to_pandas())
        return labels.mask(labels.isin([*gap_codes, *map(label_key, gap_codes)])), []
    encoded = column.cells.combine_chunks().dictionary_encode()
    if len(encoded.dictionary) > max(len(encoded) // 2, _MOST_MERGED_LABELS):
        return column.cells.to_pandas().astype("str"), []
    spellings = [tidy(cell) for cell in encoded.dictionary.to_pylist()]
    keys = list(map(label_key, spellings))
    counts = np.bincount(encoded.indices.drop_null(), minlength=len(spellings))
    commonest: dict[str, str | None] = dict.fromkeys(map(label_key, gap_codes))
    for position in np.argsort(-counts, kind="stable"):
        commonest.setdefault(keys[position], spellings[position])
    chosen = [commonest[key] for key in keys]
    merged = [
        (spelling, label) for spelling, label in zip(spellings, chosen, strict=True) if label and label != spelling
    ]
    notes = [f"In column {column.name!r}, labels such as {old!r} and {new!r} are one." for old, new in merged[:1]]
    return pa.array(chosen, pa.string()).take(encoded.indices).to_pandas().astype("str"), notes


def known_labels(column: RawColumn, format: CellFormat) -> pd.Series:
    """Return a new column's labels as the training table spelt them."""
    cells = column.cells if column.is_text else pa.chunked_array([pa.array(as_labels(column.cells.to_pandas()))])
    distinct, positions = distinct_cells(cells)
    labels = read_labels([*map(tidy, distinct), ""], format)
    return pa.array(labels, pa.string()).take(positions % len(labels)).to_pandas().astype("str")


def is_na_a_label(column: RawColumn) -> bool:
    """Return whether NA looks like one of a column's labels, as it does beside EU and APAC."""
    others = set(column.sample) - set(GAPS)
    is_yes_or_no = any(loose_key(label) in ("0", "1") for label in others) and len(others) <= 2
    return bool(others) and not is_yes_or_no and all(map(_ABBREVIATION.fullmatch, others))
