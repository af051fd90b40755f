"""Compressed files: gzip and zip. Nothing is unpacked past the limit on a file's size."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from neuro.data.names import listed_briefly
from neuro.data.reading.limits import MAX_BYTES, check_bytes
from neuro.errors import UserError

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
_OTHER_ARCHIVES = (b"BZh91", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd", b"Rar!\x1a")
_WORKBOOK_PARTS = ("xl/workbook.", "xl/worksheets/", "content.xml")
_DOCUMENTS = ("readme", "license", "licence")
_LISTED_TABLES = 8


def is_archive(content: bytes) -> bool:
    """Return whether it is an archive of any kind. A workbook is not one, though it may be a zip file."""
    if content.startswith(ZIP):
        with open_zip(content) as archive:
            return not any(name.lower().startswith(_WORKBOOK_PARTS) for name in archive.namelist())
    is_tar = content.startswith((b"ustar\0", b"ustar  \0"), 257)
    return is_tar or content.startswith((GZIP, *_OTHER_ARCHIVES))


def unpack(content: bytes, suffixes: tuple[str, ...]) -> bytes:
    """Return the one table in an archive. `suffixes` tell a table from the files that come with it."""
    if content.startswith(GZIP):
        table = _gunzip(content)
    elif content.startswith(ZIP):
        with open_zip(content) as archive:
            table = read_member(archive, _only_table(archive, suffixes))
    else:
        raise UserError("It is an archive or compressed, but not as .gz or .zip. Unpack it first.")
    if is_archive(table):
        raise UserError("It holds another archive. Unpack it first.")
    return table


@contextmanager
def open_zip(content: bytes) -> Iterator[zipfile.ZipFile]:
    """Open a zip file. Damage that shows while it is open is reported to the user."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except UserError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError):
        raise UserError("It is a damaged workbook or zip file.") from None


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Return one file of a zip file."""
    check_bytes(member.file_size, unpacked=True)
    if member.flag_bits & 1:
        raise UserError("It is protected by a password. Save a copy without one.")
    # zipfile unpacks the other methods with no bound, as it does when `read` is given no size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError("It is compressed by an unusual method. Unpack it first.")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _gunzip(content: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as file:
            table = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise UserError("It is a damaged compressed file.") from None
    if len(table) > MAX_BYTES:
        raise UserError(f"It unpacks to more than the limit of {MAX_BYTES // 2**20} MB.")
    return table


def _only_table(archive: zipfile.ZipFile, suffixes: tuple[str, ...]) -> zipfile.ZipInfo:
    files = [member for member in archive.infolist() if _may_be_table(member.filename)]
    tables = [member for member in files if member.filename.lower().endswith(suffixes)] or files
    if not tables:
        raise UserError("It is a zip file with no table in it.")
    if len(tables) > 1:
        names = listed_briefly([repr(member.filename) for member in tables], _LISTED_TABLES)
        raise UserError(f"It holds several files: {names}. Unpack it and choose one table.")
    return tables[0]


def _may_be_table(name: str) -> bool:
    path = PurePosixPath(name)
    is_hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return not (name.endswith("/") or is_hidden or path.stem.lower() in _DOCUMENTS)
