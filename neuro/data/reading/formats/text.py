"""Delimited and space-aligned text."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from neuro.data.reading.formats.comments import end_of_comments, without_comments
from neuro.data.reading.formats.separators import CHARACTERS, find_separator, prepare, split_line, split_lines
from neuro.data.reading.grid import Block, Grid, block_of, cell_names, in_threads, join_blocks
from neuro.data.reading.limits import MAX_COLUMNS, check_shape
from neuro.data.reading.options import Expectation, ReadOptions, Separator
from neuro.data.reading.spelling import is_value
from neuro.errors import UserError

_BLOCK_CHARACTERS = 2**21
_WIDE_BLOCK_CHARACTERS = 2**23
_LINES_OF_WIDE_BLOCK = range(20, 400)
"""How many lines of a wide table fit in a block. With fewer, a line may be past the limit."""
_MAX_LINE_CHARACTERS = 2**20
_SAMPLED_LINES = 60


class _Piece(NamedTuple):
    span: slice
    lines: range
    has_odd_quote: bool


def read_text(text: str, read_options: ReadOptions, expected: Expectation | None) -> Grid:
    """Return the cells of a text, without the comments at its top."""
    start = end_of_comments(text, read_options)
    sample = _sample(text, start)
    top = text[:start].split("\n")[-_SAMPLED_LINES:-1] + sample[:_SAMPLED_LINES]
    separator = read_options.separator or find_separator(sample, top, expected)
    n_skipped, text = without_comments(text, start, separator, read_options.header, expected)
    notes = []
    if n_skipped:
        notes.append(f"Comments above the table were skipped, down to line {n_skipped}.")
    if separator == "semicolon" and text[: text.find("\n")].endswith(",,"):
        text = re.sub(r",+\n", "\n", text)
        notes.append("Stray commas at the ends of lines were set aside.")
    text = _with_cell_above_row_names(text, separator)
    # In a single column to predict, an empty line is a row with a gap.
    keeps_empty = expected is not None and len(expected.names) == 1
    pieces = _pieces(text, 1 + n_skipped)
    blocks = in_threads(lambda piece: _split(text, piece, separator, keeps_empty), pieces, len(text))
    if not blocks:
        raise UserError("It is empty.")
    return Grid("text", *join_blocks(blocks), found=ReadOptions(separator=separator), notes=tuple(notes))


def _sample(text: str, start: int) -> list[str]:
    """Return lines from the top and from the middle."""
    top = text[start : start + _MAX_LINE_CHARACTERS // 4].split("\n", _SAMPLED_LINES)
    middle = max(start + sum(map(len, top[:-1])) + len(top) - 2, len(text) // 2)
    later = text[middle : middle + _MAX_LINE_CHARACTERS // 4].split("\n", _SAMPLED_LINES)[1:-1]
    return [line for line in (top[:-1] or top) + later if line.strip()]


def _with_cell_above_row_names(text: str, separator: Separator) -> str:
    """Return the text with an empty name added if it lacks one above quoted row names, as R's write.table does."""
    lines = text[:_MAX_LINE_CHARACTERS].split("\n", _SAMPLED_LINES)[:-1] if text.startswith('"') else []
    if len(lines) < 2 or not lines[0].endswith('"') or not all(line.startswith('"') for line in lines):
        return text
    header, *rows = (split_line(line, separator) for line in lines)
    is_title = len(header) == 1 and not any(map(is_value, rows[0]))
    if not is_title and all(len(row) == len(header) + 1 for row in rows) and len({row[0] for row in rows}) == len(rows):
        return f'""{CHARACTERS[separator]}{text}'
    return text


def _pieces(text: str, line: int) -> Iterator[_Piece]:
    """Yield runs of whole lines that end outside quotes."""
    start = 0
    has_quotes = '"' in text
    # Each piece costs some time for every column, so long lines make longer pieces.
    is_wide = text.count("\n", 0, _BLOCK_CHARACTERS) in _LINES_OF_WIDE_BLOCK
    size = _WIDE_BLOCK_CHARACTERS if is_wide else _BLOCK_CHARACTERS
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        quotes = text.count('"', start, end) if has_quotes else 0
        latest_end = min(len(text), end + _MAX_LINE_CHARACTERS // 8)
        while quotes % 2 and end < latest_end:
            last = end
            end = text.find("\n", last) + 1
            quotes += text.count('"', last, end)
        n_lines = text.count("\n", start, end)
        if end - start > size + 2 * _MAX_LINE_CHARACTERS:
            raise UserError(f"Line {line + n_lines - 1:,} is longer than the limit of 2 MB.")
        yield _Piece(slice(start, end), range(line, line + n_lines), bool(quotes % 2))
        start = end
        line = line + n_lines


def _split(text: str, piece: _Piece, separator: Separator, keeps_empty: bool) -> Block:
    part = prepare(text[piece.span], separator)
    block = None if piece.has_odd_quote else _split_even_lines(part, piece.lines, separator)
    return block or _split_any_lines(part, piece.lines.start, separator, keeps_empty)


def _split_even_lines(piece: str, lines: range, separator: Separator) -> Block | None:
    """Return the cells if every line has as many. Arrow then splits them five times as fast as the csv module."""
    width = len(split_line(piece[: piece.find("\n")], separator))
    has_margins = "  " in piece if separator == "spaces" else '"' in piece and ' "' in piece
    if has_margins or not 1 < width <= MAX_COLUMNS:
        return None
    names = cell_names(width)
    try:
        cells = pyarrow.csv.read_csv(
            pa.py_buffer(piece.encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2**24, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=CHARACTERS[separator], newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if len(cells) != len(lines):
        return None
    return Block(cells, np.arange(lines.start, lines.stop), np.full(len(lines), width))


def _split_any_lines(piece: str, first_line: int, separator: Separator, keeps_empty: bool) -> Block:
    lines = [f"{line}\n" for line in piece[:-1].split("\n")]
    reader = split_lines(lines, separator, strict=True)
    rows = []
    numbers = []
    done = 0
    widest = 0
    while done < len(lines):
        try:
            row = next(reader)
        except csv.Error:
            row = _split_loosely(lines[done : reader.line_num], first_line + done, separator)  # type: ignore[attr-defined]
        if len(row) > MAX_COLUMNS and not any(row[MAX_COLUMNS:]):
            row = row[:MAX_COLUMNS]
        if len(row) == 1 and not lines[done].strip():
            row = []
        if row or keeps_empty:
            if len(row) > widest:
                widest = len(row)
                check_shape(len(lines) // 2, widest)
            rows.append(row)
            numbers.append(first_line + done)
        done = reader.line_num  # type: ignore[attr-defined]
    return block_of(rows, numbers)


def _split_loosely(lines: list[str], line: int, separator: Separator) -> list[str]:
    """Return a row that has text after a closing quote. An open quote would swallow the rows below, and is refused."""
    if len(lines) > 1 or lines[0].count('"') % 2:
        raise UserError(f"Line {line:,} opens a quote that is never properly closed.")
    if len(lines[0]) > csv.field_size_limit():
        raise UserError(f"Line {line:,} has a cell of more than {csv.field_size_limit():,} characters.")
    return split_line(lines[0].rstrip("\n"), separator)
