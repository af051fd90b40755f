"""The folder of stored work: its SQLite index, and the files that the index names.

Files are written before the index names them, so a crash at any moment leaves everything listed whole.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from neuro.errors import UserError
from neuro.runs.run_file import SUFFIX
from neuro.writing import write_atomically

QUOTA_VARIABLE, DEFAULT_QUOTA_MB = "NEURO_QUOTA_MB", 2000

_VERSION = 1
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, name TEXT NOT NULL, created REAL NOT NULL, algorithm TEXT NOT NULL,
    data TEXT NOT NULL, seed INTEGER NOT NULL, generation INTEGER NOT NULL, classifies INTEGER NOT NULL,
    train_error REAL NOT NULL, test_error REAL, hidden_nodes INTEGER NOT NULL, connections INTEGER NOT NULL,
    has_data INTEGER NOT NULL, bytes INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS uploads (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, created REAL NOT NULL, digest TEXT NOT NULL, choice TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS holdings (
    holder TEXT NOT NULL, part TEXT NOT NULL, owner TEXT NOT NULL, digest TEXT NOT NULL, bytes INTEGER NOT NULL,
    PRIMARY KEY (holder, part));
CREATE TABLE IF NOT EXISTS experiments (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, created REAL NOT NULL, total INTEGER NOT NULL,
    fingerprint TEXT NOT NULL, plan TEXT NOT NULL, bytes INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS replicates (
    experiment TEXT NOT NULL, contestant INTEGER NOT NULL, number INTEGER NOT NULL, outcome TEXT NOT NULL,
    file BLOB NOT NULL, PRIMARY KEY (experiment, contestant, number));
CREATE INDEX IF NOT EXISTS runs_by_owner ON runs (owner);
CREATE INDEX IF NOT EXISTS holdings_by_owner ON holdings (owner);
CREATE INDEX IF NOT EXISTS holdings_by_digest ON holdings (digest);
PRAGMA user_version = {_VERSION};
"""
_KEYS = {"runs": "id", "uploads": "id", "experiments": "id", "replicates": "experiment", "holdings": "holder"}
_USAGE = """SELECT (SELECT total(bytes) FROM runs WHERE owner = :owner)
    + (SELECT total(bytes) FROM experiments WHERE owner = :owner)
    + (SELECT total(bytes) FROM (SELECT DISTINCT digest, bytes FROM holdings WHERE owner = :owner))"""


class Visitor(NamedTuple):
    id: str
    sees_all: bool = False


class Home:
    def __init__(self, home: Path) -> None:
        self.home = home

    @property
    def quota(self) -> int:
        """In bytes, for each browser."""
        try:
            return int(float(os.environ.get(QUOTA_VARIABLE, DEFAULT_QUOTA_MB)) * 2**20)
        except (ValueError, OverflowError):
            raise UserError(f"{QUOTA_VARIABLE} must be a number.") from None

    def usage(self, owner: str) -> int:
        with self.index() as index:
            return int(index.execute(_USAGE, {"owner": owner}).fetchone()[0])

    @contextmanager
    def index(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """A writer holds the lock throughout, so that servers may share a folder. Its failure undoes its changes."""
        with explained():
            for folder in (self.home, self.home / "runs", self.home / "data"):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.home / "index.sqlite", timeout=20, isolation_level=None)) as index:
                version = index.execute("PRAGMA user_version").fetchone()[0]
                if version > _VERSION:
                    raise UserError("The folder of stored runs is from a newer Neuro. Upgrade, or set NEURO_HOME.")
                if version == 0:
                    index.executescript(_SCHEMA)
                index.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield index
                index.execute("COMMIT")

    def hold(
        self,
        index: sqlite3.Connection,
        owner: str,
        holder: str,
        digests: Mapping[str, str],
        make: Callable[[str], bytes],
    ) -> None:
        """Data files are shared. One goes when its last holder does."""
        paths = {part: self.data_path(digest) for part, digest in digests.items()}
        new = {part: make(part) for part, path in paths.items() if not path.exists()}
        for part, digest in digests.items():
            size = len(new[part]) if part in new else paths[part].stat().st_size
            index.execute("INSERT OR REPLACE INTO holdings VALUES (?, ?, ?, ?, ?)", (holder, part, owner, digest, size))
        if index.execute(_USAGE, {"owner": owner}).fetchone()[0] > self.quota:
            raise UserError(
                f"This browser's {self.quota / 2**20:,g} MB of storage are full. Delete some runs or tables."
            )
        for part, content in new.items():
            write_atomically(paths[part], content)

    def held_parts(self, holder: str) -> dict[str, bytes]:
        with self.index() as index:
            held = index.execute("SELECT part, digest FROM holdings WHERE holder = ?", (holder,)).fetchall()
            return {part: self.data_path(digest).read_bytes() for part, digest in held}

    def delete(self, visitor: Visitor, ids: Sequence[str]) -> list[str]:
        """Runs, uploads or experiments. It returns the ids that went."""
        query = """SELECT id FROM (SELECT id, owner FROM runs UNION SELECT id, owner FROM uploads
            UNION SELECT id, owner FROM experiments) WHERE ? OR owner = ?"""
        with self.index() as index:
            allowed = sorted({row[0] for row in index.execute(query, (visitor.sees_all, visitor.id))} & set(ids))
        try:
            self._forget(allowed)
        except UserError:
            # On a full disk the index cannot change until something has made room.
            self._unlink(list(map(self.run_path, allowed)))
            self._forget(allowed)
        return allowed

    def _forget(self, ids: Sequence[str]) -> None:
        with self.index(writing=True) as index:
            held = {
                row[0] for own in ids for row in index.execute("SELECT digest FROM holdings WHERE holder = ?", (own,))
            }
            for table, column in _KEYS.items():
                index.executemany(f"DELETE FROM {table} WHERE {column} = ?", [(own,) for own in ids])
        with self.index(writing=True) as index:
            free = [
                own for own in held if not index.execute("SELECT 1 FROM holdings WHERE digest = ?", (own,)).fetchone()
            ]
            self._unlink([*map(self.run_path, ids), *map(self.data_path, free)])

    @staticmethod
    def _unlink(paths: Sequence[Path]) -> None:
        for path in paths:
            with suppress(OSError):
                path.unlink()

    def run_path(self, run_id: str) -> Path:
        return self.home / "runs" / f"{run_id}{SUFFIX}"

    def data_path(self, digest: str) -> Path:
        return self.home / "data" / digest


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise UserError(
            f"The folder of stored runs cannot be used: {getattr(error, 'strerror', None) or error}."
        ) from None
