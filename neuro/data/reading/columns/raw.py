"""A column before it has a kind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_SAMPLED_CELLS = 120


@dataclass(frozen=True, eq=False)
class RawColumn:
    """A column's cells as a file or a DataFrame holds them."""

    name: str
    cells: pa.ChunkedArray
    """Text, floats or timestamps. A null is a gap."""
    name_rows: Callable[[np.ndarray], str]
    """Words for the rows at some positions, such as "lines 4 and 9"."""
    stored_numbers: np.ndarray | None = None
    """Among text, the cells that hold a real number, written with a decimal point."""
    levels: tuple[str, ...] = ()
    """The labels that a schema declares. None of them is a gap, however it is spelt."""

    @property
    def is_text(self) -> bool:
        """Whether the cells still have to be read."""
        return bool(pa.types.is_string(self.cells.type))

    @cached_property
    def sample(self) -> list[str]:
        """Some filled cells from all over the column."""
        return sample_of(self.cells)

    @cached_property
    def written(self) -> "RawColumn":
        """The column without its real numbers, which say nothing about how its text is written."""
        if self.stored_numbers is None:
            return self
        return replace(self, cells=pc.if_else(self.stored_numbers, None, self.cells), stored_numbers=None)

    def without(self, gaps: tuple[str, ...]) -> "RawColumn":
        """Return the column with these cells blanked."""
        is_gap = pc.is_in(self.cells, pa.array(gaps, pa.string()))
        return replace(self, cells=pc.if_else(is_gap, None, self.cells)) if pc.any(is_gap).as_py() else self

    def quote(self, cell: str) -> str:
        """Return words such as "In column 'mass', '2 kg' in line 4"."""
        position = pc.index(self.cells, cell).as_py() if self.is_text else -1
        where = f" in {self.name_rows(np.array([position]))}" if position >= 0 else ""
        return f"In column {self.name!r}, {cell[:40]!r}{where}"


def sample_of(cells: pa.ChunkedArray) -> list[str]:
    """Return some filled cells from all over a column."""
    filled = cells.drop_null() if cells.null_count else cells
    if len(filled) <= _SAMPLED_CELLS:
        return filled.to_pylist()
    # A prime stride does not fall into step with a pattern in the rows.
    return filled.take(np.sort(np.arange(_SAMPLED_CELLS) * 104_729 % len(filled))).to_pylist()


def distinct_cells(cells: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """Return a column's different cells, and each row's position among them, with -1 for a gap."""
    encoded = cells.combine_chunks().dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.fill_null(-1).to_numpy()
