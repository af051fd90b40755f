"""The folder of stored work: its SQLite index, and the files that the index names.

Files are written before the index names them, so a crash at any moment leaves everything listed whole.
"""

import logging
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from neuro.errors import UserError
from neuro.storage.data_files import DataFiles
from neuro.storage.index import DATA, FOLDERS, RUNS, ItemTable, bring_up_to_date, entry_path, write_entry
from neuro.storage.run_file import SUFFIX
from neuro.writing import DRAFT_SUFFIX

QUOTA_VARIABLE = "NEURO_QUOTA_MB"
DEFAULT_QUOTA_MB = 2000

_ITEM_ID_COLUMNS = {
    "runs": "id",
    "uploads": "id",
    "experiments": "id",
    "replicates": "experiment",
    "holdings": "holder",
}
_USAGE = """SELECT (SELECT total(bytes) FROM runs WHERE owner = :owner)
    + (SELECT total(bytes) FROM experiments WHERE owner = :owner)
    + (SELECT total(bytes) FROM (SELECT DISTINCT digest, bytes FROM holdings WHERE owner = :owner))"""


class Visitor(NamedTuple):
    """A browser, and whether it came by the owner link."""

    id: str
    sees_all: bool = False


class Database:
    """The folder of stored work. It rebuilds an index that is missing or damaged."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.data = DataFiles(home / DATA)
        self._index_path = home / "index.sqlite"
        self._is_checked = False
        """Whether the whole index has been read and found sound, which is too slow to do at every use."""
        self._opening = threading.Lock()

    @property
    def quota(self) -> int:
        """How many bytes each browser may store."""
        try:
            return int(float(os.environ.get(QUOTA_VARIABLE, DEFAULT_QUOTA_MB)) * 2**20)
        except (ValueError, OverflowError):
            raise UserError(f"{QUOTA_VARIABLE} must be a number.") from None

    def usage(self, owner: str) -> int:
        """Return how many bytes an owner has stored."""
        with self.index() as index:
            return int(index.execute(_USAGE, {"owner": owner}).fetchone()[0])

    @contextmanager
    def index(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Open the index for one transaction, which a failure undoes.

        A writer holds the lock throughout, so that servers may share a folder. Files are written only under that lock.
        """
        with explained():
            self._prepare()
            try:
                with self._connection() as index:
                    bring_up_to_date(index, self.home)
                    index.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                    yield index
                    index.execute("COMMIT")
            except sqlite3.DatabaseError as error:
                if not _means_damage(error):
                    raise
                self._is_checked = False
                raise UserError("The index of stored runs is damaged. Try again, and it is rebuilt.") from None

    def _connection(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self._index_path, timeout=20, isolation_level=None))

    def _prepare(self) -> None:
        for folder in (self.home, *(self.home / name for name in FOLDERS)):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        with self._opening:
            if not self._is_index_sound():
                self._set_index_aside()
            if not self._is_checked:
                self._remove_drafts()
                self._is_checked = True

    def _is_index_sound(self) -> bool:
        try:
            with self._connection() as index:
                index.execute("SELECT count(*) FROM sqlite_master").fetchall()
                return self._is_checked or index.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        except sqlite3.DatabaseError as error:
            if not _means_damage(error):
                raise
            return False

    def _set_index_aside(self) -> None:
        aside = self.home / f"index-damaged-{time.strftime('%Y-%m-%d')}-{secrets.token_hex(4)}.sqlite"
        self._index_path.replace(aside)
        logging.getLogger(__name__).warning("The index of stored runs is damaged. It is kept as %s.", aside)

    def _remove_drafts(self) -> None:
        """While the lock is held nobody is writing, so every draft is one that a crash left."""
        drafts = [path for name in FOLDERS for path in (self.home / name).glob(f".*{DRAFT_SUFFIX}")]
        if drafts:
            with suppress(OSError, sqlite3.OperationalError), self._connection() as index:
                index.execute("BEGIN IMMEDIATE")
                for path in drafts:
                    path.unlink(missing_ok=True)

    def hold(
        self,
        index: sqlite3.Connection,
        table: ItemTable,
        holder: str,
        digests: Mapping[str, str],
        make: Callable[[str], bytes],
    ) -> None:
        """Store the files of a run, an upload or an experiment that has just been given its row in `table`.

        Data files are shared. `make` gives the content of each part that is missing or damaged.
        """
        [owner] = index.execute(f"SELECT owner FROM {table} WHERE id = ?", (holder,)).fetchone()
        for digest in set(digests.values()) - set(_held(index, holder).values()):
            self.data.distrust(digest)
        new = {part: make(part) for part, digest in digests.items() if not self.data.is_intact(digest)}
        for part, digest in digests.items():
            size = len(new[part]) if part in new else self.data.path(digest).stat().st_size
            index.execute("INSERT OR REPLACE INTO holdings VALUES (?, ?, ?, ?, ?)", (holder, part, owner, digest, size))
        if index.execute(_USAGE, {"owner": owner}).fetchone()[0] > self.quota:
            raise UserError(
                f"This browser's {self.quota / 2**20:,g} MB of storage are full. Delete some runs or tables."
            )
        for part, content in new.items():
            self.data.write(digests[part], content)
        write_entry(index, self.home, table, holder)

    def held_digests(self, holder: str) -> dict[str, str]:
        """Return the digest of each data file that an item uses, by part."""
        with self.index() as index:
            return _held(index, holder)

    def delete(self, visitor: Visitor, ids: Sequence[str]) -> list[str]:
        """Delete runs, uploads or experiments, and the data that only they used. Return the ids that went."""
        query = """SELECT id FROM (SELECT id, owner FROM runs UNION SELECT id, owner FROM uploads
            UNION SELECT id, owner FROM experiments) WHERE ? OR owner = ?"""
        with self.index(writing=True) as index:
            allowed = sorted({row[0] for row in index.execute(query, (visitor.sees_all, visitor.id))} & set(ids))
            held = {digest for item_id in allowed for digest in _held(index, item_id).values()}
            # The files go first: a rebuilt index would list them again, and on a full disk this makes room.
            for item_id in allowed:
                self.run_path(item_id).unlink(missing_ok=True)
                entry_path(self.home, item_id).unlink(missing_ok=True)
            for table, column in _ITEM_ID_COLUMNS.items():
                index.executemany(f"DELETE FROM {table} WHERE {column} = ?", [(item_id,) for item_id in allowed])
        self.remove_unused(held)
        return allowed

    def remove_unused(self, digests: Iterable[str]) -> None:
        """Remove those of these data files that nothing uses any more."""
        with self.index(writing=True) as index:
            for digest in digests:
                if not index.execute("SELECT 1 FROM holdings WHERE digest = ?", (digest,)).fetchone():
                    with suppress(OSError):
                        self.data.path(digest).unlink()

    def run_path(self, run_id: str) -> Path:
        """Return where a run's file is kept."""
        return self.home / RUNS / f"{run_id}{SUFFIX}"


def _held(index: sqlite3.Connection, holder: str) -> dict[str, str]:
    return dict(index.execute("SELECT part, digest FROM holdings WHERE holder = ?", (holder,)))


def _means_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


@contextmanager
def explained() -> Iterator[None]:
    """Turn a failure of the disk or the index into a message for the user."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise UserError(
            f"The folder of stored runs cannot be used: {getattr(error, 'strerror', None) or error}."
        ) from None
