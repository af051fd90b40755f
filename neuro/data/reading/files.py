"""From a file to a grid of cells. The content decides the format."""

from pathlib import Path

from neuro.data.reading.arff import is_arff, read_arff
from neuro.data.reading.decoding import decode
from neuro.data.reading.grid import Grid
from neuro.data.reading.limits import MAX_BYTES, check_bytes
from neuro.data.reading.options import Expectation, Reading
from neuro.data.reading.text import read_text
from neuro.errors import UserError

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".arff")
"""What a data folder lists. The content decides how a file is read, whatever its name."""


def _load(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"It cannot be read: {error.strerror}.") from None


def read_grid(file: bytes | Path, reading: Reading, expected: Expectation | None) -> Grid:
    """Return a file's cells."""
    content = file if isinstance(file, bytes) else _load(file)
    check_bytes(len(content))
    if content.startswith(b"PAR1"):
        from neuro.data.reading.parquet import read_parquet

        return read_parquet(content)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from neuro.data.reading.workbook import read_workbook

        return read_workbook(content, reading)
    if content.startswith((b"\x1f\x8b", b"BZh91", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")):
        raise UserError("It is compressed. Unpack it first.")
    text = decode(content)
    return read_arff(text) if is_arff(text) else read_text(text, reading, expected)
