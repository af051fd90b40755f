"""Dates and times of day."""

import re
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from neuro.data.reading.options import DateOrder
from neuro.data.reading.spelling import CLOCK, MONTH

_YEAR_LAST = r"^(?:[A-Za-z]{3,9},? )?(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?(?P<year>\d{4})"
_SHORT_YEAR = rf"^(\d\d?[-/.] ?\d\d?[-/.] ?|\d\d?[-/ ]?{MONTH}[-/ ]?)(%s\d)($|[T, ])"
_TWELVE_HOURS = re.compile(r"(,? )\d\d?:\d\d(:\d\d)?( ?)[AaPp][Mm]$")
_MONTH_AND_YEAR = re.compile(r"([A-Za-z]+)([- ])\d{4}")
_MOST_SPELLINGS = 8


def _with_centuries(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pc.any(pc.match_substring_regex(cells, _SHORT_YEAR % r"\d")).as_py():
        return cells
    for decades, century in (("[0-6]", "20"), ("[7-9]", "19")):
        cells = pc.replace_substring_regex(cells, _SHORT_YEAR % decades, rf"\1{century}\2\3")
    return cells


def shown_order(cells: pa.ChunkedArray) -> tuple[DateOrder | None, int]:
    """The order of day and month if the cells show it, and the first cell that it matters for, or -1."""
    parts = pc.extract_regex(_with_centuries(cells), _YEAR_LAST)
    first, second = (pc.struct_field(parts, at).cast(pa.int8()).fill_null(0).to_numpy() for at in (0, 1))
    if (first == second).all():
        return None, -1
    at = int((first != second).argmax())
    days_first, months_first = np.count_nonzero(first > 12), np.count_nonzero(second > 12)
    if days_first != months_first:
        return "day-first" if days_first > months_first else "month-first", at
    # Nobody who writes dates with points puts the month first.
    return "day-first" if cells[at].as_py().count(".") > 1 else None, at


def parse_dates(cells: pa.ChunkedArray, order: DateOrder | None) -> np.ndarray:
    """Instants in UTC, with NaT for a gap and for a cell that is no date."""
    iso = r"\3-\1-\2" if order == "month-first" else r"\3-\2-\1"
    codes, distinct = pd.factorize(pc.replace_substring_regex(_with_centuries(cells), _YEAR_LAST, iso).to_pandas())
    texts = pd.Series(distinct)
    dates = _parsed(texts, "ISO8601")
    for attempt in range(_MOST_SPELLINGS):
        unread = texts[np.isnat(dates)]
        if unread.empty:
            break
        if spelling := _spelling(unread.iloc[attempt * len(unread) // _MOST_SPELLINGS]):
            dates[unread.index] = _parsed(unread, spelling)
    return np.append(dates, np.datetime64("NaT", "us"))[codes]


def _spelling(text: str) -> str | None:
    """Only spellings with the year first or the month in words, so that day and month are never guessed."""
    if month := _MONTH_AND_YEAR.fullmatch(text):
        return f"{'%b' if len(month[1]) == 3 else '%B'}{month[2]}%Y"
    clock = _TWELVE_HOURS.search(text)
    with warnings.catch_warnings(action="ignore"):
        spelling = guess_datetime_format(text[: clock.start() if clock else 60]) or ""
    if clock:
        spelling += f"{clock[1]}%I:%M{':%S' * bool(clock[2])}{clock[3]}%p"
    is_plain = spelling.startswith(("%Y-%m", "%Y/%m", "%Y.%m")) or "%b" in spelling or "%B" in spelling
    return spelling if is_plain and "%Y" in spelling else None


def _parsed(texts: pd.Series, spelling: str) -> np.ndarray:
    dates = pd.to_datetime(texts.mask(texts.isin(("now", "today"))), format=spelling, errors="coerce", utc=True)
    return dates.dt.tz_localize(None).to_numpy("datetime64[us]", copy=True)


def parse_hours(cells: pa.ChunkedArray) -> np.ndarray:
    """A time of day or a duration, in hours."""
    codes, distinct = pd.factorize(cells.to_pandas())
    parts = pd.Series(distinct, dtype=object).str.extract(f"^{CLOCK}$")
    hours, minutes, seconds = (parts[at].astype(float) for at in range(3))
    hours = hours.where(parts[3].isna(), hours % 12 + 12 * parts[3].isin(("PM", "pm", "Pm")))
    return np.append(hours + minutes / 60 + seconds.fillna(0) / 3600, np.nan)[codes]
