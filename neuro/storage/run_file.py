"""A run as one portable file, and back. The store keeps the same file, with its rows apart."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from neuro.data.choice import DataChoice
from neuro.data.encoder import ClassTarget, Encoder
from neuro.data.problem import Problem, restore_problem
from neuro.data.reading.limits import MAX_CELLS
from neuro.data.reading.options import ReadOptions
from neuro.data.split import Split
from neuro.data.table import Table, kind_of
from neuro.errors import UserError
from neuro.network.activations import CODES
from neuro.network.packing import Unpacker, pack_networks, require, within
from neuro.runs.checkpoint import (
    Checkpoint,
    pack_champions,
    pack_population_stats,
    unpack_champions,
    unpack_population_stats,
)
from neuro.runs.history import Totals
from neuro.runs.model import Model
from neuro.runs.run import Run
from neuro.storage import archive
from neuro.storage.archive import CHECKSUM, MANIFEST, SPLIT, TABLE
from neuro.storage.manifest import (
    FORMAT,
    VERSION,
    Manifest,
    Source,
    StoredRows,
    TaskLabel,
    check_version,
    parse_manifest,
)
from neuro.storage.migrations import upgraded_member_name
from neuro.storage.tables import pack_frame, unpack_frame
from neuro.tasks.choice import TaskChoice
from neuro.tasks.table.task import TableTask
from neuro.tasks.task import Task

SUFFIX = ".neuro"
NO_DATA = "It was saved without its data."
NO_TASK = "A run file holds no code, so it goes on only when its task is given again."

_GUESSES = ("sheet", "separator", "header", "decimal", "dates")
_table_digests: WeakKeyDictionary[Table, str] = WeakKeyDictionary()


def remember_digest(table: Table, digest: str) -> None:
    """For a table that was unpacked, so that it is not packed again only to be named."""
    _table_digests[table] = digest


def data_part(problem: Problem, name: str) -> bytes:
    if name == SPLIT:
        return archive.array_bytes(np.concatenate(problem.split).astype("<i4"))
    content = pack_frame(problem.table)
    _table_digests[problem.table] = archive.digest_of(content)
    return content


def describe_rows(problem: Problem, parts: Mapping[str, bytes]) -> StoredRows:
    """Parts that are not given are packed to find their digests, and a table only once."""
    table = problem.table
    if TABLE not in parts and table not in _table_digests:
        data_part(problem, TABLE)
    return StoredRows(
        table=archive.digest_of(parts[TABLE]) if TABLE in parts else _table_digests[table],
        split=archive.digest_of(parts.get(SPLIT) or data_part(problem, SPLIT)),
        n_training=len(problem.split.training),
        left_out=dict(table.left_out),
        formats=dict(table.formats),
        found=table.found,
        notes=problem.notes,
    )


def file_without_data(checkpoint: Checkpoint, rows: StoredRows | None) -> bytes:
    """Return a run's file without its table and its split."""
    recipe = checkpoint.recipe
    manifest = Manifest(
        format=FORMAT,
        version=VERSION,
        algorithm=recipe.algorithm,
        settings=dict(recipe.settings),
        changes=[(generation, dict(settings)) for generation, settings in recipe.changes],
        seed=recipe.seed,
        last_generation=recipe.generations,
        has_start=recipe.start is not None,
        fold=recipe.fold,
        data=Source.of(recipe.table) if rows else TaskLabel(label=recipe.data.label),
        metric=checkpoint.metric,
        generation=checkpoint.generation,
        **asdict(checkpoint.totals),
        rule=checkpoint.champion.network.rule,
        functions=list(CODES),
        gauges=list(checkpoint.population_stats.items[-1].stats.gauges),
        encoder=checkpoint.encoder,
        rows=rows,
    )
    arrays = within("champions", pack_champions(checkpoint.champions))
    arrays |= within("populations", pack_population_stats(checkpoint.population_stats))
    arrays |= within("state", dict(checkpoint.state.arrays))
    if recipe.start:
        arrays |= within("start", pack_networks([recipe.start]))
    members = {MANIFEST: manifest.model_dump_json(indent=1).encode()}
    members |= {f"{name}.npy": archive.array_bytes(array) for name, array in arrays.items()}
    return archive.zipped(members | {CHECKSUM: archive.checksum(members)})


