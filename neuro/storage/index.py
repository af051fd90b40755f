"""The store's SQLite index: its tables, their migration, and rebuilding them from the files beside the index.

Each run, upload and experiment has an entry, `entries/ID.json`, which is a copy of its rows in the index.
"""

import json
import logging
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ValidationError

from neuro.errors import UserError
from neuro.storage.listing import UNKNOWN_OWNER, Listing, metric_json, settings_text
from neuro.storage.run_file import SUFFIX, read_run_file
from neuro.tasks.metric import SQUARED_ERROR, WRONG_LABELS
from neuro.writing import write_atomically

VERSION = 2
RUNS, DATA, ENTRIES = FOLDERS = ("runs", "data", "entries")

ItemTable = Literal["runs", "uploads", "experiments"]

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, name TEXT NOT NULL, created REAL NOT NULL, algorithm TEXT NOT NULL,
    data TEXT NOT NULL, seed INTEGER NOT NULL, generation INTEGER NOT NULL, metric_json TEXT NOT NULL,
    train_score REAL NOT NULL, test_score REAL, hidden_nodes INTEGER NOT NULL, connections INTEGER NOT NULL,
    has_data INTEGER NOT NULL, bytes INTEGER NOT NULL, has_rows INTEGER NOT NULL, settings TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS uploads (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, created REAL NOT NULL, digest TEXT NOT NULL, choice TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS holdings (
    holder TEXT NOT NULL, part TEXT NOT NULL, owner TEXT NOT NULL, digest TEXT NOT NULL, bytes INTEGER NOT NULL,
    PRIMARY KEY (holder, part));
CREATE TABLE IF NOT EXISTS experiments (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, created REAL NOT NULL, total INTEGER NOT NULL,
    digest TEXT NOT NULL, plan TEXT NOT NULL, bytes INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS replicates (
    experiment TEXT NOT NULL, contestant INTEGER NOT NULL, number INTEGER NOT NULL, outcome TEXT NOT NULL,
    file BLOB NOT NULL, PRIMARY KEY (experiment, contestant, number));
CREATE INDEX IF NOT EXISTS runs_by_owner ON runs (owner);
CREATE INDEX IF NOT EXISTS holdings_by_owner ON holdings (owner);
CREATE INDEX IF NOT EXISTS holdings_by_digest ON holdings (digest);
"""


class _Entry(BaseModel):
    table: ItemTable
    row: list[str | int | float | None]
    holdings: list[tuple[str, str, str, str, int]]


def entry_path(home: Path, item_id: str) -> Path:
    """Return where the entry of a run, an upload or an experiment is kept."""
    return home / ENTRIES / f"{item_id}.json"


def write_entry(index: sqlite3.Connection, home: Path, table: ItemTable, item_id: str) -> None:
    """Copy an item's rows into its entry, unless the entry already has them."""
    row = index.execute(f"SELECT * FROM {table} WHERE id = ?", (item_id,)).fetchone()
    if row is None:
        return
    holdings = index.execute("SELECT * FROM holdings WHERE holder = ? ORDER BY part", (item_id,)).fetchall()
    content = json.dumps({"table": table, "row": row, "holdings": holdings}).encode()
    path = entry_path(home, item_id)
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)


def bring_up_to_date(index: sqlite3.Connection, home: Path) -> None:
    """Fill a new index, or migrate one of version 1. It is one transaction, so after a crash it starts again."""
    if _version(index) == VERSION:
        return
    index.executescript(_SCHEMA)
    index.execute("BEGIN IMMEDIATE")
    version = _version(index)  # Another process may have done the work meanwhile.
    if version < VERSION:
        if version == 1:
            _migrate_from_version_1(index, home)
        else:
            _restore_entries(index, home)
        _adopt_unlisted_runs(index, home)
        for table in get_args(ItemTable):
            for (item_id,) in index.execute(f"SELECT id FROM {table}").fetchall():
                write_entry(index, home, table, item_id)
        index.execute(f"PRAGMA user_version = {VERSION}")
    index.execute("COMMIT")


def _version(index: sqlite3.Connection) -> int:
    version: int = index.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise UserError("The folder of stored runs is from a newer Neuro. Upgrade, or set NEURO_HOME.")
    return version


def _migrate_from_version_1(index: sqlite3.Connection, home: Path) -> None:
    for old, new in (("classifies", "metric_json"), ("train_error", "train_score"), ("test_error", "test_score")):
        index.execute(f"ALTER TABLE runs RENAME COLUMN {old} TO {new}")
    index.execute(
        "UPDATE runs SET metric_json = iif(metric_json, ?, ?)", tuple(map(metric_json, (WRONG_LABELS, SQUARED_ERROR)))
    )
    index.execute("ALTER TABLE runs ADD COLUMN has_rows INTEGER NOT NULL DEFAULT 1")
    index.execute("ALTER TABLE runs ADD COLUMN settings TEXT NOT NULL DEFAULT 'unknown'")
    for path in (home / RUNS).glob(f"*{SUFFIX}"):
        with suppress(UserError):
            recipe = read_run_file(path, path.name).checkpoint.recipe
            index.execute("UPDATE runs SET settings = ? WHERE id = ?", (settings_text(recipe), path.stem))
    # A fingerprint was a digest of the plan's JSON, which changes with every new field.
    index.execute("ALTER TABLE experiments RENAME COLUMN fingerprint TO digest")
    index.execute("UPDATE experiments SET digest = coalesce((SELECT digest FROM holdings WHERE holder = id), '')")


def _restore_entries(index: sqlite3.Connection, home: Path) -> None:
    for path in (home / ENTRIES).glob("*.json"):
        try:
            entry = _Entry.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            logging.getLogger(__name__).warning("%s is damaged, and was passed over.", path)
            continue
        is_whole = len(entry.row) == len(index.execute(f"PRAGMA table_info({entry.table})").fetchall())
        is_deleted = entry.table == "runs" and not (home / RUNS / f"{path.stem}{SUFFIX}").exists()
        if is_whole and entry.row[0] == path.stem and not is_deleted:
            _insert(index, entry.table, entry.row)
            for holding in entry.holdings:
                _insert(index, "holdings", holding)
    index.execute("UPDATE experiments SET bytes = 0")  # Their replicates were in the index.


def _adopt_unlisted_runs(index: sqlite3.Connection, home: Path) -> None:
    """A run's file names its data but not its owner, so only the owner link will see these."""
    listed = {run_id for (run_id,) in index.execute("SELECT id FROM runs")}
    for path in (home / RUNS).glob(f"*{SUFFIX}"):
        if path.stem not in listed:
            with suppress(UserError, OSError):
                _adopt(index, home, path)


def _adopt(index: sqlite3.Connection, home: Path, path: Path) -> None:
    file = read_run_file(path, path.name)
    status = path.stat()
    sizes = {digest: _size(home / DATA / digest) for digest in file.digests.values()}
    has_data = any(sizes.values())
    listing = Listing.of(
        file.checkpoint,
        run_id=path.stem,
        owner=UNKNOWN_OWNER,
        name="",
        created=status.st_mtime,
        has_data=has_data,
        size=status.st_size,
    )
    _insert(index, "runs", listing)
    if has_data:
        for part, digest in file.digests.items():
            _insert(index, "holdings", (path.stem, part, UNKNOWN_OWNER, digest, sizes[digest]))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _insert(index: sqlite3.Connection, table: str, row: Sequence[Any]) -> None:
    index.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
