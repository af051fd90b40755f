"""ARFF's attributes: what each declares, and reading its values by that."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.cells.format import Kind
from neuro.data.reading.formats.arff.tokens import MISSING, unquote
from neuro.errors import UserError

_NUMBER = r"(?i)^[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf|infinity)$"
_DATE_PART = re.compile(r"'(?:[^']|'')*'|([A-Za-z])\1*|.")
_DATE_CODES = {
    "yy": "%y",
    "y": "%Y",
    "M": "%m",
    "MMM": "%b",
    "MMMM": "%B",
    "d": "%d",
    "D": "%j",
    "E": "%a",
    "EEEE": "%A",
    "H": "%H",
    "h": "%I",
    "m": "%M",
    "s": "%S",
    "S": "%f",
    "a": "%p",
    "Z": "%z",
    "X": "%z",
    "z": "%Z",
}


class Attribute(NamedTuple):
    """The declaration of one column."""

    name: str
    kind: Kind
    sparse_default: str = MISSING
    """The token that a sparse row leaves out: 0, or the first label."""
    levels: tuple[str, ...] = ()
    """The labels of a nominal attribute. A string attribute takes any."""
    date_format: str = ""
    """A pattern of Java's SimpleDateFormat, or nothing for ISO 8601."""


def parse_attribute(tokens: list[str], line: int) -> Attribute:
    """Return what the tokens after @attribute declare."""
    match tokens:
        case [name, "{", first, *others, "}"]:
            return Attribute(unquote(name), "category", first, tuple(dict.fromkeys(map(_label, [first, *others]))))
        case [name, kind, *_] if kind.lower().startswith(("numeric", "real", "integer")):
            return Attribute(unquote(name), "number", "0")
        case [name, kind, *_] if kind.lower() == "string":
            return Attribute(unquote(name), "category")
        case [name, kind, *pattern] if kind.lower() == "date":
            return Attribute(unquote(name), "date", date_format=" ".join(map(unquote, pattern)))
        case [name, kind, *_] if kind.lower() == "relational":
            raise UserError(f"Attribute {unquote(name)!r} holds a table in each cell, which cannot be read.")
    raise UserError(
        f"Line {line:,} must give a name, in quotes if it has spaces, and then numeric, string, date or {{labels}}."
    )


def parse_values(attribute: Attribute, tokens: Sequence[str], lines: Sequence[int]) -> pa.Array:
    """Return a column's tokens as numbers, dates or labels. A value that breaks the declaration is refused."""
    encoded = pa.array(tokens, pa.string()).dictionary_encode()
    is_gap = pc.equal(encoded.dictionary, MISSING)
    texts = pc.if_else(is_gap, None, encoded.dictionary)
    if pc.any(pc.match_substring_regex(texts, "^['\"]")).as_py():
        texts = pa.array([token and _label(token) for token in texts.to_pylist()], pa.string())

    if attribute.kind == "number":
        values = pc.if_else(pc.match_substring_regex(texts, _NUMBER), texts, None).cast(pa.float64())
        wanted = "a number"
    elif attribute.kind == "date":
        values = _dates(texts, attribute)
        wanted = f"a date in the format {attribute.date_format or 'ISO 8601'!r}"
    else:
        values = pc.if_else(pc.is_in(texts, pa.array(attribute.levels)), texts, None) if attribute.levels else texts
        wanted = "one of the labels that its @attribute line declares"

    is_wrong = pc.and_not(values.is_null(), is_gap).take(encoded.indices)
    if len(wrong := np.flatnonzero(is_wrong)):
        value = unquote(tokens[wrong[0]])[:40]
        raise UserError(f"In column {attribute.name!r}, {value!r} in line {lines[wrong[0]]:,} is not {wanted}.")
    if attribute.kind == "category":
        values = values.fill_null("")
    return values.take(encoded.indices)


def _label(token: str) -> str:
    """Return a token's label. An empty one keeps its quotes, because an empty cell is a gap."""
    return unquote(token).strip() or "''"


def _dates(texts: pa.Array, attribute: Attribute) -> pa.Array:
    try:
        pattern = _DATE_PART.sub(_strptime_part, attribute.date_format) or "ISO8601"
        cells = texts.to_pandas()
        dates = pd.to_datetime(cells.mask(cells.isin(("now", "today"))), format=pattern, errors="coerce", utc=True)
    except (KeyError, ValueError, re.error):
        raise UserError(f"Column {attribute.name!r} has a date format that cannot be read.") from None
    return pa.array(dates.dt.tz_localize(None).to_numpy("datetime64[us]"), from_pandas=True)


def _strptime_part(part: re.Match[str]) -> str:
    """Translate a run of one letter, a quoted text or a mark from SimpleDateFormat."""
    text = part[0]
    letter = part[1]
    if letter:
        return _DATE_CODES.get(text) or _DATE_CODES[letter]
    if text.startswith("'"):
        text = text[1:-1].replace("''", "'") or "'"
    return text.replace("%", "%%")
