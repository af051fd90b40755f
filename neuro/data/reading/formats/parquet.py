"""Parquet. Numbers and dates keep their types, and everything else becomes text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from neuro.data.cells.format import Kind
from neuro.data.reading.grid import Grid, trimmed
from neuro.data.reading.limits import MAX_BYTES, check_bytes, check_shape
from neuro.errors import UserError


def read_parquet(content: bytes) -> Grid:
    """Return the columns of a Parquet file."""
    try:
        table, nested = read_flat_columns(content)
        columns = [_plain(column) for column in table.columns]
    except UserError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise UserError("It is a damaged or unusual Parquet file. Save it again, or as CSV.") from None
    names = ["" if name.startswith("__index_level_") else name for name in table.column_names]
    declared = [position for position, column in enumerate(columns) if pa.types.is_timestamp(column.type)]
    kinds: dict[int, Kind] = dict.fromkeys(declared, "date")
    notes = tuple(f"Column {name!r} holds lists, records or bytes, and was not read." for name in nested)
    return Grid("Parquet", columns, 1 + np.arange(len(table)), names=names, kinds=kinds, notes=notes)


def read_flat_columns(content: bytes, limit: int = MAX_BYTES) -> tuple[pa.Table, list[str]]:
    """Return the columns that hold one plain value in each cell, and the names of the others."""
    file = pyarrow.parquet.ParquetFile(pa.py_buffer(content))
    metadata = file.metadata
    fields = list(file.schema_arrow)
    check_shape(metadata.num_rows, len(fields))
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    check_bytes(size, limit, unpacked=True)
    flat = [field.name for field in fields if _is_flat(field.type)]
    # As a dictionary, a long text that repeats a million times is measured before it is unpacked.
    table = pyarrow.parquet.ParquetFile(pa.py_buffer(content), read_dictionary=flat).read(list(dict.fromkeys(flat)))
    table.validate(full=True)  # Reading does not check that text is UTF-8.
    chunks = [chunk for column in table.columns if pa.types.is_dictionary(column.type) for chunk in column.chunks]
    lengths = (pc.binary_length(chunk.dictionary.cast(pa.string())).take(chunk.indices) for chunk in chunks)
    check_bytes(sum(pc.sum(length).as_py() or 0 for length in lengths), limit, unpacked=True)
    return table, [field.name for field in fields if not _is_flat(field.type)]


def _is_flat(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_duration(kind):
        return pc.divide(column.cast(pa.duration("us"), safe=False).cast(pa.int64()), 1e6)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    return trimmed(column.cast(pa.string()))
