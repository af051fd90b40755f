"""Stored experiments, in the same index as runs. Each replicate is stored as it finishes."""

import json
import time
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from neuro.data.choice import Upload
from neuro.data.problem import Problem
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Key, Plan
from neuro.experiments.replicate import Finished, Outcome
from neuro.storage.archive import TABLE
from neuro.storage.database import Database, Visitor
from neuro.storage.migrations import upgraded_plan
from neuro.storage.run_file import RunFile, read_run_file
from neuro.storage.tables import unpack_frame

COMMAND_LINE = Visitor("command line")


class ExperimentListing(NamedTuple):
    """A stored experiment, and how many of its replicates are done."""

    id: str
    owner: str
    title: str
    created: float
    total: int
    done: int


class ExperimentStore:
    """The experiments in the folder of stored work."""

    def __init__(self, store: Database) -> None:
        self.store = store

    def listings(self, visitor: Visitor) -> list[ExperimentListing]:
        """Return the experiments that a visitor may see, newest first."""
        query = """SELECT id, owner, title, created, total, (SELECT count(*) FROM replicates WHERE experiment = id)
            FROM experiments WHERE ? OR owner = ? ORDER BY created DESC"""
        with self.store.index() as index:
            return list(map(ExperimentListing._make, index.execute(query, (visitor.sees_all, visitor.id))))

    def keep(self, owner: str, experiment: Experiment, finished: Finished | None = None) -> None:
        """Store an experiment, and a replicate of it. A failure is noted on the experiment, which goes on."""
        if not experiment.table.read():
            # Its replicates can only fail, and a stored failure would never be run again.
            experiment.why_unsaved = "Its stored table is damaged or missing. A new run on the same table repairs it."
            return
        try:
            with self.store.index(writing=True) as index:
                plan, table = experiment.plan, experiment.table
                row = (
                    experiment.id,
                    owner,
                    plan.title,
                    time.time(),
                    experiment.total,
                    table.digest,
                    plan.model_dump_json(),
                )
                index.execute("INSERT OR IGNORE INTO experiments VALUES (?, ?, ?, ?, ?, ?, ?, 0)", row)
                if finished and finished.outcome:
                    outcome = json.dumps(asdict(finished.outcome))
                    index.execute(
                        "INSERT OR REPLACE INTO replicates VALUES (?, ?, ?, ?, ?)",
                        (experiment.id, *finished.key, outcome, finished.file),
                    )
                    size = len(outcome) + len(finished.file)
                    index.execute("UPDATE experiments SET bytes = bytes + ? WHERE id = ?", (size, experiment.id))
                self.store.hold(index, "experiments", experiment.id, {TABLE: table.digest}, lambda _: table.read())
        except UserError as error:
            experiment.why_unsaved = str(error)

    def open(self, visitor: Visitor, experiment_id: str) -> Experiment:
        """Return a stored experiment with the outcomes of its replicates. If its table is lost, that is empty."""
        query = "SELECT plan, digest FROM experiments WHERE id = ? AND (? OR owner = ?)"
        with self.store.index() as index:
            row = index.execute(query, (experiment_id, visitor.sees_all, visitor.id)).fetchone()
        if not row:
            raise UserError("That experiment is no longer here.")
        plan_text, digest = row
        table = self.store.data.read(digest) or b""
        return Experiment(
            _parse_plan(plan_text, table), Upload(digest, table), experiment_id, self._outcomes(experiment_id)
        )

    def unfinished_twin(self, visitor: Visitor, experiment: Experiment) -> Experiment | None:
        """Return the visitor's experiment with the same plan on the same table, if one was cut short."""
        query = """SELECT id, plan FROM experiments WHERE owner = ? AND digest = ?
            AND total > (SELECT count(*) FROM replicates WHERE experiment = id) ORDER BY created DESC"""
        with self.store.index() as index:
            rows = index.execute(query, (visitor.id, experiment.table.digest)).fetchall()
        table = experiment.table.read()
        for experiment_id, plan_text in rows:
            plan = _parse_plan(plan_text, table)
            if _is_same_work(plan, experiment.plan, table):
                return Experiment(plan, experiment.table, experiment_id, self._outcomes(experiment_id))
        return None

    def replicate_file(self, experiment: Experiment, key: Key) -> RunFile:
        """Return the run file of one finished replicate."""
        with self.store.index() as index:
            query = "SELECT file FROM replicates WHERE experiment = ? AND contestant = ? AND number = ?"
            row = index.execute(query, (experiment.id, *key)).fetchone()
        if not row or not row[0]:
            raise UserError("That replicate's network was not stored.")
        table = experiment.table.read()
        return read_run_file(row[0], experiment.plan.contestants[key.contestant].label, {TABLE: table} if table else {})

    def _outcomes(self, experiment_id: str) -> dict[Key, Outcome]:
        query = "SELECT contestant, number, outcome FROM replicates WHERE experiment = ?"
        with self.store.index() as index:
            rows = index.execute(query, (experiment_id,))
            return {Key(contestant, number): Outcome(**json.loads(outcome)) for contestant, number, outcome in rows}


def _parse_plan(text: str, packed_table: bytes) -> Plan:
    return Plan.model_validate_json(upgraded_plan(text, packed_table))


def _is_same_work(stored: Plan, new: Plan, packed_table: bytes) -> bool:
    """Plans may describe one table in different words. `as_is` counts only where it changes a fold's rows."""
    ignored: dict[str, Any] = {"formats": True, "found": True, "left_out": True, "data": {"as_is"}}
    if stored.model_dump(exclude=ignored) != new.model_dump(exclude=ignored):
        return False
    if stored.data.as_is == new.data.as_is:
        return True
    table = unpack_frame(packed_table)
    return all(
        _has_same_rows(stored.problem(table, number), new.problem(table, number)) for number in range(new.n_replicates)
    )


def _has_same_rows(first: Problem, second: Problem) -> bool:
    return all(map(np.array_equal, (*first.split, *first.training), (*second.split, *second.training)))
