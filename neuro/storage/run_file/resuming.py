"""Going on from a checkpoint, once its rows or its task have been found to be the same."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from neuro.data.choice import DataChoice
from neuro.data.encoder import ClassTarget, Encoder
from neuro.data.problem import Problem, restore_problem
from neuro.data.reading.limits import MAX_CELLS
from neuro.data.split import Split
from neuro.data.table import Table, kind_of
from neuro.errors import UserError, errors_named
from neuro.network.packing import require
from neuro.runs.checkpoint import (
    Checkpoint,
)
from neuro.runs.run import Run
from neuro.storage import archive
from neuro.storage.archive import SPLIT, TABLE
from neuro.storage.manifest import (
    StoredRows,
)
from neuro.storage.run_file.writing import data_part, describe_rows, remember_digest
from neuro.storage.tables import unpack_frame
from neuro.tasks.choice import TaskChoice
from neuro.tasks.table.task import TableTask
from neuro.tasks.task import Task

_GUESSED_OPTIONS = ("sheet", "separator", "header", "decimal", "dates")


def on_stored_rows(checkpoint: Checkpoint, rows: StoredRows, members: Mapping[str, bytes]) -> Run:
    """Return the run on the table and the split that are among a file's members."""
    problem = _stored_problem(checkpoint.encoder, rows, members)
    data = checkpoint.recipe.table
    if not data.built_in:
        # Whatever path the file names, no file is read on its word.
        data = replace(data, stored=problem.table)
    return _on_problem(checkpoint, data, problem)


def on_task(checkpoint: Checkpoint, task: Task) -> Run:
    """Return the run of a task that was given as code, now that it is given again."""
    had_test = checkpoint.champion.test_score is not None
    is_alike = (
        isinstance(checkpoint.recipe.data, TaskChoice)
        and checkpoint.recipe.data.built_in_name == task.built_in_name
        and task.encoder == checkpoint.encoder
        and task.has_test == had_test
        and task.metric.title == checkpoint.metric.title
    )
    if not is_alike:
        raise UserError(f"It evolved on {checkpoint.recipe.data.label}, whose inputs, outputs or score differ.")
    return _checked_run(checkpoint, TaskChoice.of(task), task)


def on_source(checkpoint: Checkpoint, rows: StoredRows, source: str, name: str) -> Run:
    """Return the run on its table read again. A refusal of that table starts with the run file's `name`."""
    data = replace(checkpoint.recipe.table, source=source)
    try:
        return _on_data(checkpoint, rows, data, name)
    except UserError:
        # The release that saved it may have guessed otherwise than this one, so its guesses are tried too.
        guesses: dict[str, Any] = {option: getattr(rows.found, option) for option in _GUESSED_OPTIONS}
        with suppress(UserError):
            return _on_data(checkpoint, rows, replace(data, read_options=replace(data.read_options, **guesses)), name)
        raise


def remade_parts(checkpoint: Checkpoint, rows: StoredRows, members: Mapping[str, bytes]) -> dict[str, bytes] | None:
    """Return the table and the split, made again from the recipe, or None if they do not come out the same."""
    data = checkpoint.recipe.table
    if not data.built_in:
        if TABLE not in members:
            return None
        data = replace(data, stored=_stored_table(rows, members[TABLE]))
    problem = data.problem(checkpoint.recipe.seed)
    parts = {part: members.get(part) or data_part(problem, part) for part in (TABLE, SPLIT)}
    return parts if describe_rows(problem, parts).digests == rows.digests else None


def _on_data(checkpoint: Checkpoint, rows: StoredRows, data: DataChoice, name: str) -> Run:
    """It goes on with its saved encoder, because a later release may describe the same rows in another way."""
    fresh = data.problem(checkpoint.recipe.seed)
    champion = checkpoint.champion
    with errors_named(name):
        digests = describe_rows(fresh, {}).digests
        if digests[SPLIT] == rows.split and _fits(checkpoint.encoder, fresh.table):
            problem = restore_problem(fresh.table, checkpoint.encoder, fresh.split, fresh.notes)
            if digests[TABLE] == rows.table or all(map(np.array_equal, problem.training, fresh.training)):
                run = _on_problem(checkpoint, data, problem)
                if np.isclose(run.task.evaluate(champion.network).score, champion.train_score, rtol=1e-5, atol=0):
                    return run
        raise UserError(f"It did not evolve on the rows of {data.label}.")


def _on_problem(checkpoint: Checkpoint, data: DataChoice, problem: Problem) -> Run:
    require((checkpoint.champion.test_score is None) == (problem.test is None), "champions/test_scores")
    return _checked_run(checkpoint, data, TableTask(problem, data.label))


def _checked_run(checkpoint: Checkpoint, data: DataChoice | TaskChoice, task: Task) -> Run:
    run = Run(replace(checkpoint.recipe, data=data), task, checkpoint)
    require(run.generation == checkpoint.generation, "generation")
    require(run.algorithm.champion().rule == checkpoint.champion.network.rule, "rule")
    return run


def _stored_table(rows: StoredRows, packed: bytes) -> Table:
    return replace(
        unpack_frame(packed), left_out=rows.left_out, formats=rows.formats, format="stored with a run", found=rows.found
    )


def _stored_problem(encoder: Encoder, rows: StoredRows, members: Mapping[str, bytes]) -> Problem:
    table = _stored_table(rows, members[TABLE])
    order = archive.flat_array(members[SPLIT], SPLIT)
    require(order.dtype.kind == "i" and rows.n_training <= len(order) <= len(table.frame), SPLIT)
    require((order >= 0) & (order < len(table.frame)), SPLIT)
    require(_fits(encoder, table) and len(order) * len(encoder.input_labels) <= 3 * MAX_CELLS, "encoder")
    require(table.frame[encoder.target_names].notna().all(axis=1).to_numpy()[order], "targets")
    remember_digest(table, rows.table)
    return restore_problem(table, encoder, Split(order[: rows.n_training], order[rows.n_training :]), rows.notes)


def _fits(encoder: Encoder, table: Table) -> bool:
    kinds = {name: kind_of(column) for name, column in table.frame.items()}
    allowed = ("number", "category") if isinstance(encoder.targets, ClassTarget) else ("number",)
    has_inputs = all(kinds.get(column.name) == column.kind for column in encoder.inputs)
    return has_inputs and all(kinds.get(name) in allowed for name in encoder.target_names)
