"""Stored experiments, in the same index as runs. Each replicate is stored as it finishes."""

import json
import time
from dataclasses import asdict
from typing import NamedTuple

from neuro.data.choice import Upload
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Key, Plan
from neuro.experiments.replicate import Finished, Outcome
from neuro.runs.archive import TABLE, digest_of
from neuro.runs.home import Home, Visitor
from neuro.runs.run_file import RunFile, read_run_file

COMMAND_LINE = Visitor("command line")


class ExperimentListing(NamedTuple):
    id: str
    owner: str
    title: str
    created: float
    total: int
    done: int


class ExperimentStore:
    def __init__(self, store: Home) -> None:
        self.store = store

    def listings(self, visitor: Visitor) -> list[ExperimentListing]:
        """Newest first."""
        query = """SELECT id, owner, title, created, total, (SELECT count(*) FROM replicates WHERE experiment = id)
            FROM experiments WHERE ? OR owner = ? ORDER BY created DESC"""
        with self.store.index() as index:
            return list(map(ExperimentListing._make, index.execute(query, (visitor.sees_all, visitor.id))))

    def keep(self, owner: str, experiment: Experiment, finished: Finished | None = None) -> None:
        """A failure to store is noted on the experiment, which goes on."""
        try:
            with self.store.index(writing=True) as index:
                plan, table = experiment.plan, experiment.table
                row = (
                    experiment.id,
                    owner,
                    plan.title,
                    time.time(),
                    experiment.total,
                    _fingerprint(experiment),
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
                self.store.hold(index, owner, experiment.id, {TABLE: table.digest}, lambda _: table.read())
        except UserError as error:
            experiment.why_unsaved = str(error)

    def open(self, visitor: Visitor, experiment_id: str) -> Experiment:
        with self.store.index() as index:
            query = "SELECT plan FROM experiments WHERE id = ? AND (? OR owner = ?)"
            if not (row := index.execute(query, (experiment_id, visitor.sees_all, visitor.id)).fetchone()):
                raise UserError("That experiment is no longer here.")
            replicates = index.execute(
                "SELECT contestant, number, outcome FROM replicates WHERE experiment = ?", (experiment_id,)
            )
            outcomes = {Key(place, number): Outcome(**json.loads(outcome)) for place, number, outcome in replicates}
        table = Upload.of(self.store.held_parts(experiment_id)[TABLE])
        return Experiment(Plan.model_validate_json(row[0]), table, experiment_id, outcomes)

    def unfinished_twin(self, visitor: Visitor, experiment: Experiment) -> Experiment | None:
        """The same plan on the same table, where that was cut short."""
        query = """SELECT id FROM experiments WHERE owner = ? AND fingerprint = ?
            AND total > (SELECT count(*) FROM replicates WHERE experiment = id) ORDER BY created DESC"""
        with self.store.index() as index:
            row = index.execute(query, (visitor.id, _fingerprint(experiment))).fetchone()
        return self.open(visitor, row[0]) if row else None

    def replicate_file(self, experiment: Experiment, key: Key) -> RunFile:
        with self.store.index() as index:
            query = "SELECT file FROM replicates WHERE experiment = ? AND contestant = ? AND number = ?"
            row = index.execute(query, (experiment.id, *key)).fetchone()
        if not row or not row[0]:
            raise UserError("That replicate's network was not stored.")
        return read_run_file(
            row[0], experiment.plan.contestants[key.contestant].label, {TABLE: experiment.table.read()}
        )


def _fingerprint(experiment: Experiment) -> str:
    return digest_of(f"{experiment.table.digest} {experiment.plan.model_dump_json()}".encode())
