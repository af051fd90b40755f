"""From named columns of cells to numbers, categories and dates."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.names import label_key, numeric_codes
from neuro.data.reading import dates, numbers
from neuro.data.reading.grid import Grid
from neuro.data.reading.numbers import Unit
from neuro.data.reading.options import DateOrder, Decimal, Kind
from neuro.data.reading.spelling import DATE, GAPS, TIME, is_gap, plain_digits, tidy
from neuro.errors import UserError

_SAMPLED_CELLS = 120
_FEW_LEVELS = 12
_GAPS = pa.array(GAPS)

Form = Literal["number", "time", "date", "words"]


@dataclass
class Draft:
    """A column while it is being read. What its own cells leave open, the other columns may settle."""

    name: str
    cells: pa.ChunkedArray
    chosen: Kind | None
    sample: list[str] = field(default_factory=list)
    form: Form = "words"
    unit: Unit = field(default_factory=Unit)
    decimal: Decimal | None = None
    order: DateOrder | None = None
    needs_order_at: int = -1
    notes: list[str] = field(default_factory=list)
    unusable: str = ""

    @property
    def is_text(self) -> bool:
        return bool(pa.types.is_string(self.cells.type))


def draft_column(name: str, cells: pa.ChunkedArray, chosen: Kind | None, codes: list[str]) -> Draft:
    draft = Draft(name, cells, chosen)
    if draft.is_text and chosen in (None, "number") and (plain := numbers.parse_plain(cells)):
        draft.cells, draft.decimal = plain
    if not draft.is_text:
        draft.form = "date" if pa.types.is_timestamp(cells.type) else "number"
        return draft
    is_missing = pc.is_in(cells, pa.array([*GAPS, *codes]) if codes else _GAPS)
    draft.cells = pc.if_else(is_missing, None, cells) if pc.any(is_missing).as_py() else cells
    draft.sample = _sample(draft.cells)
    draft.form = _form(draft)
    if draft.form == "number":
        draft.cells = numbers.bare(draft.cells, draft.unit)
        draft.sample = _sample(draft.cells)
        draft.decimal = numbers.shown_decimal(draft.cells, draft.sample)
    elif draft.form == "date":
        draft.order, draft.needs_order_at = dates.shown_order(draft.cells)
    return draft


def _sample(cells: pa.ChunkedArray) -> list[str]:
    filled = cells.drop_null() if cells.null_count else cells
    # A prime stride does not fall into step with a pattern in the rows.
    picks = np.arange(min(len(filled), _SAMPLED_CELLS)) * (104_729 if len(filled) > _SAMPLED_CELLS else 1)
    return filled.take(np.sort(picks % max(len(filled), 1))).to_pylist()


def _form(draft: Draft) -> Form:
    if draft.chosen == "category":
        return "words"
    if draft.chosen == "date":
        return "date"
    sample = [cell for cell in draft.sample if not is_gap(cell)]
    draft.unit, numeric = numbers.commonest_unit(sample)
    if len(numeric) < len(sample):
        times = [cell for cell in sample if TIME.fullmatch(cell)]
        days = [cell for cell in sample if DATE.fullmatch(plain_digits(cell))]
        # 18.00.00 is a time and 18.10.04 a date.
        if 2 * len(times) > len(sample) and (len(times) > len(days) or any(".00." in cell for cell in times)):
            return "time"
        if 2 * len(days) > len(sample) and not draft.chosen:
            return "date"
    return "number" if draft.chosen or not draft.sample or _are_measurements(draft, sample, numeric) else "words"


def _are_measurements(draft: Draft, sample: list[str], numeric: list[str]) -> bool:
    """A few levels that recur, such as 2, 4 and "more", or "2 doors" and "4 doors", are a category."""
    levels, numeric_levels = Counter(sample), set(numeric)
    n_words = len(sample) - len(numeric)
    words_recur = n_words > max(len(sample) / 20, len(levels) - len(numeric_levels))
    are_levels = len(levels) <= _FEW_LEVELS and (
        words_recur or (draft.unit.after.isalpha() and 2 * len(levels) <= len(sample))
    )
    are_codes = len(levels) - len(numeric_levels) > _FEW_LEVELS / 2 and n_words > len(sample) / 5
    are_mostly_numbers = len(numeric) > n_words or len(numeric_levels) > max(0.8 * len(levels), _FEW_LEVELS)
    is_measured = are_mostly_numbers and not (are_levels or are_codes)
    if numeric and n_words and not is_measured:
        word = next(cell for cell in sample if cell not in numeric_levels)
        draft.notes.append(
            f"Column {draft.name!r} mixes numbers with words such as {word[:40]!r}, so it is a category."
        )
    return is_measured


def finish_column(draft: Draft, grid: Grid, codes: list[str], decimal: Decimal | None, order: DateOrder | None) -> Any:
    """The column's values. `decimal` and `order` are what the rest of the file shows."""
    if not draft.is_text:
        values = draft.cells.to_numpy() if draft.form == "date" else numbers.finite(draft.cells)
    elif draft.form == "words":
        return _labels(draft, codes)
    elif draft.form == "time":
        values, draft.unit = dates.parse_hours(draft.cells), Unit(after="hours")
    elif draft.form == "number":
        values = numbers.parse_numbers(draft.cells, draft.sample, draft.decimal or _decimal(draft, grid, decimal))
    elif draft.needs_order_at >= 0 and not (draft.order or order):
        at = draft.needs_order_at
        draft.unusable = (
            f"{draft.cells[at].as_py()!r} in {grid.name_lines([grid.lines[at]])} could have the day or the month "
            "first (set the date order, or --dates)"
        )
        return _labels(draft, codes)
    else:
        values = dates.parse_dates(draft.cells, draft.order or order)
    _note_unread_cells(draft, grid, values)
    return (
        np.where(np.isin(values, numeric_codes(codes)), np.nan, values)
        if codes and values.dtype.kind == "f"
        else values
    )


