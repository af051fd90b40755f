"""Numbers as people write them: either decimal mark, grouped digits, a currency, a unit or a time."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from neuro.data.cells.format import CellError, CellFormat, Decimal, has_digits, plain_text
from neuro.data.cells.units import CURRENCY, conversion_factor, measure, split_currency


def _digits_pattern(fraction: str, groups: str) -> str:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|[1-9]\d?(?:[{groups}]\d\d)+[{groups}]\d{{3}}"
    return rf"(?:(?:{whole})(?:{fraction})?|{fraction}\d)(?:[eE][-+]?\d+)?"


GROUP_MARKS: dict[Decimal, str] = {"point": ", '’", "comma": ". '’"}
DIGITS: dict[Decimal, str] = {
    "point": _digits_pattern(r"\.\d*", GROUP_MARKS["point"]),
    "comma": _digits_pattern(r",\d+", GROUP_MARKS["comma"]),
}
"""A number without its sign, for each decimal mark. The patterns suit both Python's engine and Arrow's."""
AMBIGUOUS_DIGITS = r"[1-9]\d{0,2}[.,]\d{3}"
CLOCK = re.compile(r"(?=.*:|\d\d?\.\d\d\.\d\d$)(\d{1,3})[:.](\d\d(?:\.\d+)??)(?:[:.](\d\d(?:\.\d+)?))? ?([AaPp][Mm])?")

_LONGEST_NUMBER = 400
_DIGITS = {decimal: re.compile(pattern) for decimal, pattern in DIGITS.items()}
_NO_MINUS = r"(?!(?<=\.)-|-[^\W\d])"
"""The dash of `12.-` stands for no cents, and that of `5-year` is a hyphen."""
_NUMBER = re.compile(
    r"(?P<bound>[<>]=?|[≤≥~≈]|about|approx\.?|ca\.)? ?"
    rf"(?P<outer_sign>[-+(]?) ?(?P<currency>(?:{CURRENCY})?) ?(?P<inner_sign>[-+(]?) ?"
    rf"(?P<digits>{DIGITS['point']}|{DIGITS['comma']}|-)(?:[.,]--?)?{_NO_MINUS}(?P<inner_end>[-+)]?) ?"
    r"(?P<unit>(?:[^\d\s.,;|:()*†‡^+-][^\d\s,;|()*†‡]{0,11}?[23]?)?)"
    rf"(?: (?P<last_currency>{CURRENCY}))?(?P<outer_end>[-+)]?)[*†‡]*"
)
_NEGATIVE_SIGNS = ("-", "()")
_TRUTH_NUMBERS = {"true": 1.0, "false": 0.0}


class WrittenNumber(NamedTuple):
    """The parts of a cell that holds a number."""

    digits: str
    unit: str
    is_negative: bool
    is_bound: bool
    """Whether it is only a limit or an estimate, as in `<0.5`."""


def split_number(cell: str) -> WrittenNumber | None:
    """Return the parts of a number, or None if the cell holds none."""
    found = _NUMBER.fullmatch(plain_text(cell)) if len(cell) <= _LONGEST_NUMBER else None
    if not found:
        return None
    ending = found["inner_end"] + found["outer_end"]
    signs = found["outer_sign"] + found["inner_sign"] + ending
    unit = found["currency"] + found["unit"] + (found["last_currency"] or "")
    if signs not in ("", "+", *_NEGATIVE_SIGNS):
        return None
    if found["digits"] == "-":
        # Accountants write nothing as `$ -`.
        return WrittenNumber("0", unit, False, False) if split_currency(unit)[0] else None
    return WrittenNumber(found["digits"], unit, signs in _NEGATIVE_SIGNS, bool(found["bound"]) or ending == "+")


def shown_decimals(cells: Iterable[str]) -> set[Decimal]:
    """Return the decimal marks of those cells that can be read in only one way."""
    shown = set()
    for number in filter(None, map(split_number, cells)):
        if len(fitting := _fitting_decimals(number.digits)) == 1:
            shown.add(fitting[0])
    return shown


def _fitting_decimals(digits: str) -> list[Decimal]:
    return [decimal for decimal, pattern in _DIGITS.items() if pattern.fullmatch(digits)]


def read_numbers(cells: Sequence[str], format: CellFormat) -> list[float]:
    """Return each cell's number in the column's unit, with NaN for a cell that holds no value."""
    if format.unit == "%":
        bare = [cell for cell in cells if "%" not in plain_text(cell)]
        check_percentages([_read_number(cell, format) for cell in bare], bare)
    return [_read_number(cell, format) for cell in cells]


def check_percentages(numbers: Sequence[float], cells: Sequence[object]) -> None:
    """Refuse numbers without a percent sign, in a column of percentages, if they may all be shares of one."""
    sizes = [(abs(number), str(cell)) for number, cell in zip(numbers, cells, strict=True) if abs(number) > 0]
    if sizes and max(sizes)[0] <= 1:
        size, cell = max(sizes)
        raise CellError(cell, f"could be {size:g}% or {100 * size:g}%. Write it with its percent sign")


def _read_number(cell: str, format: CellFormat) -> float:
    if cell in format.gap_codes:
        return math.nan
    if number := split_number(cell):
        value = _value(cell, number, format.decimal)
        unit = number.unit
    elif (clock := CLOCK.fullmatch(cell)) and measure(format.unit)[0] == "time":
        value, unit = _clock_value(clock, format.unit)
    elif " " in cell and all(re.fullmatch(r"-?[\d.]+", part) for part in cell.split()):
        return math.nan  # A separator is missing, and neither number need be this column's.
    elif has_digits(cell):
        raise CellError(cell, "cannot be read as a number")
    elif format.dash_is_zero and plain_text(cell) == "-":
        return 0.0
    else:
        return _TRUTH_NUMBERS.get(cell.lower(), math.nan)
    factor = conversion_factor(unit, format.unit)
    if factor is None:
        wanted = f"the column's unit, {format.unit}" if format.unit else "the column's numbers, which have no unit"
        raise CellError(cell, f"cannot be converted to {wanted}")
    return value * factor


def _value(cell: str, number: WrittenNumber, decimal: Decimal | None) -> float:
    fitting = _fitting_decimals(number.digits)
    if decimal is None and re.fullmatch(AMBIGUOUS_DIGITS, number.digits):
        raise CellError(cell, f"could be about {number.digits[:-4]} or a thousand times that")
    mark = decimal if decimal in fitting else fitting[0]
    size = float(re.sub(f"[{GROUP_MARKS[mark]}]", "", number.digits).replace(",", "."))
    return -size if number.is_negative else size


def _clock_value(clock: re.Match[str], column_unit: str) -> tuple[float, str]:
    """Return a time of day or a duration, and its unit. `3:12` is in hours only if the column is."""
    first, second, third, half_of_day = clock.groups()
    whole = int(first)
    if half_of_day:
        whole = whole % 12 + (12 if half_of_day.lower() == "pm" else 0)
    is_hours = third or half_of_day or conversion_factor("hours", column_unit) == 1
    return whole + float(second) / 60 + float(third or 0) / 3600, "hours" if is_hours else "minutes"