def portable_file(checkpoint: Checkpoint, task: Task, *, with_data: bool = True) -> bytes:
    """Return a run as one file, with its task's rows if it has any."""
    if not task.problem:
        return file_without_data(checkpoint, None)
    parts = {name: data_part(task.problem, name) for name in (TABLE, SPLIT) if with_data}
    return archive.zipped(parts, onto=file_without_data(checkpoint, describe_rows(task.problem, parts)))


@dataclass(frozen=True, eq=False)
class RunFile:
    """A run file that has been read and checked, with or without its data."""

    name: str
    checkpoint: Checkpoint
    stored_rows: StoredRows | None
    """None for a task without rows."""
    members: Mapping[str, bytes]
    why_no_data: str = NO_DATA
    """What to say if it has no data and is asked to go on."""

    @property
    def has_data(self) -> bool:
        """Whether it holds all that its run needs in order to go on."""
        return self.stored_rows is not None and TABLE in self.members and SPLIT in self.members

    @property
    def rows(self) -> StoredRows:
        """What is known of its table and its split."""
        if self.stored_rows is None:
            raise UserError(self.why_no_data)
        return self.stored_rows

    @property
    def digests(self) -> dict[str, str]:
        """The digests of its table and its split, if its task has rows."""
        return self.stored_rows.digests if self.stored_rows else {}

    @property
    def found(self) -> ReadOptions:
        """How its table was read."""
        return self.stored_rows.found if self.stored_rows else ReadOptions()

    @property
    def model(self) -> Model:
        """Its champion, ready to predict."""
        return Model(self.checkpoint.champion.network, self.checkpoint.encoder, self.found)

    def run(self) -> Run:
        """Return the run, ready to go on."""
        with _naming(self.name):
            if not self.has_data:
                raise UserError(self.why_no_data)
            problem, recipe = self._problem(), self.checkpoint.recipe
            # Whatever path the file names, no file is read on its word.
            data = recipe.table if recipe.table.built_in else replace(recipe.table, stored=problem.table)
            return self._resumed(data, problem)

    def run_with(self, task: Task) -> Run:
        """Return the run of a task that was given as code, now that it is given again."""
        checkpoint = self.checkpoint
        with _naming(self.name):
            is_alike = task.encoder == checkpoint.encoder and task.has_test == (
                checkpoint.champion.test_score is not None
            )
            if self.stored_rows or not is_alike or task.metric.title != checkpoint.metric.title:
                raise UserError(f"It evolved on {checkpoint.recipe.data.label}, whose inputs, outputs or score differ.")
            return self._checked(Run(replace(checkpoint.recipe, data=TaskChoice.of(task)), task, checkpoint))

    def run_on(self, source: str) -> Run:
        """Return the run of a file without its data, on the table read again, which must be the same."""
        data, found = replace(self.checkpoint.recipe.table, source=source), self.rows.found
        try:
            return self._run_on(data)
        except UserError:
            # The release that saved it may have guessed otherwise than this one, so its guesses are tried too.
            guesses: dict[str, Any] = {name: getattr(found, name) for name in _GUESSES}
            with suppress(UserError):
                return self._run_on(replace(data, read_options=replace(data.read_options, **guesses)))
            raise

    def remade_data(self) -> dict[str, bytes]:
        """Return the table and the split, made again from the recipe. Unless it is built in, the table must be here."""
        data = self.checkpoint.recipe.table
        if not data.built_in:
            if TABLE not in self.members:
                raise UserError(self.why_no_data)
            data = replace(data, stored=self._table())
        problem = data.problem(self.checkpoint.recipe.seed)
        parts = {part: self.members.get(part) or data_part(problem, part) for part in (TABLE, SPLIT)}
        if describe_rows(problem, parts).digests != self.rows.digests:
            raise UserError(self.why_no_data)
        return parts

    def _run_on(self, data: DataChoice) -> Run:
        """It goes on with its own encoder, because a later release may describe the same rows in another way."""
        fresh, encoder, champion = (
            data.problem(self.checkpoint.recipe.seed),
            self.checkpoint.encoder,
            self.checkpoint.champion,
        )
        with _naming(self.name):
            digests = describe_rows(fresh, {}).digests
            if digests[SPLIT] == self.rows.split and _fits(encoder, fresh.table):
                problem = restore_problem(fresh.table, encoder, fresh.split, fresh.notes)
                if digests[TABLE] == self.rows.table or all(map(np.array_equal, problem.training, fresh.training)):
                    run = self._resumed(data, problem)
                    if np.isclose(champion.network.error(run.table_task.training_rows), champion.train_score, 1e-5, 0):
                        return run
            raise UserError(f"It did not evolve on the rows of {data.label}.")

    def _resumed(self, data: DataChoice, problem: Problem) -> Run:
        require((self.checkpoint.champion.test_score is None) == (problem.test is None), "champions/test_scores")
        task = TableTask(problem, data.label)
        return self._checked(Run(replace(self.checkpoint.recipe, data=data), task, self.checkpoint))

    def _checked(self, run: Run) -> Run:
        require(run.generation == self.checkpoint.generation, "generation")
        require(run.algorithm.champion().rule == self.checkpoint.champion.network.rule, "rule")
        return run

    def _table(self) -> Table:
        return replace(
            unpack_frame(self.members[TABLE]),
            left_out=self.rows.left_out,
            formats=self.rows.formats,
            format="stored with a run",
            found=self.rows.found,
        )

    def _problem(self) -> Problem:
        rows, encoder, table = self.rows, self.checkpoint.encoder, self._table()
        order = archive.flat_array(self.members[SPLIT], SPLIT)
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


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{name}: {error}") from None


