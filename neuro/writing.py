"""The one way that Neuro writes a file: to a draft, which then takes the file's place."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from neuro.errors import UserError

DRAFT_SUFFIX = ".part"
_STANDARD_OUTPUT, _STANDARD_ERROR = 1, 2


@contextmanager
def atomic_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Open a file for writing. Whenever the process or the disk gives out, the path has its old content or the new.

    A symbolic link is followed. A file that exists keeps its permissions, and a new one gets `mode` less the umask.
    """
    target = Path(os.path.realpath(path))
    with _draft_beside(target) as draft:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            with suppress(OSError):  # The target may be new, and some file systems have no permissions.
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Write a whole file through `atomic_file`."""
    with atomic_file(path, mode) as file:
        file.write(content)


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """The name owes nothing to the target's, which may already be as long as a name can be."""
    draft = target.with_name(f".neuro-{secrets.token_hex(8)}{DRAFT_SUFFIX}")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


class Output:
    """A file that the user asked for. It is tried when it is made, so make it before the work starts.

    A stream, such as a pipe, a device or the command's own standard output, is written to and never replaced.
    """

    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path = path
        with self._explaining_errors():
            status = _status(path)
            if status and stat.S_ISDIR(status.st_mode):
                raise UserError(f"{path} cannot be written: it is a folder.")
            if path.is_file() and any(_is_same_file(path, source) for source in inputs):
                raise UserError(f"{path} is also an input, which would be lost. Choose another name.")
            self._descriptor = _open_descriptor(path) if status else None
            self.is_stream = self._descriptor is not None or (status is not None and not path.is_file())
            self._try_writing()

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Open it for writing in pieces."""
        with self._explaining_errors(), self._opened() as file:
            yield file

    def write(self, content: bytes) -> None:
        """Write all of it at once."""
        with self.open() as file:
            file.write(content)

    def _opened(self) -> AbstractContextManager[BinaryIO]:
        if self._descriptor is not None:
            return open(self._descriptor, "wb", closefd=False)
        return self.path.open("wb") if self.is_stream else atomic_file(self.path)

    def _try_writing(self) -> None:
        # Opening a named pipe would wait for its reader, and closing it would send that reader away.
        if self._descriptor is not None or self.path.is_fifo():
            return
        if self.path.exists():
            os.close(os.open(self.path, os.O_WRONLY))
        if not self.is_stream:
            with _draft_beside(Path(os.path.realpath(self.path))) as draft:
                draft.write_bytes(b"\n")

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise  # The reader has seen enough, and Typer then ends the command quietly.
        except OSError as error:
            raise UserError(f"{self.path} cannot be written: {error.strerror or error}.") from None


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def _is_same_file(path: Path, other: Path | int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(other) if isinstance(other, int) else other.stat())
    except (OSError, ValueError):
        return False


def _open_descriptor(path: Path) -> int | None:
    """Return the descriptor by which the shell gave this process the file, as with `/dev/stdout` or `/dev/fd/3`."""
    if _is_same_file(path.parent, Path("/dev/fd")):
        return int(path.name)
    return next((number for number in (_STANDARD_OUTPUT, _STANDARD_ERROR) if _is_same_file(path, number)), None)
