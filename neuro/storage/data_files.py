"""The store's `data` folder, in which each file is named by the SHA-256 of its content."""

import hashlib
from pathlib import Path

from neuro.errors import UserError
from neuro.storage.archive import digest_of
from neuro.writing import write_atomically


class DataFiles:
    """Tables, splits and uploads. A file whose content does not match its name counts as missing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._checks: dict[str, tuple[tuple[int, ...], bool]] = {}
        """By digest: the file's status when it was last hashed, and whether it was intact."""

    def path(self, digest: str) -> Path:
        """Return where a file is kept."""
        return self.folder / digest

    def is_intact(self, digest: str) -> bool:
        """Return whether a file is there and whole. It is hashed again only once its size or its times change."""
        try:
            with self.path(digest).open("rb") as file:
                status = self.path(digest).stat()
                signature = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
                checked_signature, is_intact = self._checks.get(digest, ((), False))
                if checked_signature != signature:
                    is_intact = hashlib.file_digest(file, "sha256").hexdigest() == digest
                    self._checks[digest] = (signature, is_intact)
                return is_intact
        except OSError:
            return False

    def distrust(self, digest: str) -> None:
        """Have the next check hash the file. A failing disk changes bytes, and leaves the times as they were."""
        self._checks.pop(digest, None)

    def read(self, digest: str) -> bytes | None:
        """Return a file's content, or None if it is missing or damaged."""
        try:
            content = self.path(digest).read_bytes()
        except OSError:
            return None
        if digest_of(content) != digest:
            self.distrust(digest)
            return None
        return content

    def write(self, digest: str, content: bytes) -> None:
        """Store a file, in place of a damaged one if there is one."""
        if digest_of(content) != digest:
            raise UserError("The stored copy of the table is damaged. Upload the table again.")
        write_atomically(self.path(digest), content)
        self.distrust(digest)
