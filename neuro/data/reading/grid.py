"""A file's cells before any meaning is given to them."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro.data.cells.format import Kind
from neuro.data.reading.limits import MAX_OTHER_LINES, check_shape
from neuro.data.reading.options import ReadOptions
from neuro.words import listed

_LISTED_LINES = 3
_LEAST_THREADED_SIZE = 20_000
_THREADS = min(pa.cpu_count(), 4)
Item = TypeVar("Item")
Result = TypeVar("Result")


class Block(NamedTuple):
    """Some rows of text cells, each with its line in the file and the number of cells that it had there."""

    cells: pa.Table
    lines: np.ndarray
    lengths: np.ndarray


class SetAsideRow(NamedTuple):
    """A row below the header that is not read as data."""

    line: int
    reason: str
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    """A file's cells by column, with the line of each row and whatever the format says about them."""

    format: str
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    lengths: np.ndarray | None = None
    """Only lines of text can have too few or too many cells."""
    names: list[str] | None = None
    """Given by formats that have a schema, and otherwise by `find_table`."""
    kinds: dict[int, Kind] = field(default_factory=dict)
    """What the schema declares, by position."""
    found: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    set_aside: tuple[SetAsideRow, ...] = ()
    stored_numbers: np.ndarray | None = None
    """For a workbook, by line and position: whether the cell holds a real number. Its text has a decimal point."""
    levels: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The labels that the schema declares, by position. None of them is a gap, however it is spelt."""

    @property
    def line_noun(self) -> str:
        """What messages call a row of this file."""
        return "row" if self.lengths is None else "line"

    def name_lines(self, lines: Sequence[int] | np.ndarray) -> str:
        """Return words such as "line 4" or "lines 4, 9, 12 and 30 more"."""
        words = [f"{line:,}" for line in lines[:_LISTED_LINES]]
        if len(lines) > _LISTED_LINES:
            words.append(f"{len(lines) - _LISTED_LINES:,} more")
        noun = f"{self.line_noun}s" if len(lines) > 1 else self.line_noun
        return f"{noun} {listed(words)}"


def cell_names(count: int) -> list[str]:
    """Return names for the columns of a block, which are their positions."""
    return [str(position) for position in range(count)]


def block_of(rows: Sequence[Sequence[str]], lines: Sequence[int]) -> Block:
    """Return rows as a block, with empty cells after the short ones."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    check_shape(len(rows), int(lengths.max(initial=0)), spare_rows=MAX_OTHER_LINES)
    columns = [pa.array(cells, pa.string()) for cells in zip_longest(*rows, fillvalue="")]
    return Block(pa.table(columns, cell_names(len(columns))), np.array(lines, np.int64), lengths)


def join_blocks(blocks: Sequence[Block]) -> tuple[list[pa.ChunkedArray], np.ndarray, np.ndarray]:
    """Return the trimmed columns, the lines and the lengths of all the blocks."""
    lines = np.concatenate([block.lines for block in blocks])
    lengths = np.concatenate([block.lengths for block in blocks])
    check_shape(len(lines), max(block.cells.num_columns for block in blocks), spare_rows=MAX_OTHER_LINES)
    cells = pa.concat_tables([block.cells for block in blocks], promote_options="default")
    return in_threads(trimmed, cells.columns, len(lines)), lines, lengths


def has_cells(column: pa.ChunkedArray) -> bool:
    """Return whether a column holds anything but empty text."""
    return column.type != "string" or bool(pc.max(pc.binary_length(column)).as_py())


def trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return cells without the blanks around them, and with empty text for nulls."""
    return pc.utf8_trim(cells.fill_null("") if cells.null_count else cells, " \t\n\0\x1a\xa0\u202f\u3000\u200b\ufeff")


def in_threads(work: Callable[[Item], Result], items: Iterable[Item], size: int) -> list[Result]:
    """Return the result of the work on each item, in threads once `size` makes that pay. Arrow releases the GIL."""
    if size < _LEAST_THREADED_SIZE:
        return list(map(work, items))
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, items))
