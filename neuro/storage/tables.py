"""A table as bytes, so that a stored run never depends on how a later reader would read its file."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from neuro.data.reading.formats.parquet import read_flat_columns
from neuro.data.reading.limits import MAX_CELLS
from neuro.data.table import Table
from neuro.errors import UserError

MAX_STORED_BYTES = 10 * MAX_CELLS
_TYPES = {"f": pa.float64(), "i": pa.float64(), "M": pa.timestamp("us"), "O": pa.string()}


def pack_frame(table: Table) -> bytes:
    """Return a table's cells as Parquet."""
    columns = [pa.array(column).cast(_TYPES[column.dtype.kind]) for _, column in table.frame.items()]
    labels = [name for name, column in table.frame.items() if column.dtype.kind == "O"]
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(
        pa.table(columns, table.names), buffer, compression="zstd", use_dictionary=labels, store_schema=False
    )
    return buffer.getvalue()


def unpack_frame(content: bytes) -> Table:
    """Return the table that `pack_frame` packed. Anything else is refused as damaged."""
    try:
        stored, nested = read_flat_columns(content, MAX_STORED_BYTES)
        columns = [
            column.cast(pa.string()) if pa.types.is_dictionary(column.type) else column for column in stored.columns
        ]
        is_plain = not nested and all(column.type in _TYPES.values() for column in columns)
        if is_plain and len(set(stored.column_names)) == len(columns):
            frame = pa.table(columns, stored.column_names).to_pandas(split_blocks=True)
            if not any(np.isinf(column).any() for _, column in frame.select_dtypes("float").items()):
                return Table(frame)
    except (pa.ArrowException, OSError, ValueError):
        pass
    raise UserError("It is damaged: its table cannot be read.")
