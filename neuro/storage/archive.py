"""The run file's container: a zip archive of named members, with a checksum over them."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from neuro.errors import UserError
from neuro.network.packing import require

MAX_UNPACKED_BYTES = 600 * 2**20
MANIFEST = "run.json"
CHECKSUM = "checksum.txt"
TABLE = "table.parquet"
SPLIT = "split.npy"
NAME = "name.txt"
EDITS = "edits.json"
ANNOTATIONS = (NAME, EDITS)
"""What the user has added to a run. They have no part in its result."""
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)
"""What reading a damaged archive can raise."""

_MAX_MANIFEST_BYTES = 32 * 2**20
_MAX_MEMBERS = 1000


def digest_of(content: bytes) -> str:
    """Return the SHA-256 of some bytes, in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def checksum(members: Mapping[str, bytes]) -> bytes:
    """Return the content of `checksum.txt` for these members.

    The manifest has the digests of the table and the split, so those two can come and go. So can the annotations.
    """
    names = sorted(members.keys() - {CHECKSUM, TABLE, SPLIT, *ANNOTATIONS})
    return "".join(f"{digest_of(members[name])}  {name}\n" for name in names).encode()


def zipped(members: Mapping[str, bytes], onto: bytes = b"") -> bytes:
    """Return a zip archive of these members, added to the archive `onto` if there is one."""
    buffer = io.BytesIO(onto)
    with zipfile.ZipFile(buffer, "a") as archive:
        for name, content in members.items():
            method = zipfile.ZIP_STORED if name.endswith((".parquet", ".neuro")) else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method, compresslevel=2)
    return buffer.getvalue()


def unzipped(source: bytes | Path) -> dict[str, bytes]:
    """Return a run file's members by name. One that is too large or damaged is refused."""
    try:
        size = len(source) if isinstance(source, bytes) else source.stat().st_size
        check_size(size, MAX_UNPACKED_BYTES)
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            members = archive.infolist()
            check_size(sum(member.file_size for member in members), MAX_UNPACKED_BYTES)
            check_size(archive.getinfo(MANIFEST).file_size, _MAX_MANIFEST_BYTES)
            require(len(members) <= _MAX_MEMBERS, "its list of members")
            return {member.filename: read_member(archive, member) for member in members}
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise UserError(f"It cannot be read: {error.strerror}.") from None
    except UserError:
        raise
    except ZIP_ERRORS:
        raise UserError("It is not a run file, or it is cut short or damaged.") from None


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Return one member of an archive. It never unpacks to more than the size that it states."""
    require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "its kind of compression")
    return archive.open(member).read(member.file_size + 1)


def check_size(size: int, limit: int) -> None:
    """Refuse a number of bytes that is over the limit."""
    if size > limit:
        raise UserError(f"It holds {size / 2**20:,.0f} MB, and the limit is {limit // 2**20} MB.")


def array_bytes(array: np.ndarray) -> bytes:
    """Return an array in NumPy's `.npy` format."""
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def flat_array(content: bytes, name: str) -> np.ndarray:
    """Return the flat array in an `.npy` file. `np.load` would take as much memory as the header asks for."""
    buffer = io.BytesIO(content)
    with suppress(Exception):  # The header is Python source, which can fail in many ways.
        if np.lib.format.read_magic(buffer) == (1, 0):
            shape, _, dtype = np.lib.format.read_array_header_1_0(buffer)
            if dtype.str in ("<i4", "<i8", "<f8") and shape == ((len(content) - buffer.tell()) / dtype.itemsize,):
                return np.frombuffer(content, dtype, offset=buffer.tell())
    raise UserError(f"It is damaged: {name[:80]} cannot be right.")
