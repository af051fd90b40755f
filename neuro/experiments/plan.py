"""What an experiment is: a table or a world, contestants, and the folds and seeds that they all get."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict

from neuro.algorithms.catalogue import check_takes, find_algorithm
from neuro.algorithms.settings import as_typed, named_values
from neuro.data.cells.format import CellFormat
from neuro.data.choice import DataChoice
from neuro.data.names import distinct_names
from neuro.data.problem import Problem, labelled_rows
from neuro.data.reading.options import ReadOptions
from neuro.data.roles import Roles, classifies
from neuro.data.split import Fold
from neuro.data.table import Table
from neuro.errors import UserError, check_range
from neuro.runs.recipe import Recipe
from neuro.storage.manifest import Source, WorldName
from neuro.tasks.choice import TaskChoice
from neuro.tasks.metric import Metric, table_metric
from neuro.tasks.table.task import TableTask
from neuro.tasks.task import Task

BASELINES = {"linear": "Linear model", "trees": "Boosted trees"}
"""The models that are fitted to a table's rows."""
OWN_BASELINE = "baseline"
"""The contestant that stands for a task's own baseline."""
DEFAULT_FOLDS = 5
FOLDS_RANGE = (1, 20)
REPEATS_RANGE = (1, 100)
MAX_CONTESTANTS = 100
MAX_REPLICATES = 10_000


class Contestant(BaseModel):
    """An algorithm with its settings, or a baseline, as one entry in an experiment."""

    model_config = ConfigDict(frozen=True)

    label: str
    algorithm: str
    settings: dict[str, str] = {}
    """Those that were named, as `--set` takes them."""

    @classmethod
    def of(cls, algorithm: str, settings: Mapping[str, Any] | None = None, label: str = "") -> "Contestant":
        """Return a contestant with checked settings. Without a label, it is named after them."""
        info = find_algorithm(algorithm)
        parsed = info.settings.parse(settings or {})
        typed = {name: as_typed(getattr(parsed, name)) or "0" for name in settings or {}}
        described = " ".join([info.label, *(f"{name}={value}" for name, value in typed.items())])
        return cls(label=label or described, algorithm=algorithm, settings=typed)

    @classmethod
    def parse(cls, words: str) -> "Contestant":
        """Return the contestant that words such as `neat activation=relu population=50` describe."""
        algorithm, *assignments = words.split() or [""]
        return cls.of(algorithm.lower(), named_values(assignments, "A contestant"))

    @property
    def is_baseline(self) -> bool:
        """Whether it is a model to compare with, and no algorithm that evolves networks."""
        return self.algorithm in (*BASELINES, OWN_BASELINE)


class Key(NamedTuple):
    """One replicate of one contestant."""

    contestant: int
    number: int


