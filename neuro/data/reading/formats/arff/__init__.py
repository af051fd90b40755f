"""Weka's ARFF. This file splits it into declarations and rows."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.reading.formats.arff.attributes import Attribute, parse_attribute, parse_values
from neuro.data.reading.formats.arff.tokens import MISSING, split_tokens
from neuro.data.reading.grid import Grid
from neuro.data.reading.limits import check_bytes, check_shape
from neuro.errors import UserError

_START = re.compile(r"(?:[ \t]*+(?:%.*+)?\n)*+\s*@relation", re.IGNORECASE)
_LINE = re.compile(r".*\n")
_BLOCK_CELLS = 500_000
_MAX_LINE_CHARACTERS = 2**22

Lines = Iterator[tuple[int, list[str]]]
"""The number and the tokens of each line that has any."""


def is_arff(text: str) -> bool:
    """Return whether the first thing after any comments is the name of a relation."""
    return bool(_START.match(text))


def read_arff(text: str) -> Grid:
    """Return the columns of an ARFF file, each of the kind that it declares."""
    lines = _lines(text)
    attributes = _read_header(lines)
    defaults = [attribute.sparse_default for attribute in attributes]
    # A short sparse row stands for a whole one, so the size is known only from the count of rows.
    n_sparse = len(re.findall(r"\n[ \t]*\{", text))
    check_shape(n_sparse, len(attributes))
    check_bytes(n_sparse * sum(map(len, defaults)), unpacked=True)

    numbers: list[int] = []
    blocks = []
    has_weights = False
    while batch := dict(islice(lines, _BLOCK_CELLS // len(attributes))):
        numbers += batch
        check_shape(len(numbers), len(attributes))
        has_weights = has_weights or any(map(_has_weight, batch.values()))
        rows = [_row(number, tokens, defaults) for number, tokens in batch.items()]
        cells = zip(attributes, zip(*rows, strict=True), strict=True)
        batch_numbers = list(batch)
        blocks.append([parse_values(attribute, column, batch_numbers) for attribute, column in cells])
    if not blocks:
        raise UserError("It has no rows of data.")

    columns = [pa.chunked_array(chunks) for chunks in zip(*blocks, strict=True)]
    return Grid(
        "ARFF",
        columns,
        np.array(numbers),
        names=[attribute.name for attribute in attributes],
        kinds={position: attribute.kind for position, attribute in enumerate(attributes)},
        levels={
            position: attribute.levels or tuple(filter(None, pc.unique(columns[position]).to_pylist()))
            for position, attribute in enumerate(attributes)
            if attribute.kind == "category"
        },
        notes=("Its rows have weights, which are not used: each row counts once.",) if has_weights else (),
    )


def _lines(text: str) -> Lines:
    for number, line in enumerate(_LINE.finditer(text), 1):
        if len(line[0]) > _MAX_LINE_CHARACTERS:
            raise UserError(f"Line {number:,} is longer than the limit of {_MAX_LINE_CHARACTERS:,} characters.")
        if tokens := split_tokens(line[0], number):
            yield number, tokens


def _read_header(lines: Lines) -> list[Attribute]:
    """Take the lines down to @data."""
    attributes: list[Attribute] = []
    for number, tokens in lines:
        keyword = tokens[0].lower()
        if keyword == "@data" and attributes:
            return attributes
        if keyword == "@attribute":
            attributes.append(parse_attribute(tokens[1:], number))
            check_shape(0, len(attributes))
    raise UserError("An ARFF file needs @attribute lines and then a @data line.")


def _has_weight(tokens: list[str]) -> bool:
    return len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}"


def _row(number: int, tokens: list[str], defaults: list[str]) -> list[str]:
    """Return one token for each attribute."""
    if _has_weight(tokens):
        tokens = tokens[:-3]
    if tokens[0] == "{":
        return _sparse_row(number, tokens, defaults)
    if len(tokens) != len(defaults):
        raise UserError(
            f"Line {number:,} has {len(tokens):,} cells, but the file declares {len(defaults):,} attributes. "
            f"In ARFF a gap is written {MISSING}, and a value with a space or a % needs quotes."
        )
    return tokens


def _sparse_row(number: int, tokens: list[str], defaults: list[str]) -> list[str]:
    """Return the whole row for one such as {1 X, 3 Y}."""
    if tokens[-1] != "}" or len(tokens) % 2:
        raise UserError(f"Line {number:,} is a sparse row, which needs pairs of a position and a value in braces.")
    row = defaults.copy()
    for position, value in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not position.isdecimal() or int(position[:12]) >= len(row):
            raise UserError(f"In line {number:,}, {position[:40]!r} is not a position from 0 to {len(row) - 1:,}.")
        row[int(position[:12])] = value
    return row
