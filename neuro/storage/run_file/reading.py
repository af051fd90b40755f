"""Reading and checking a run file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError, errors_named
from neuro.network.packing import Unpacker
from neuro.runs.checkpoint import (
    Checkpoint,
    unpack_champions,
    unpack_population_stats,
)
from neuro.runs.history import Totals
from neuro.runs.model import Model
from neuro.runs.run import Run
from neuro.runs.visits import Visits
from neuro.storage import archive
from neuro.storage.archive import ANNOTATIONS, CHECKSUM, EDITS, MANIFEST, NAME, SPLIT, TABLE
from neuro.storage.manifest import (
    Manifest,
    Pictures,
    StoredRows,
    check_version,
    function_codes,
    parse_manifest,
)
from neuro.storage.migrations import upgraded_arrays, upgraded_member_name
from neuro.storage.run_file import resuming
from neuro.storage.run_file.edits import EditedNetwork, unpack_edits
from neuro.tasks.choice import TaskChoice
from neuro.tasks.task import Task

NO_DATA = "It was saved without its data."
NO_TASK = "A run file holds no code, so it goes on only when its task is given again."


@dataclass(frozen=True, eq=False)
class RunFile:
    """A run file that has been read and checked, with or without its data."""

    name: str
    checkpoint: Checkpoint
    stored_rows: StoredRows | None
    """None for a task without rows."""
    members: Mapping[str, bytes]
    edited: list[EditedNetwork]
    why_no_data: str = NO_DATA
    """What to say if it has no data and is asked to go on."""

    @property
    def has_data(self) -> bool:
        """Whether it holds all that its run needs in order to go on."""
        if self.stored_rows is None:
            return self.built_in_task is not None
        return TABLE in self.members and SPLIT in self.members

    @property
    def built_in_task(self) -> Task | None:
        """Its task, if that is part of Neuro."""
        data = self.checkpoint.recipe.data
        return data.task if isinstance(data, TaskChoice) else None

    @property
    def run_name(self) -> str:
        """The name that its run had in the store, if it came from there."""
        return self.members.get(NAME, b"").decode(errors="replace")

    @property
    def annotations(self) -> dict[str, bytes]:
        """The members that hold its run's name and edits."""
        return {name: self.members[name] for name in ANNOTATIONS if name in self.members}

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
        with errors_named(self.name):
            if not self.has_data:
                raise UserError(self.why_no_data)
            if self.built_in_task:
                return resuming.on_task(self.checkpoint, self.built_in_task)
            return resuming.on_stored_rows(self.checkpoint, self.rows, self.members)

    def run_with(self, task: Task) -> Run:
        """Return the run of a task that was given as code, now that it is given again."""
        with errors_named(self.name):
            return resuming.on_task(self.checkpoint, task)

    def run_on(self, source: str) -> Run:
        """Return the run of a file without its data, on the table read again, which must be the same."""
        return resuming.on_source(self.checkpoint, self.rows, source, self.name)

    def remade_data(self) -> dict[str, bytes]:
        """Return the table and the split, made again from the recipe. Unless it is built in, the table must be here."""
        parts = resuming.remade_parts(self.checkpoint, self.rows, self.members)
        if parts is None:
            raise UserError(self.why_no_data)
        return parts


def read_run_file(source: bytes | Path, name: str, parts: Mapping[str, bytes] | None = None) -> RunFile:
    """Read and check a run file of any version. `parts` are members that were kept apart from it."""
    with errors_named(name):
        members = archive.unzipped(source) | dict(parts or {})
        version = check_version(members[MANIFEST])
        if members.get(CHECKSUM) != archive.checksum(members):
            raise UserError("It has been changed since it was saved.")
        manifest = parse_manifest(members[MANIFEST])
        digests = manifest.rows.digests if manifest.rows else {}
        for part, digest in digests.items():
            if part in members and archive.digest_of(members[part]) != digest:
                raise UserError("Its data has been changed since it was saved.")
        upgraded = {upgraded_member_name(member, version): content for member, content in members.items()}
        checkpoint = _checkpoint(manifest, upgraded, version)
        edited = unpack_edits(members.get(EDITS, b""), checkpoint.champion.network, checkpoint.state.allows_memory)
        return RunFile(name, checkpoint, manifest.rows, members, edited, NO_DATA if manifest.rows else NO_TASK)


def _checkpoint(manifest: Manifest, members: Mapping[str, bytes], version: int) -> Checkpoint:
    codes = function_codes(manifest.functions)
    arrays = {
        name.removesuffix(".npy"): archive.flat_array(content, name)
        for name, content in members.items()
        if name.endswith(".npy") and name != SPLIT
    }
    encoder = manifest.encoder
    shape = (len(encoder.input_labels), len(encoder.targets.labels), manifest.rule)
    takes_steps = manifest.rows is None and encoder.actions is not None and not isinstance(manifest.data, Pictures)
    saved = Unpacker(upgraded_arrays(arrays, version), codes, *shape, allows_memory=takes_steps)
    return Checkpoint(
        recipe=manifest.recipe(saved.within("start").networks(1)[0] if manifest.has_start else None),
        encoder=encoder,
        generation=manifest.generation,
        metric=manifest.metric,
        totals=Totals(manifest.evolve_seconds, manifest.evaluations, manifest.steps, manifest.solved_at),
        champions=unpack_champions(saved.within("champions"), manifest.generation, manifest.metric),
        population_stats=unpack_population_stats(saved.within("populations"), manifest.generation, manifest.gauges),
        visits=Visits.unpack(saved.within("visits"), manifest.generation),
        state=saved.within("state"),
    )