class Plan(BaseModel):
    """An experiment's design. It holds all that a replicate needs but the table's cells, and is stored as JSON."""

    model_config = ConfigDict(frozen=True)

    title: str
    data: Source | WorldName
    contestants: tuple[Contestant, ...]
    sweep: tuple[str, ...]
    """The settings that the contestants vary over a grid."""
    folds: int
    repeats: int
    seed: int
    generations: int | None
    seconds: float | None
    preset: str

    # What was found out about its table, if it has one.
    targets: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    group: str | None = None
    left_out: dict[str, str] = {}
    formats: dict[str, CellFormat] = {}
    found: ReadOptions = ReadOptions()
    classifies: bool = False
    has_test_rows: bool = False

    @property
    def shared_task(self) -> Task | None:
        """The task that every replicate gets, or None if each makes its own from a table's rows."""
        return shared_task(self.data.choice())

    @property
    def table_choice(self) -> DataChoice:
        """The choice of data without its cells, for work that needs a table."""
        data = self.data.choice()
        if not isinstance(data, DataChoice):
            raise UserError(f"This needs a table, and {data.label} is none.")
        return data

    @property
    def metric(self) -> Metric:
        """What its runs are scored by."""
        task = self.shared_task
        return task.metric if task else table_metric(classifies=self.classifies)

    @property
    def has_test(self) -> bool:
        """Whether its runs have test scores."""
        task = self.shared_task
        return task.has_test if task else self.has_test_rows

    @property
    def counts_evaluations(self) -> bool:
        """Whether its runs count the networks that they score. The compiled loops on a table do not."""
        return self.shared_task is not None

    @property
    def n_replicates(self) -> int:
        """The number of replicates of each contestant."""
        return self.folds * self.repeats

    @property
    def keys(self) -> list[Key]:
        """Every replicate's key, fold by fold, so that an unfinished experiment is still a fair one."""
        return [Key(place, number) for number in range(self.n_replicates) for place in range(len(self.contestants))]

    def with_metadata(self, table: Table) -> Table:
        """Return a stored table's cells, with what was known of them."""
        facts: dict[str, Any] = {name: getattr(self, name) for name in ("left_out", "formats", "found")}
        return replace(table, format="stored with an experiment", **facts)

    def choice(self, table: Table | None) -> DataChoice | TaskChoice:
        """Return the plan's choice of data or task, with the cells of its table if it has one."""
        data = self.data.choice()
        return replace(self.table_choice, stored=table) if table and not data.built_in else data

    def replicate_seed(self, number: int) -> int:
        """Return the seed that every contestant gets in this replicate."""
        return int(np.random.SeedSequence([self.seed, number]).generate_state(1)[0])

    def recipe(self, key: Key) -> Recipe:
        """Return the recipe of one replicate's run."""
        contestant = self.contestants[key.contestant]
        recipe = Recipe.create(
            self.data.choice(), contestant.algorithm, contestant.settings, self.replicate_seed(key.number)
        )
        fold = None if self.shared_task else key.number % self.folds
        return replace(recipe, fold=fold).with_budget(self.generations, self.seconds)

    def task(self, table: Table | None, number: int) -> Task:
        """Return the task that every contestant gets in this replicate."""
        if task := self.shared_task:
            return task
        assert table
        return TableTask(self.problem(table, number))

    def problem(self, table: Table, number: int) -> Problem:
        """Return the problem that every contestant gets in this replicate."""
        fold = None
        if self.folds > 1 and self.has_test_rows:
            repeat, place = divmod(number, self.folds)
            fold = Fold(place, self.folds, (self.seed, repeat))
        roles = Roles(self.targets, self.inputs, {}, self.group)
        return self.table_choice.problem_of(table, roles, self.replicate_seed(number), fold)


def shared_task(data: DataChoice | TaskChoice) -> Task | None:
    """Return the task of this choice, if it is the same whatever the seed. A table's is not, as its rows are split."""
    return data.task if isinstance(data, TaskChoice) else None


def make_plan(
    data: DataChoice | TaskChoice,
    contestants: Sequence[Contestant],
    *,
    sweep: Mapping[str, Sequence[str]] | None = None,
    folds: int | None = None,
    repeats: int = 10,
    seed: int = 0,
    generations: int | None = None,
    seconds: float | None = None,
    baselines: bool = True,
    title: str = "",
    preset: str = "",
) -> tuple[Plan, Table | None]:
    """Return an experiment's plan, and its table if it has one. Whatever would fail in every replicate is refused."""
    task = shared_task(data)
    if task and folds not in (None, 1):
        raise UserError(f"Folds split a table's rows, and {task.label} has none. Each repeat is another seed.")
    if folds is None:
        folds = 1 if task else DEFAULT_FOLDS
    check_range("folds", folds, FOLDS_RANGE)
    check_range("repeats", repeats, REPEATS_RANGE)
    if not contestants:
        raise UserError("Choose at least one contestant.")
    entered = _swept(contestants, sweep or {})
    for entry in entered:
        Recipe.create(data, entry.algorithm, entry.settings, seed).with_budget(generations, seconds)
        if task:
            check_takes(find_algorithm(entry.algorithm), task.objective)
    if baselines:
        entered += [Contestant(label=label, algorithm=name) for name, label in _baselines(task).items()]
    if len(entered) * folds * repeats > MAX_REPLICATES:
        raise UserError(f"That makes {len(entered) * folds * repeats:,} runs, and the limit is {MAX_REPLICATES:,}.")
    stored = _stored(data)
    labels = distinct_names(contestant.label for contestant in entered)
    subject = ", ".join(sweep or dict.fromkeys(find_algorithm(entry.algorithm).label for entry in contestants))
    plan = Plan(
        title=title or f"{subject} on {stored.choice().label}",
        data=stored,
        contestants=tuple(
            entry.model_copy(update={"label": label}) for entry, label in zip(entered, labels, strict=True)
        ),
        sweep=tuple(sweep or ()),
        folds=folds,
        repeats=repeats,
        seed=seed,
        generations=generations,
        seconds=seconds,
        preset=preset,
    )
    return _with_table(plan, data) if isinstance(data, DataChoice) else (plan, None)


