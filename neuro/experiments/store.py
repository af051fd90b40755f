"""Stored experiments, in the same index as runs. Each replicate is stored as it finishes."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from neuro.data.problem import Problem
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Key, Plan
from neuro.experiments.replicate import Finished, Outcome
from neuro.storage.archive import TABLE
from neuro.storage.database import Database, Visitor
from neuro.storage.experiment_rows import ExperimentListing, ExperimentRow, ExperimentRows, ReplicateRow
from neuro.storage.migrations import upgraded_plan
from neuro.storage.run_file import RunFile, read_run_file
from neuro.storage.tables import unpack_frame

COMMAND_LINE = Visitor("command line")


class ExperimentStore:
    """The experiments in the folder of stored work."""

    def __init__(self, store: Database) -> None:
        self.store = store
        self._rows = ExperimentRows(store)

    def listings(self, visitor: Visitor) -> list[ExperimentListing]:
        """Return the experiments that a visitor may see, newest first."""
        return self._rows.listings(visitor)

    def keep(self, owner: str, experiment: Experiment, finished: Finished | None = None) -> None:
        """Store an experiment, and a replicate of it. A failure is noted on the experiment, which goes on."""
        if experiment.table and not experiment.table.read():
            # Its replicates can only fail, and a stored failure would never be run again.
            experiment.why_unsaved = "Its stored table is damaged or missing. A new run on the same table repairs it."
            return
        row = ExperimentRow(experiment.id, experiment.plan.title, experiment.total, experiment.plan.model_dump_json())
        replicate = None
        if finished and finished.outcome:
            replicate = ReplicateRow(*finished.key, json.dumps(asdict(finished.outcome)), finished.file)
        try:
            self._rows.add(owner, row, experiment.table, replicate)
        except UserError as error:
            experiment.why_unsaved = str(error)

    def open(self, visitor: Visitor, experiment_id: str) -> Experiment:
        """Return a stored experiment with the outcomes of its replicates. If its table is lost, that is empty."""
        found = self._rows.plan_and_table(visitor, experiment_id)
        if not found:
            raise UserError("That experiment is no longer here.")
        plan_text, table = found
        plan = _parse_plan(plan_text, table.read())
        return Experiment(plan, None if plan.shared_task else table, experiment_id, self._outcomes(experiment_id))

    def unfinished_twin(self, visitor: Visitor, experiment: Experiment) -> Experiment | None:
        """Return the visitor's experiment with the same plan on the same table, if one was cut short."""
        table = experiment.table.read() if experiment.table else b""
        for experiment_id, plan_text in self._rows.unfinished_plans(visitor.id, experiment.table).items():
            plan = _parse_plan(plan_text, table)
            if _is_same_work(plan, experiment.plan, table):
                return Experiment(plan, experiment.table, experiment_id, self._outcomes(experiment_id))
        return None

    def replicate_file(self, experiment: Experiment, key: Key) -> RunFile:
        """Return the run file of one finished replicate."""
        content = self._rows.replicate_file(experiment.id, *key)
        if not content:
            raise UserError("That replicate's network was not stored.")
        table = experiment.table.read() if experiment.table else b""
        return read_run_file(
            content, experiment.plan.contestants[key.contestant].label, {TABLE: table} if table else {}
        )

    def _outcomes(self, experiment_id: str) -> dict[Key, Outcome]:
        rows = self._rows.outcomes(experiment_id)
        return {Key(contestant, number): Outcome(**json.loads(outcome)) for contestant, number, outcome in rows}


def _parse_plan(text: str, packed_table: bytes) -> Plan:
    return Plan.model_validate_json(upgraded_plan(text, packed_table))


def _is_same_work(stored: Plan, new: Plan, packed_table: bytes) -> bool:
    """Plans may describe one table in different words. `as_is` counts only where it changes a fold's rows."""
    ignored: dict[str, Any] = {"formats": True, "found": True, "left_out": True, "data": {"as_is"}}
    if stored.model_dump(exclude=ignored) != new.model_dump(exclude=ignored):
        return False
    if stored.shared_task or stored.table_choice.as_is == new.table_choice.as_is:
        return True
    table = unpack_frame(packed_table)
    return all(
        _has_same_rows(stored.problem(table, number), new.problem(table, number)) for number in range(new.n_replicates)
    )


def _has_same_rows(first: Problem, second: Problem) -> bool:
    return all(map(np.array_equal, (*first.split, *first.training), (*second.split, *second.training)))
