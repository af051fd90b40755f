"""Dates as people write them, with or without a time of day."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

from neuro.data.cells.format import CellError, CellFormat, DateOrder, has_digits, plain_text

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_LONGEST_DATE = 100
_SECONDS_IN_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()
_NO_DATE = "0000-00-00"

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"'?(?P<year>\d{4}|\d\d)"
_SPELLINGS = [
    re.compile(_WEEKDAY + spelling, re.IGNORECASE)
    for spelling in (
        r"(?P<year>\d{4})(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)\.?",
        r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?(?P<third>\d{4}|\d\d)\.?",
        r"(?P<year>[12]\d{3})[-/](?P<month>[01]\d)",
        r"(?P<month>[01]?\d)[-/](?P<year>[12]\d{3})",
        r"(?P<year>\d{4})年(?P<month>\d\d?)月(?P<day>\d\d?)日",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_DAY}[-/ ]?{_MONTH}[-/, ]*{_YEAR}",
        rf"{_MONTH}[-/ ](?:{_DAY}(?:, ?|[-/ ]))?{_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_MONTH}(?:[-/ ]{_DAY})?",
    )
]
_BEFORE_TIME = re.compile(
    r"(?:(?<=\d)T|:(?=\d\d:\d\d:)|,? (?:at )?)(?=\d\d?:\d\d|\d\d?\.\d\d\.\d\d$|\d\d? ?[AaPp][Mm])"
)
_TIME = re.compile(
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-6]\d(?:[.,]\d+)?))?)? ?(?P<half>[ap]\.?m\.?)? ?"
    r"(?:[a-z]{1,4})? ?(?:(?P<sign>[-+])(?P<offset_hours>\d\d?):?(?P<offset_minutes>\d\d)?)?",
    re.IGNORECASE,
)


def is_date(cell: str) -> bool:
    """Return whether a cell is a date in some order of day, month and year."""
    if len(cell) > _LONGEST_DATE:
        return False
    day, time = _split(cell)
    orders: tuple[DateOrder, ...] = ("day-first", "month-first", "year-first")
    return _time_of_day(time) is not None and any(_days(day, order) is not None for order in orders)


def possible_orders(cells: Iterable[str]) -> list[DateOrder]:
    """Return the orders that fit the most cells such as `01/02/2024`. Without such cells there are none."""
    days = [day for day in {_split(cell)[0] for cell in cells} if "first" in _parts(day)]
    orders: tuple[DateOrder, ...] = ("day-first", "month-first", "year-first")
    counts = {order: sum(_days(day, order) is not None for day in days) for order in orders}
    return [order for order in orders if counts[order] and counts[order] == max(counts.values())]


def likely_orders(cells: Sequence[str]) -> list[DateOrder]:
    """Return the possible orders, less those that custom rules out or that make no difference."""
    orders = possible_orders(cells)
    if len(orders) < 2:
        return orders
    days = [day for day in {_split(cell)[0] for cell in cells} if all(_days(day, order) for order in orders)]
    readings = {order: [_days(day, order) or 0 for day in days] for order in orders}
    if len(set(map(tuple, readings.values()))) == 1:
        return orders[:1]
    marks = {_parts(day).get("mark") for day in days}
    spans = {order: max(found) - min(found) for order, found in readings.items()}
    # Days that were taken for years would spread over decades.
    if "year-first" in orders and "-" not in marks and spans["year-first"] > min(spans.values()):
        orders.remove("year-first")
    if "." in marks and {"day-first", "month-first"} <= set(orders):
        orders.remove("month-first")
    return orders


def order_for(cells: Sequence[str], usual: DateOrder | None) -> DateOrder | None:
    """Return the usual order if the cells allow it, or else the one that they show, if they show one."""
    orders = possible_orders(cells)
    if not orders or usual in orders:
        return usual
    orders = likely_orders(cells)
    return orders[0] if len(orders) == 1 else None


def read_dates(cells: Sequence[str], format: CellFormat) -> list[float]:
    """Return each cell's seconds since 1970, with NaN for a gap. A time without an offset is in UTC."""
    return [_read_date(cell, format) for cell in cells]


def _read_date(cell: str, format: CellFormat) -> float:
    day, time = _split(cell)
    days, seconds = _days(day, format.order), _time_of_day(time)
    if cell in format.gap_codes:
        return math.nan
    if days is not None and seconds is not None:
        return (days - _EPOCH) * _SECONDS_IN_DAY + seconds
    if day == _NO_DATE or not has_digits(cell):
        return math.nan
    if format.order is None and is_date(cell):
        raise CellError(cell, "could have its day, month and year in more than one order")
    raise CellError(cell, f"cannot be read as a {format.order} date" if format.order else "cannot be read as a date")


def _split(cell: str) -> tuple[str, str]:
    """A cell's day and its time. Each recurs far more often than the whole, so each is read only once."""
    day, *time = _BEFORE_TIME.split(plain_text(cell), maxsplit=1)
    return day, "".join(time)


@lru_cache(maxsize=2**14)
def _parts(day: str) -> dict[str, str]:
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(day):
            return found.groupdict()
    return {}


@lru_cache(maxsize=2**15)
def _days(day: str, order: DateOrder | None) -> int | None:
    """The day's number in the calendar, from 1."""
    parts = _parts(day)
    if "first" in parts:
        if order is None or (order == "year-first" and len(parts["third"]) > 2):
            return None
        names = {"day-first": "day month year", "month-first": "month day year", "year-first": "year month day"}[order]
        parts = dict(zip(names.split(), (parts["first"], parts["second"], parts["third"]), strict=True))
    if not parts or len(parts["year"]) == 1:
        return None
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 70 else 1900
    try:
        return date(year, _month(parts["month"]), int(parts.get("day") or 1)).toordinal()
    except ValueError:
        return None


def _month(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(text.lower())), 0)


@lru_cache(maxsize=2**17)
def _time_of_day(time: str) -> float | None:
    """The seconds since midnight in UTC. A zone's name without an offset is ignored."""
    if not time:
        return 0
    found = _TIME.fullmatch(time)
    if not found or int(found["hour"]) > 24:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"][0] in "pP" else 0)
    offset = 60 * int(found["offset_hours"] or 0) + int(found["offset_minutes"] or 0)
    minutes = 60 * hour + int(found["minute"] or 0) + (offset if found["sign"] == "-" else -offset)
    return 60 * minutes + float((found["second"] or "0").replace(",", "."))