def _decimal(draft: Draft, grid: Grid, of_file: Decimal | None) -> Decimal:
    """For a column whose numbers, such as 1,234, can all be read either way."""
    found = None if of_file else numbers.first_with_mark(draft.cells)
    if not found:
        return of_file or "point"
    (at, cell), separator = found, grid.found.separator
    all_have_points = "." in cell and pc.all(pc.match_substring(draft.cells, ".")).as_py()
    if "." in cell and (separator != "semicolon" or all_have_points):
        return "point"
    if "," in cell and separator in ("comma", "semicolon"):
        meaning = "a decimal mark" if separator == "semicolon" else "a thousands mark"
        draft.notes.append(f"In column {draft.name!r}, the comma in {cell!r} was read as {meaning}.")
        return "comma" if separator == "semicolon" else "point"
    raise UserError(
        f"In column {draft.name!r}, {cell!r} in {grid.name_lines([grid.lines[at]])} could be about "
        f"{cell.replace(',', '.').partition('.')[0]} or a thousand times that. Set the decimal mark, or --decimal."
    )


def _note_unread_cells(draft: Draft, grid: Grid, values: np.ndarray) -> None:
    is_empty = draft.cells.is_null(nan_is_null=True).to_numpy()
    if len(unread := np.flatnonzero(pd.isna(values) & ~is_empty)):
        example = str(draft.cells[unread[0]].as_py())[:40]
        draft.notes.append(
            f"In column {draft.name!r}, {example!r} is not a {draft.form}. "
            f"Read as gaps: {grid.name_lines(grid.lines[unread])}."
        )


def _labels(draft: Draft, codes: list[str]) -> pd.Series:
    """Spellings that differ only in case or spacing become the commonest of them."""
    encoded = draft.cells.combine_chunks().dictionary_encode()
    if len(encoded.dictionary) > max(len(encoded) // 2, 10_000):
        return draft.cells.to_pandas().astype("str")
    spellings = [tidy(cell) for cell in encoded.dictionary.to_pylist()]
    keys, counts = list(map(label_key, spellings)), np.bincount(encoded.indices.drop_null(), minlength=len(spellings))
    commonest: dict[str, str | None] = dict.fromkeys(map(label_key, codes))
    for at in np.argsort(-counts, kind="stable"):
        commonest.setdefault(keys[at], spellings[at])
    if merged := [
        (own, commonest[key]) for own, key in zip(spellings, keys, strict=True) if commonest[key] not in (own, None)
    ]:
        draft.notes.append(f"In column {draft.name!r}, labels such as {merged[0][0]!r} and {merged[0][1]!r} are one.")
    return pa.array([commonest[key] for key in keys], pa.string()).take(encoded.indices).to_pandas().astype("str")
