"""`run.json`: the part of a run file that is not arrays. docs/run-format.md describes it."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Final, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from neuro.algorithms.catalogue import find_algorithm
from neuro.data.builtin import BUILT_INS
from neuro.data.cells.format import CellFormat
from neuro.data.choice import DataChoice
from neuro.data.encoder import ClassTarget, Encoder, NumberInput, Scale
from neuro.data.reading.options import ReadOptions
from neuro.data.roles import MAX_CLASSES, TaskKind
from neuro.data.split import SplitOrder
from neuro.errors import UserError
from neuro.network.activations import CODES
from neuro.network.graph import Network, OutputRule
from neuro.network.packing import require
from neuro.runs.recipe import GENERATIONS_RANGE, Change, Recipe
from neuro.storage.archive import SPLIT, TABLE
from neuro.storage.migrations import upgraded_manifest
from neuro.tasks.agent import actions_fit
from neuro.tasks.choice import TaskChoice, is_picked_by_hand
from neuro.tasks.metric import Metric
from neuro.tasks.pictures import PICTURES
from neuro.tasks.worlds import is_world_name

FORMAT: Final = "neuro-run"
VERSION: Final = 2

Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=0, le=2**62)]
Generation = Annotated[int, Field(ge=0, le=GENERATIONS_RANGE[1])]


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_by_name=True, serialize_by_alias=True
    )


class Source(_Part):
    """A `DataChoice` without its file. A file's name is kept, but not its folder."""

    source: str
    targets: tuple[str, ...]
    task: TaskKind | None
    size: int | None
    noise: float | None
    inputs: tuple[str, ...]
    ignored: tuple[str, ...]
    split: SplitOrder
    test_share: float | None
    read_options: ReadOptions = Field(alias="reading")
    group: str | None = None
    as_is: bool = False

    @classmethod
    def of(cls, data: DataChoice) -> "Source":
        """Return what is stored of a choice of data."""
        source = data.source
        if not data.built_in:
            source = Path(data.source).name.encode(errors="replace").decode()
            if source in BUILT_INS or is_world_name(source):
                source = f"./{source}"  # A file is not the built-in table or the world of the same name.
        return cls.model_validate({name: getattr(data, name) for name in cls.model_fields} | {"source": source})

    def choice(self) -> DataChoice:
        """Return the choice of data, without its file."""
        return DataChoice(**dict(self))


class TaskLabel(_Part):
    """All that is kept of a task that was given as code. Nothing is ever loaded by this label."""

    label: str

    def choice(self) -> TaskChoice:
        """Return the choice, without its task."""
        return TaskChoice(self.label)


class WorldName(_Part):
    """One of Neuro's own worlds, with any drawing that belongs to it."""

    world: str = Field(max_length=1000)

    def choice(self) -> TaskChoice:
        """Return the choice of that world."""
        from neuro.tasks.worlds.task import world_task

        return TaskChoice.of(world_task(self.world))


class Pictures(_Part):
    """The task of pictures that a person picks."""

    picked_by_hand: Literal["pictures"]

    def choice(self) -> TaskChoice:
        """Return the choice of that task."""
        return TaskChoice.of(PICTURES)


def described(data: DataChoice | TaskChoice) -> Source | TaskLabel | WorldName | Pictures:
    """Return what is stored of a run's data or task."""
    if isinstance(data, DataChoice):
        return Source.of(data)
    if is_picked_by_hand(data):
        return Pictures(picked_by_hand="pictures")
    return WorldName(world=data.built_in_name) if data.built_in_name else TaskLabel(label=data.label)


class StoredRows(_Part):
    """The table and the split, whether or not they are in the file."""

    table: Digest
    split: Digest
    n_training: int = Field(ge=1)
    left_out: dict[str, str]
    formats: dict[str, CellFormat]
    found: ReadOptions
    notes: tuple[str, ...]

    @property
    def digests(self) -> dict[str, str]:
        """The two digests, by the names of their members in a run file."""
        return {TABLE: self.table, SPLIT: self.split}


