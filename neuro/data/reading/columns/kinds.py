"""What a column of text holds: numbers in some unit, dates or labels."""

from collections import Counter
from typing import NamedTuple

import pyarrow.compute as pc

from neuro.data.cells.dates import is_date
from neuro.data.cells.format import Kind, has_digits, is_gap
from neuro.data.cells.numbers import CLOCK, WrittenNumber, split_number
from neuro.data.cells.units import MAGNITUDES, conversion_factor, measure, split_currency
from neuro.data.reading.columns.raw import RawColumn

_FEW_LEVELS = 12
_HOURS_IN_DAY = 24


class Content(NamedTuple):
    """A column's kind and unit, with a note where the user might have expected another."""

    kind: Kind
    unit: str = ""
    note: str = ""


def find_content(column: RawColumn, chosen: Kind | None) -> Content:
    """Return what most of a column's cells hold, unless the user has chosen its kind."""
    if chosen in ("category", "date"):
        return Content(chosen)
    sample = [cell for cell in column.sample if not is_gap(cell)]
    numbers = {cell: number for cell in sample if (number := split_number(cell))}
    others = [cell for cell in sample if cell not in numbers and has_digits(cell)]
    times = [cell for cell in others if CLOCK.fullmatch(cell)]
    n_dates = sum(map(is_date, others))
    # 18.00.00 is a time and 18.10.04 a date.
    if 2 * len(times) > len(sample) and (len(times) > n_dates or any(".00." in cell for cell in times)):
        return _time_content(column, times)
    if 2 * n_dates > len(sample) and not chosen:
        return Content("date")
    unit = _find_unit(column, [numbers[cell] for cell in sample if cell in numbers])
    if not chosen and not unit and (code := _lettered_code(column, numbers)):
        return Content("category", note=f"Column {column.name!r} has codes such as {code!r}, so it is a category.")
    numbers = {cell: number for cell, number in numbers.items() if conversion_factor(number.unit, unit)}
    if chosen or not column.sample or _are_measurements(sample, numbers, unit):
        return Content("number", unit)
    words = [cell for cell in sample if cell not in numbers]
    if numbers and words:
        note = f"Column {column.name!r} mixes numbers with words such as {words[0][:40]!r}, so it is a category."
        return Content("category", note=note)
    return Content("category")


def _lettered_code(column: RawColumn, numbers: dict[str, WrittenNumber]) -> str:
    """Return a cell such as 136A, if several among whole numbers show that those are ids. One alone may be a slip."""
    if not all(number.digits.isdecimal() and number.unit in ("", *"ABCabc") for number in numbers.values()):
        return ""
    codes = column.cells.filter(pc.match_substring_regex(column.cells, r"^\d+[A-Ca-c]$"))
    return codes[0].as_py() if len(codes) > 1 else ""


def _time_content(column: RawColumn, times: list[str]) -> Content:
    """Return the unit of a column of times. `3:12` alone does not say whether it counts hours or minutes."""
    short = [cell for cell in times if cell.replace(":", "", 1).replace(".", "").isdecimal() and ":" in cell]
    if not short:
        return Content("number", "hours")
    is_past_a_day = max(int(cell.partition(":")[0]) for cell in short) > _HOURS_IN_DAY
    has_hours_too = pc.any(pc.match_substring_regex(column.cells, ":.*:")).as_py()
    is_minutes = any("." in cell for cell in short) or (is_past_a_day and has_hours_too)
    if is_minutes:
        return Content("number", "minutes", f"{column.quote(short[0])} was read as minutes and seconds.")
    note = f"{column.quote(short[0])} was read as hours and minutes. If it is minutes and seconds, the unit is minutes."
    return Content("number", "hours", note)


def _find_unit(column: RawColumn, numbers: list[WrittenNumber]) -> str:
    """Return the commonest unit. K and M are multipliers rather than a unit, where the column shows that they are."""
    units = Counter(number.unit for number in numbers)
    if not units:
        return ""
    unit = units.most_common(1)[0][0]
    if not unit:
        return next(filter(None, (split_currency(other)[0] for other, _ in units.most_common())), "")
    currency, rest = split_currency(unit)
    if currency and measure(unit)[0] == currency:
        return currency if rest else unit
    if rest in MAGNITUDES:
        values = column.cells.filter(pc.match_substring_regex(column.cells, r"\d"))
        # A number without a unit beside "300 K" is in kelvins too.
        is_same = pc.match_substring_regex(values, rf"{rest}$|\d$" if f" {rest}" in values[0].as_py() else f"{rest}$")
        return unit if pc.all(is_same).as_py() else ""
    return unit


def _are_measurements(sample: list[str], numbers: dict[str, WrittenNumber], unit: str) -> bool:
    """Return whether cells are numbers rather than labels.

    A few levels that recur, such as 2, 4 and "more", or "2 doors" and "4 doors", are labels. So are codes.
    """
    levels = set(sample)
    has_few_levels = len(levels) <= _FEW_LEVELS
    # "<=50K" and ">50K" name classes, but "<0.5" among many numbers is one of them.
    numeric_levels = {cell for cell, number in numbers.items() if not (number.is_bound and has_few_levels)}
    word_levels = levels - numeric_levels
    n_words = sum(cell in word_levels for cell in sample)
    words_recur = n_words > max(len(sample) / 20, len(word_levels))
    counts_things = unit.isalpha() and not split_currency(unit)[0]
    if has_few_levels and (words_recur or (counts_things and 2 * len(levels) <= len(sample))):
        return False
    if len(word_levels) > _FEW_LEVELS / 2 and n_words > len(sample) / 5:
        return False
    if sum(cell[0].isalpha() and cell.isalnum() and has_digits(cell) for cell in word_levels) > 1:
        return False
    return 2 * n_words < len(sample) or len(numeric_levels) > max(0.8 * len(levels), _FEW_LEVELS)
