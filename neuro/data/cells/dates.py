"""Dates as people write them, with or without a time of day."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

from neuro.data.cells.format import CellError, CellFormat, DateOrder, has_digits, plain_text

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "jänner feber mrz",
)
"""English comes first. The last line has further German spellings."""
_ORDER_PARTS: dict[DateOrder, tuple[str, ...]] = {
    "day-first": ("day", "month", "year"),
    "month-first": ("month", "day", "year"),
    "year-first": ("year", "month", "day"),
}
_LONGEST_DATE = 100
_SECONDS_IN_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()
_NO_DATE = "0000-00-00"

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_MONTH = r"(?P<month>[^\W\d_]{3,10})\.?"
_YEAR = r"'?(?P<year>\d{4}|\d\d)"
_SPELLINGS = [
    re.compile(_WEEKDAY + spelling, re.IGNORECASE)
    for spelling in (
        r"(?P<year>\d{4})(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)\.?",
        r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?(?P<third>\d{4}|\d\d)\.?",
        r"(?P<year>[12]\d{3})[-/](?P<month>[01]\d)",
        r"(?P<month>[01]?\d)[-/](?P<year>[12]\d{3})",
        r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_DAY}(?: of | de |[-/ ])?{_MONTH}(?: de |[-/, ]*){_YEAR}",
        rf"{_MONTH}[-/ ](?:{_DAY}(?:, ?|[-/ ]))?{_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_MONTH}(?:[-/ ]{_DAY})?",
    )
]
_BEFORE_TIME = re.compile(
    r"(?:(?<=\d)T|:(?=\d\d:\d\d:)|,? (?:at )?)(?=\d\d?:\d\d|\d\d?\.\d\d\.\d\d$|\d\d? ?[AaPp][Mm])"
)
_YEAR_AFTER_TIME = re.compile(r"(?P<time>\d\d:\d\d:\d\d(?: [A-Z]{3,4}| [-+]\d{4})?) (?P<year>\d{4})")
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
    return _time_of_day(time) is not None and any(_day_number(day, order) for order in _ORDER_PARTS)


def possible_orders(cells: Iterable[str]) -> list[DateOrder]:
    """Return the orders that fit the most cells such as `01/02/2024`. Without such cells there are none."""
    days = [day for day in {_split(cell)[0] for cell in cells} if "first" in _parts(day)]
    counts = {order: sum(_day_number(day, order) is not None for day in days) for order in _ORDER_PARTS}
    return [order for order, count in counts.items() if count and count == max(counts.values())]


def likely_orders(cells: Sequence[str]) -> list[DateOrder]:
    """Return the possible orders, less those that custom rules out or that make no difference."""
    orders = possible_orders(cells)
    if len(orders) < 2:
        return orders
    days = [day for day in {_split(cell)[0] for cell in cells} if all(_day_number(day, order) for order in orders)]
    readings = {order: [_day_number(day, order) or 0 for day in days] for order in orders}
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
    days = _day_number(day, format.order)
    seconds = _time_of_day(time)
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
    """Return a cell's day and its time. Each recurs far more often than the whole, so each is read only once."""
    day, *rest = _BEFORE_TIME.split(plain_text(cell), maxsplit=1)
    time = "".join(rest)
    if found := _YEAR_AFTER_TIME.fullmatch(time):
        return f"{day} {found['year']}", found["time"]
    return day, time


@lru_cache(maxsize=2**15)
def _parts(day: str) -> dict[str, str]:
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(day):
            return found.groupdict()
    return {}


@lru_cache(maxsize=2**15)
def _day_number(day: str, order: DateOrder | None) -> int | None:
    """Return the day's number in the calendar, from 1, or None if there is no such day."""
    parts = _parts(day)
    if "first" in parts:
        if order is None or (order == "year-first" and len(parts["third"]) > 2):
            return None
        parts = dict(zip(_ORDER_PARTS[order], (parts["first"], parts["second"], parts["third"]), strict=True))
    if not parts or len(parts["year"]) == 1:
        return None
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 70 else 1900
    # Without a day, "Set 12" and "Gen 10" are labels rather than months.
    month = _month_number(parts["month"].lower(), _MONTH_NAMES if parts.get("day") else _MONTH_NAMES[:1])
    try:
        return date(year, month, int(parts.get("day") or 1)).toordinal()
    except ValueError:
        return None


@lru_cache(maxsize=2**10)
def _month_number(text: str, languages: tuple[str, ...]) -> int:
    """Return the month that a number or the start of a name stands for, or 0 if that is not one month."""
    if text.isdecimal():
        return int(text)
    months = {number for names in languages for number, name in enumerate(names.split(), 1) if name.startswith(text)}
    return months.pop() if len(months) == 1 else 0


@lru_cache(maxsize=2**17)
def _time_of_day(time: str) -> float | None:
    """Return the seconds since midnight in UTC. A zone's name without an offset is ignored."""
    if not time:
        return 0
    found = _TIME.fullmatch(time)
    if not found or int(found["hour"]) > 24:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"][0] in "pP" else 0)
    offset = 60 * int(found["offset_hours"] or 0) + int(found["offset_minutes"] or 0)
    if found["sign"] == "-":
        offset = -offset
    minutes = 60 * hour + int(found["minute"] or 0) - offset
    return 60 * minutes + float((found["second"] or "0").replace(",", "."))