def _baselines(task: Task | None) -> dict[str, str]:
    if not task:
        return BASELINES
    return {OWN_BASELINE: f"Rule “{task.baseline_label}”"} if task.baseline_label else {}


def _stored(data: DataChoice | TaskChoice) -> Source | WorldName:
    if isinstance(data, DataChoice):
        return Source.of(data)
    if not data.built_in_name:
        raise UserError(f"An experiment takes a table or a world, and {data.label} is neither.")
    return WorldName(world=data.built_in_name)


def _with_table(plan: Plan, data: DataChoice) -> tuple[Plan, Table]:
    """Read the table, note in the plan what was found, and check that it can be split into the folds."""
    table = data.table(plan.seed)
    roles = data.roles(table)
    rows = labelled_rows(table, roles)
    facts = {
        "targets": roles.targets,
        "inputs": roles.inputs,
        "group": roles.group,
        "left_out": dict(table.left_out),
        "formats": dict(table.formats),
        "found": table.found,
        "classifies": classifies(table.frame[list(roles.targets)].take(rows), data.task),
        "has_test_rows": data.share_tested > 0,
    }
    plan = plan.model_copy(update=facts)
    # Groups differ in their classes, so any fold of them may fail. Of other folds, the first and last tell.
    checked_folds = range(plan.folds) if roles.group else {0, plan.folds - 1}
    for number in checked_folds:
        if not plan.problem(table, number).test and plan.has_test_rows:
            raise UserError(f"{len(rows):,} rows are too few for {plan.folds} folds.")
    return plan, table


def with_shared_settings(contestants: Sequence[Contestant], shared: Mapping[str, str]) -> list[Contestant]:
    """Return the contestants, each with the shared settings that its algorithm has. One that none has is refused."""
    known = [find_algorithm(contestant.algorithm).settings.model_fields for contestant in contestants]
    unknown = [name for name in shared if not any(name in fields for fields in known)]
    completed = []
    for contestant, fields in zip(contestants, known, strict=True):
        taken = {name: value for name, value in shared.items() if name in fields or name in unknown}
        completed.append(Contestant.of(contestant.algorithm, taken | contestant.settings))
    return completed


def _swept(contestants: Sequence[Contestant], sweep: Mapping[str, Sequence[str]]) -> list[Contestant]:
    if len(sweep) > 2 or not all(sweep.values()):
        raise UserError("A sweep takes one or two settings, each with at least one value.")
    if len(contestants) * np.prod([len(values) for values in sweep.values()]) > MAX_CONTESTANTS:
        raise UserError(f"An experiment has at most {MAX_CONTESTANTS} contestants.")
    if not sweep:
        return list(contestants)
    grid = [dict(zip(sweep, values, strict=True)) for values in itertools.product(*sweep.values())]
    return [Contestant.of(entry.algorithm, entry.settings | point) for entry in contestants for point in grid]


def sweep_values(text: str) -> list[str]:
    """Return the values in a sweep's text.

    Commas or spaces separate them. Where a value has commas in it, as a pool does, semicolons do.
    """
    values = text.split(";") if ";" in text else text.replace(",", " ").split()
    return list(dict.fromkeys(value.strip() for value in values if value.strip()))
