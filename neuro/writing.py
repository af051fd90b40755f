"""The one way that Neuro writes a file: to a draft, which then takes the file's place."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from neuro.errors import UserError


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file for writing. Whenever the process or the disk gives out, the path has its old content or the new."""
    draft = path.with_name(f".neuro-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    """Write a whole file through `atomic_file`."""
    with atomic_file(path) as file:
        file.write(content)


class Output:
    """A file that the user asked for. It is checked when it is made, so make it before the work starts."""

    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path = path
        for source in inputs:
            if path.exists() and source.exists() and path.samefile(source):
                raise UserError(f"{path} is also an input, which would be lost. Choose another name.")

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Open it for writing in pieces."""
        try:
            with atomic_file(self.path) as file:
                yield file
        except OSError as error:
            raise UserError(f"{self.path} cannot be written: {error.strerror}.") from None