class Manifest(_Part):
    """The fields of `run.json`."""

    format: Literal["neuro-run"]
    version: Literal[2]
    algorithm: str
    settings: dict[str, Any]
    changes: list[tuple[Generation, dict[str, Any]]]
    seed: int
    last_generation: Generation | None
    has_start: bool
    fold: int | None = None
    data: Source | TaskLabel | WorldName | Pictures
    metric: Metric
    generation: Generation
    evolve_seconds: float = Field(ge=0)
    evaluations: Count = 0
    steps: Count = 0
    solved_at: Generation | None = None
    rule: OutputRule
    functions: list[str]
    gauges: list[str] = Field(max_length=10)
    encoder: Encoder
    rows: StoredRows | None

    def recipe(self, start: Network | None) -> Recipe:
        """Return the run's recipe. `start` is the network that it began with, if it was given one."""
        parse = find_algorithm(self.algorithm, by_hand=isinstance(self.data, Pictures)).settings.parse
        recipe = Recipe(
            self.data.choice(),
            self.algorithm,
            parse(self.settings),
            self.seed,
            self.last_generation,
            start=start,
            fold=self.fold,
        )
        changes = tuple(Change(generation, parse(settings)) for generation, settings in self.changes)
        require(not any(change.settings.fixed_changes(recipe.settings) for change in changes), "changes")
        return replace(recipe, changes=changes)


class _Heading(BaseModel):
    format: Literal["neuro-run"]
    version: int


def check_version(text: bytes) -> int:
    """Return a manifest's version, if this release can read it."""
    try:
        version = _Heading.model_validate_json(text).version
    except ValidationError:
        raise UserError("It is not a run file, or it is damaged.") from None
    if version > VERSION:
        raise UserError(
            f"It is from a newer Neuro (format {version}; this one reads up to {VERSION}). Upgrade to open it."
        )
    return version


def parse_manifest(text: bytes) -> Manifest:
    """Return the checked manifest that a `run.json` of any version holds."""
    try:
        manifest = Manifest.model_validate_json(upgraded_manifest(text, check_version(text)))
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise UserError(f"It is damaged: {field[:80]} cannot be right.") from None
    encoder = manifest.encoder
    require(_suits_rule(encoder, manifest.rule) and _is_sound(encoder) and actions_fit(encoder), "encoder")
    require((manifest.rows is not None) == isinstance(manifest.data, Source), "rows")
    if isinstance(manifest.data, Pictures):
        require(manifest.last_generation == manifest.generation and not manifest.has_start, "last_generation")
        require(encoder == PICTURES.encoder, "encoder")
    return manifest


def function_codes(names: list[str]) -> np.ndarray:
    """Return today's code for each activation function that a file names."""
    if unknown := [name for name in names if name not in CODES]:
        raise UserError(f"It is from a Neuro that has another activation function, {unknown[0][:40]!r}.")
    require(0 < len(names) <= len(CODES), "functions")
    return np.array([CODES[name] for name in names])


def _suits_rule(encoder: Encoder, rule: OutputRule) -> bool:
    targets = encoder.targets
    if not isinstance(targets, ClassTarget):
        return rule == "value" and bool(targets.columns)
    n_classes = len(targets.classes)
    if len(targets.class_names) not in (0, n_classes):
        return False
    rules = ("threshold", "logistic") if n_classes == 2 else ("largest", "softmax")
    return rule in rules and 1 <= n_classes <= MAX_CLASSES and len(set(targets.classes)) == n_classes


def _is_sound(encoder: Encoder) -> bool:
    columns = (*encoder.inputs, *getattr(encoder.targets, "columns", ()))
    scales = [column for column in columns if isinstance(column, Scale)]
    names = [column.name for column in encoder.inputs] + encoder.target_names
    bounds = [column.bounds for column in encoder.inputs if isinstance(column, NumberInput) and column.bounds]
    return (
        bool(encoder.input_labels)
        and len(set(names)) == len(names)
        and all(0 < scale.span < math.inf for scale in scales)
        and all(low < high for low, high in bounds)
        and [cell_format.kind for cell_format in encoder.formats] == [column.kind for column in encoder.inputs]
    )
