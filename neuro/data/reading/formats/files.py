"""From a file to a grid of cells. The content decides the format."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from neuro.data.reading.advice import SET_ENCODING
from neuro.data.reading.formats.archives import ZIP, is_archive, unpack
from neuro.data.reading.formats.arff import is_arff, read_arff
from neuro.data.reading.formats.decoding import decode
from neuro.data.reading.formats.text import read_text
from neuro.data.reading.grid import Grid
from neuro.data.reading.limits import MAX_BYTES, check_bytes
from neuro.data.reading.options import Expectation, ReadOptions
from neuro.errors import UserError

SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".gz", ".zip"),
)
"""What a data folder lists. The content decides how a file is read, whatever its name."""

_PARQUET = b"PAR1"
_XLS = b"\xd0\xcf\x11\xe0"


class Outline(NamedTuple):
    """What decides which corrections a file can take."""

    format: str = "text"
    sheets: tuple[str, ...] = ()


def read_outline(file: bytes | Path) -> Outline:
    """Return a file's format and sheets without reading a table. What is not known otherwise counts as text."""
    from neuro.data.reading.formats.workbook import filled_sheets, open_workbook

    content = _unpacked(file)
    if content.startswith(_PARQUET):
        return Outline("Parquet")
    if content.startswith((ZIP, _XLS)):
        return Outline("workbook", filled_sheets(open_workbook(content)))
    return Outline()


def read_grid(file: bytes | Path, read_options: ReadOptions, expected: Expectation | None) -> Grid:
    """Return a file's cells."""
    content = _unpacked(file)
    if content.startswith(_PARQUET):
        from neuro.data.reading.formats.parquet import read_parquet

        return read_parquet(content)
    if content.startswith((ZIP, _XLS)):
        from neuro.data.reading.formats.workbook import read_workbook

        return read_workbook(content, read_options)
    return _read_encoded(content, read_options, expected)


def _unpacked(file: bytes | Path) -> bytes:
    content = file if isinstance(file, bytes) else _load(file)
    check_bytes(len(content))
    return unpack(content, SUFFIXES) if is_archive(content) else content


def _load(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"It cannot be read: {error.strerror}.") from None


def _read_encoded(content: bytes, read_options: ReadOptions, expected: Expectation | None) -> Grid:
    text, encoding = decode(content, read_options.encoding, expected.found.encoding if expected else None)
    grid = read_arff(text) if is_arff(text) else read_text(text, read_options, expected)
    notes = grid.notes
    if encoding and not read_options.encoding:
        notes = (f"It was read in the encoding {encoding}. If any letters look wrong, {SET_ENCODING}.", *notes)
    return replace(grid, found=replace(grid.found, encoding=encoding), notes=notes)