def read_run_file(source: bytes | Path, name: str, parts: Mapping[str, bytes] | None = None) -> RunFile:
    """Read and check a run file of any version. `parts` are the table and the split, where they are kept apart."""
    with _naming(name):
        members = archive.unzipped(source) | dict(parts or {})
        version = check_version(members[MANIFEST])
        if members.get(CHECKSUM) != archive.checksum(members):
            raise UserError("It has been changed since it was saved.")
        manifest = parse_manifest(members[MANIFEST])
        for part, digest in manifest.rows.digests.items() if manifest.rows else ():
            if part in members and archive.digest_of(members[part]) != digest:
                raise UserError("Its data has been changed since it was saved.")
        checkpoint = _checkpoint(
            manifest, {upgraded_member_name(name, version): member for name, member in members.items()}
        )
        return RunFile(name, checkpoint, manifest.rows, members, NO_DATA if manifest.rows else NO_TASK)


def _checkpoint(manifest: Manifest, members: Mapping[str, bytes]) -> Checkpoint:
    if unknown := [name for name in manifest.functions if name not in CODES]:
        raise UserError(f"It is from a Neuro that has another activation function, {unknown[0][:40]!r}.")
    require(0 < len(manifest.functions) <= len(CODES), "functions")
    arrays = {
        name.removesuffix(".npy"): archive.flat_array(content, name)
        for name, content in members.items()
        if name.endswith(".npy") and name != SPLIT
    }
    encoder, codes = manifest.encoder, np.array([CODES[name] for name in manifest.functions])
    saved = Unpacker(arrays, codes, len(encoder.input_labels), len(encoder.targets.labels), manifest.rule)
    return Checkpoint(
        recipe=manifest.recipe(saved.within("start").networks(1)[0] if manifest.has_start else None),
        encoder=encoder,
        generation=manifest.generation,
        metric=manifest.metric,
        totals=Totals(manifest.evolve_seconds, manifest.evaluations, manifest.steps, manifest.solved_at),
        champions=unpack_champions(saved.within("champions"), manifest.generation, manifest.metric),
        population_stats=unpack_population_stats(saved.within("populations"), manifest.generation, manifest.gauges),
        state=saved.within("state"),
    )
