"""Stored runs and uploads: files under NEURO_HOME, indexed in SQLite.

Files are written before the index names them, so a crash at any moment leaves every listed run whole.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from neuro.data.choice import DataChoice, Upload
from neuro.data.problem import Problem
from neuro.errors import UserError
from neuro.runs import archive
from neuro.runs.archive import SPLIT, TABLE, write_atomically
from neuro.runs.manifest import Rows, Source
from neuro.runs.record import Record
from neuro.runs.run_file import SUFFIX, RunFile, checkpoint, data_part, describe_rows, read_run_file

QUOTA_VARIABLE, DEFAULT_QUOTA_MB = "NEURO_QUOTA_MB", 2000
MAX_NAME_LENGTH = 100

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


class Listing(NamedTuple):
    id: str
    owner: str
    name: str
    created: float
    algorithm: str
    data: str
    seed: int
    generation: int
    classifies: bool
    train_error: float
    test_error: float | None
    hidden_nodes: int
    connections: int
    has_data: bool
    bytes: int


class Store:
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

    def runs(self, visitor: Visitor, most: int = -1, run_id: str | None = None) -> list[Listing]:
        """Newest first."""
        query = "SELECT * FROM runs WHERE (? OR owner = ?) AND (? IS NULL OR id = ?) ORDER BY created DESC LIMIT ?"
        with self.index() as index:
            return list(map(Listing._make, index.execute(query, (visitor.sees_all, visitor.id, run_id, run_id, most))))

    def find(self, visitor: Visitor, run_id: str) -> Listing:
        if found := self.runs(visitor, run_id=run_id):
            return found[0]
        raise UserError("That run is no longer here.")

    def save(self, owner: str, run_id: str, record: Record, problem: Problem, name: str = "") -> None:
        """The rows are written only if no stored run has them yet."""
        rows = describe_rows(problem, {})
        missing = [part for part, digest in _digests(rows).items() if not self._data_path(digest).exists()]
        parts = {part: data_part(problem, part) for part in missing}
        rows = describe_rows(problem, parts)
        content = checkpoint(record, rows)
        self._keep(
            owner,
            run_id,
            name,
            record,
            content,
            _digests(rows),
            lambda part: parts.get(part) or data_part(problem, part),
        )

    def add_file(self, owner: str, run_id: str, file: RunFile) -> None:
        """A file that would not go on is refused here, not when it is opened."""
        if file.has_data:
            file.run()
        content = archive.zipped({name: member for name, member in file.members.items() if name not in (TABLE, SPLIT)})
        digests, name = _digests(file.rows) if file.has_data else {}, file.name.removesuffix(SUFFIX)
        self._keep(owner, run_id, name, file.record, content, digests, file.members.__getitem__)

    def open(self, visitor: Visitor, run_id: str, *, with_data: bool = True) -> RunFile:
        listing = self.find(visitor, run_id)
        return read_run_file(self._run_path(listing.id), listing.name, self.held_parts(listing.id) if with_data else {})

    def download(self, visitor: Visitor, run_id: str, *, with_data: bool) -> bytes:
        listing = self.find(visitor, run_id)
        with _explained():
            return archive.zipped(
                self.held_parts(listing.id) if with_data else {}, self._run_path(listing.id).read_bytes()
            )

    def rename(self, visitor: Visitor, run_id: str, name: str) -> None:
        listing = self.find(visitor, run_id)
        with self.index(writing=True) as index:
            index.execute("UPDATE runs SET name = ? WHERE id = ?", (_tidy(name) or listing.name, listing.id))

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
            self._unlink(list(map(self._run_path, allowed)))
            self._forget(allowed)
        return allowed

    def keep_upload(self, owner: str, data: DataChoice) -> DataChoice:
        """The same choice, with its content on disk rather than in memory."""
        assert data.upload
        upload, digest = data.upload, data.upload.digest
        with self.index(writing=True) as index:
            row = (upload_id(owner, data), owner, time.time(), digest, Source.of(data).model_dump_json())
            index.execute("INSERT OR REPLACE INTO uploads VALUES (?, ?, ?, ?, ?)", row)
            self.hold(
                index,
                owner,
                row[0],
                {"file": digest},
                lambda _: upload.read(),
            )
        return replace(data, upload=Upload(digest, self._data_path(digest)))

    def uploads(self, owner: str) -> list[DataChoice]:
        with self.index() as index:
            rows = index.execute("SELECT digest, choice FROM uploads WHERE owner = ? ORDER BY created DESC", (owner,))
            return [
                replace(Source.model_validate_json(choice).choice(), upload=Upload(digest, self._data_path(digest)))
                for digest, choice in rows
            ]

    def _keep(
        self,
        owner: str,
        run_id: str,
        name: str,
        record: Record,
        content: bytes,
        digests: Mapping[str, str],
        make: Callable[[str], bytes],
    ) -> None:
        recipe, champion = record.recipe, record.champion
        data = _tidy(recipe.data.label)
        name = _tidy(name) or _tidy(f"{recipe.entry.label} on {data}{', edited' * bool(recipe.start)}")
        listing = Listing(
            id=run_id,
            owner=owner,
            name=name,
            created=time.time(),
            algorithm=recipe.algorithm,
            data=data,
            seed=recipe.seed,
            generation=record.generation,
            classifies=champion.network.rule != "value",
            train_error=champion.train_error,
            test_error=champion.test_error,
            hidden_nodes=champion.network.n_hidden,
            connections=champion.network.n_connections,
            has_data=bool(digests),
            bytes=len(content),
        )
        changing = ", ".join(f"{field} = excluded.{field}" for field in Listing._fields[4:])
        with self.index(writing=True) as index:
            places = ", ".join("?" * len(listing))
            index.execute(f"INSERT INTO runs VALUES ({places}) ON CONFLICT (id) DO UPDATE SET {changing}", listing)
            self.hold(index, owner, run_id, digests, make)
            write_atomically(self._run_path(run_id), content)

    def hold(
        self,
        index: sqlite3.Connection,
        owner: str,
        holder: str,
        digests: Mapping[str, str],
        make: Callable[[str], bytes],
    ) -> None:
        """Data files are shared. One goes when its last holder does."""
        paths = {part: self._data_path(digest) for part, digest in digests.items()}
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
            self._unlink([*map(self._run_path, ids), *map(self._data_path, free)])

    def held_parts(self, holder: str) -> dict[str, bytes]:
        with self.index() as index:
            held = index.execute("SELECT part, digest FROM holdings WHERE holder = ?", (holder,)).fetchall()
            return {part: self._data_path(digest).read_bytes() for part, digest in held}

    @staticmethod
    def _unlink(paths: Sequence[Path]) -> None:
        for path in paths:
            with suppress(OSError):
                path.unlink()

    def _run_path(self, run_id: str) -> Path:
        return self.home / "runs" / f"{run_id}{SUFFIX}"

    def _data_path(self, digest: str) -> Path:
        return self.home / "data" / digest

    @contextmanager
    def index(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """A writer holds the lock throughout, so that servers may share a folder. Its failure undoes its changes."""
        with _explained():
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


def upload_id(owner: str, data: DataChoice) -> str:
    assert data.upload
    return archive.digest_of(f"{owner} {data.upload.digest}".encode())


def _digests(rows: Rows) -> dict[str, str]:
    return {TABLE: rows.table, SPLIT: rows.split}


def _tidy(name: str) -> str:
    return " ".join(name.encode(errors="replace").decode().split())[:MAX_NAME_LENGTH]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise UserError(
            f"The folder of stored runs cannot be used: {getattr(error, 'strerror', None) or error}."
        ) from None
