"""What gaps, numbers, dates and times look like. The patterns suit both Python's engine and Arrow's."""

import re
import unicodedata

GAPS = (
    *("", "?", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NULL", "null", "Null", "<NA>", "NaT", "\\N"),
    *("#N/A", "#n/a", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
GAPS_AMONG_NUMBERS = frozenset(("-", "--", "---", "–", "—", ".", "..", "*", "na", "n.a.", "n.a", "nd", "missing"))
"""In lower case. Among words, any of these may be a label."""


def _number(fraction: str, groups: str) -> str:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|[1-9]\d?(?:[{groups}]\d\d)+[{groups}]\d{{3}}"
    return rf"[-+]?(?:(?:{whole})(?:{fraction})?|{fraction}\d)(?:[eE][-+]?\d+)?"


GROUP_MARKS = {"point": ", '’", "comma": ". '’"}
NUMBERS = {"point": _number(r"\.\d*", GROUP_MARKS["point"]), "comma": _number(r",\d+", GROUP_MARKS["comma"])}
NUMBER_WITH_UNIT = re.compile(
    rf"[-+(]?(?P<before>(?:[A-Z]{{0,2}}\$|[€£¥₹]|EUR|USD|GBP|CHF)?) ?(?:{'|'.join(NUMBERS.values())})"
    r" ?(?P<after>(?:[^\d\s.,;|:()+-][^\d\s,;|()]{0,11}[23]?)?)\)?"
)

MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
CLOCK = r"(\d{1,3})[:.](\d\d)(?:[:.](\d\d(?:\.\d+)?))? ?([AaPp][Mm])?"
TIME = re.compile(rf"(?=.*:|\d\d?\.\d\d\.\d\d$){CLOCK}")
DATE = re.compile(
    r"(?:[A-Za-z]{3,9},? )?(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.]) ?\d\d?\2 ?(?:\d{4}|\d\d)|[12]\d{3}[-/][01]\d"
    rf"|\d\d?(?:st|nd|rd|th|\.)?[-/ ]?{MONTH}[-/, ]*(?:\d{{4}}|\d\d)|{MONTH}[- ](?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}})"
    r"(?:(?:T|,? +)\d\d?:\d\d[\d:. +-]*(?:[A-Za-z]{1,3})?)?"
)


def tidy(cell: str) -> str:
    """Composed accents and single plain spaces."""
    return " ".join(unicodedata.normalize("NFC", cell).split())


def plain_digits(cell: str) -> str:
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")


def is_gap(cell: str) -> bool:
    return cell in GAPS or cell.lower() in GAPS_AMONG_NUMBERS


def is_value(cell: str) -> bool:
    """Whether it is a number, a date or a time, as opposed to a word."""
    cell = plain_digits(cell)
    return bool(NUMBER_WITH_UNIT.fullmatch(cell) or DATE.fullmatch(cell) or TIME.fullmatch(cell))
