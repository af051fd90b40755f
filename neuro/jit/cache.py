"""The cache of compiled code on disk. Every file ends in a checksum, and a damaged one is compiled again."""

import hashlib
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import cpu_target

from neuro.paths import PACKAGE

_CHECKSUM_BYTES = 4


def _cache_key() -> str:
    """Return a digest of all that numba's own key follows, and of the callees in other files, which it does not."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    digest = hashlib.sha256(repr((__file__, sys.version, numba.__version__, processor)).encode())
    for folder in ("jit", "network", "tasks", "algorithms"):
        for path in sorted((PACKAGE / folder).rglob("*.py")):
            source = path.read_bytes()
            # Most tasks are plain Python, and editing one of those need not compile everything again.
            if folder != "tasks" or b"neuro.jit" in source:
                digest.update(source)
    return digest.hexdigest()[:16]


CACHE_FOLDER = platformdirs.user_cache_path("neuro", appauthor=False) / "compiled" / _cache_key()
_files_in_use: set[str] = set()
"""The files that hold the code which this process has loaded or compiled."""


def _with_checksum(content: bytes) -> bytes:
    return content + zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def _read_checked(path: Path) -> bytes:
    """Return a file without its checksum, or no bytes if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return b""
    content = stored[:-_CHECKSUM_BYTES]
    return content if stored == _with_checksum(content) else b""


class _CheckedFiles(IndexDataCacheFile):
    """One function's index and data files. numba's own class would raise on a damaged file, or run its contents."""

    def _load_index(self) -> dict[Any, str]:
        _files_in_use.add(self._index_path)
        return super()._load_index() if _read_checked(Path(self._index_path)) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _read_checked(Path(self._data_path(name))) else None

    def _data_path(self, name: str) -> str:
        path = super()._data_path(name)
        _files_in_use.add(path)
        return path

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[io.BytesIO]:
        buffer = io.BytesIO()
        yield buffer
        # On a full disk the code still runs. Unpickling ignores the checksum at the end.
        with suppress(OSError), super()._open_for_write(filepath) as file:
            file.write(_with_checksum(buffer.getvalue()))


class CheckedCache(FunctionCache):
    """numba's cache for one function, kept in `CACHE_FOLDER` and checked before it is loaded."""

    def __init__(self, function: Callable[..., Any]) -> None:
        # numba reads the folder here. Restoring it leaves the caller's own numba code where it was.
        previous_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(CACHE_FOLDER)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = previous_folder
        self._cache_file = _CheckedFiles(
            self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp()
        )


def write_receipt(name: str) -> None:
    """Record under this name which files hold the code that this process has used so far."""
    paths = [path.removeprefix(f"{CACHE_FOLDER}{os.sep}") for path in sorted(_files_in_use)]
    with suppress(OSError):
        (CACHE_FOLDER / f"{name}.done").write_bytes(_with_checksum(os.fsencode("\n".join(paths))))


def has_valid_receipt(name: str) -> bool:
    """Return whether there is a receipt of this name, and every file that it lists is whole."""
    paths = _read_checked(CACHE_FOLDER / f"{name}.done").splitlines()
    return bool(paths) and all(_read_checked(CACHE_FOLDER / os.fsdecode(path)) for path in paths)
