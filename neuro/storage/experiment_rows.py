"""The index's rows for experiments and their replicates. Plans and outcomes are text that this layer never reads."""

import time
from typing import NamedTuple

from neuro.data.choice import Upload
from neuro.storage.archive import TABLE
from neuro.storage.database import Database, Visitor

_DONE = "(SELECT count(*) FROM replicates WHERE experiment = id)"


class ExperimentListing(NamedTuple):
    """A stored experiment, and how many of its replicates are done."""

    id: str
    owner: str
    title: str
    created: float
    total: int
    done: int


class ExperimentRow(NamedTuple):
    """What is stored of an experiment, apart from its table and its replicates."""

    id: str
    title: str
    total: int
    plan: str


class ReplicateRow(NamedTuple):
    """What is stored of a finished replicate."""

    contestant: int
    number: int
    outcome: str
    file: bytes


class ExperimentRows:
    """The stored experiments, as rows."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def listings(self, visitor: Visitor) -> list[ExperimentListing]:
        """Return the experiments that a visitor may see, newest first."""
        query = f"""SELECT id, owner, title, created, total, {_DONE}
            FROM experiments WHERE ? OR owner = ? ORDER BY created DESC"""
        with self._database.index() as index:
            return list(map(ExperimentListing._make, index.execute(query, (visitor.sees_all, visitor.id))))

    def add(self, owner: str, experiment: ExperimentRow, table: Upload | None, replicate: ReplicateRow | None) -> None:
        """Store an experiment with any table if it is new, and one replicate of it, in one transaction."""
        row = (experiment.id, owner, experiment.title, time.time(), experiment.total, _digest(table), experiment.plan)
        parts = {TABLE: table} if table else {}
        digests = {name: part.digest for name, part in parts.items()}
        with self._database.index(writing=True) as index:
            index.execute("INSERT OR IGNORE INTO experiments VALUES (?, ?, ?, ?, ?, ?, ?, 0)", row)
            if replicate:
                index.execute("INSERT OR REPLACE INTO replicates VALUES (?, ?, ?, ?, ?)", (experiment.id, *replicate))
                size = len(replicate.outcome) + len(replicate.file)
                index.execute("UPDATE experiments SET bytes = bytes + ? WHERE id = ?", (size, experiment.id))
            self._database.hold(index, "experiments", experiment.id, digests, lambda name: parts[name].read())

    def plan_and_table(self, visitor: Visitor, experiment_id: str) -> tuple[str, Upload] | None:
        """Return an experiment's plan and its table, if the visitor may see it. A lost or absent table is empty."""
        query = "SELECT plan, digest FROM experiments WHERE id = ? AND (? OR owner = ?)"
        with self._database.index() as index:
            row = index.execute(query, (experiment_id, visitor.sees_all, visitor.id)).fetchone()
        if not row:
            return None
        plan, digest = row
        return plan, Upload(digest, self._database.data.read(digest) or b"")

    def unfinished_plans(self, owner: str, table: Upload | None) -> dict[str, str]:
        """Return the plans of an owner's unfinished experiments on one table or on none, by id and newest first."""
        query = f"""SELECT id, plan FROM experiments
            WHERE owner = ? AND digest = ? AND total > {_DONE} ORDER BY created DESC"""
        with self._database.index() as index:
            return dict(index.execute(query, (owner, _digest(table))))

    def outcomes(self, experiment_id: str) -> list[tuple[int, int, str]]:
        """Return the contestant, the number and the outcome of each finished replicate."""
        query = "SELECT contestant, number, outcome FROM replicates WHERE experiment = ?"
        with self._database.index() as index:
            return index.execute(query, (experiment_id,)).fetchall()

    def replicate_file(self, experiment_id: str, contestant: int, number: int) -> bytes:
        """Return one replicate's run file, which is empty if it has none."""
        query = "SELECT file FROM replicates WHERE experiment = ? AND contestant = ? AND number = ?"
        with self._database.index() as index:
            row = index.execute(query, (experiment_id, contestant, number)).fetchone()
        return row[0] if row else b""


def _digest(table: Upload | None) -> str:
    return table.digest if table else ""
