"""A table and a split as bytes, so that a stored run never depends on how a later reader would read its file."""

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
    columns = [pa.array(column).cast(_TYPES[column.dtype.kind]) for _, column in table.frame.items()]
    buffer, labels = io.BytesIO(), [name for name, column in table.frame.items() if column.dtype.kind == "O"]
    pyarrow.parquet.write_table(
        pa.table(columns, table.names), buffer, compression="zstd", use_dictionary=labels, store_schema=False
    )
    return buffer.getvalue()


def unpack_frame(content: bytes) -> Table:
    try:
        stored, nested = read_flat_columns(content, MAX_STORED_BYTES)
        columns = [own.cast(pa.string()) if pa.types.is_dictionary(own.type) else own for own in stored.columns]
        is_plain = not nested and all(column.type in _TYPES.values() for column in columns)
        if is_plain and len(set(stored.column_names)) == len(columns):
            frame = pa.table(columns, stored.column_names).to_pandas(split_blocks=True)
            if not any(np.isinf(column).any() for _, column in frame.select_dtypes("float").items()):
                return Table(frame)
    except (pa.ArrowException, OSError, ValueError):
        pass
    raise UserError("It is damaged: its table cannot be read.")
