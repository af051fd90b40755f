"""The Python API: start or load a run, evolve it, and take a model from it. The commands and estimators use it too."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from html import escape
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import pandas as pd

from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError, check_range
from neuro.export import FORMATS
from neuro.export.evolved_model import EvolvedModel, FilePath, write_if_asked
from neuro.network.single_row import ActiveNetwork
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.driver import Interruption, drive, scoring
from neuro.runs.front import front_of, front_without_task, is_same, largest_within
from neuro.runs.history import Champion, Sampled
from neuro.runs.model import Model
from neuro.runs.recipe import SEED_RANGE, Recipe
from neuro.runs.run import Run
from neuro.runs.snapshot import Snapshot
from neuro.tasks.arguments import check_settings, check_whole, choice_from, frame_table, task_from
from neuro.tasks.choice import make_task
from neuro.tasks.told import evaluations_of, told_task
from neuro.views.family.species import Lives
from neuro.views.family.steps import Line
from neuro.views.progress import compile_first, progress_bar
from neuro.views.text.score_table import score_table
from neuro.views.text.summary import scores_text, size_text, summary
from neuro.words import counted

if TYPE_CHECKING:
    from neuro.storage.run_file import RunFile

Settings = Mapping[str, Any]
Callback = Callable[["Evolution"], Any]

MAX_JOBS = 256


def evolve(
    data: Any,
    target: Any = None,
    *,
    generations: int | None = None,
    seconds: float | None = None,
    callback: Callback | None = None,
    progress: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> "Evolution":
    """Evolve a network, and return the run. This is `start`, which takes the other options, and `Evolution.evolve`."""
    run = start(data, target, **options)
    try:
        return run.evolve(generations, seconds, callback=callback, progress=progress, jobs=jobs, scheduler=scheduler)
    except Exception as error:
        if run.generation:
            error.run = run  # type: ignore[attr-defined]
            error.add_note(f"The run reached generation {run.generation:,}. It is this exception's attribute `run`.")
        raise


def start(
    data: Any,
    target: Any = None,
    *,
    algorithm: str | None = None,
    seed: int = 0,
    settings: Settings | None = None,
    changes: Mapping[int, Settings] | None = None,
    **table_options: Any,
) -> "Evolution":
    """Return a run that has yet to evolve.

    `data` is a DataFrame, a file, a built-in name, a world, a task, `gym:ID` or a `.py` file that defines `task`.
    `changes` maps a generation to the settings that change after it. A table takes the options of `neuro evolve`, such
    as `ignore`, `group`, `test_share` and `decimal`.
    """
    seed = check_range("seed", check_whole("seed", seed), SEED_RANGE)
    choice = choice_from(data, {"target": target, **table_options})
    task = make_task(choice, seed)
    recipe = Recipe.create(choice, algorithm or task.default_algorithm, check_settings(settings), seed)
    for generation, values in sorted((changes or {}).items()):
        recipe = recipe.changed(generation, recipe.latest_settings.updated(check_settings(values)))
    compile_first(recipe.algorithm, task)
    return Evolution(Run(recipe, task))


def ask_and_tell(*, inputs: Any, outputs: Any, goal: float | None = None, **options: Any) -> "Evolution":
    """Return a run whose loop is yours, through `ask` and `tell`. The options are those of `start`."""
    return start(told_task(inputs, outputs, goal), **options)


def load(path: FilePath, *, data: Any = None, task: Any = None) -> "Evolution":
    """Return a saved run. A file holds no code and may hold no data, so `task` or `data` gives them again."""
    from neuro.storage.run_file import read_run_file

    run = Evolution(read_run_file(Path(path), Path(path).name))
    run.supply(data=data, task=task)
    return run


class Evolution:
    """A run: its history, its networks, and all that it needs to go on. `evolve`, `start` and `load` return one."""

    def __init__(self, source: "Run | RunFile") -> None:
        self._source = source
        self._annotations = {} if isinstance(source, Run) else source.annotations
        self._asked: tuple[Run, int] | None = None
        self.interrupted = False
        """Whether Ctrl-C ended the last call of `evolve`."""

    @property
    def core(self) -> Run:
        """The run as the lower layers know it. A file is resumed only when that is first needed."""
        self.recipe.check_selects_by_score()
        if not isinstance(self._source, Run):
            file = self._source
            if self.needs:
                raise UserError(f"{file.name}: {file.why_no_data} Give it as {self.needs}=.")
            compile_first(self.recipe.algorithm, file.built_in_task)
            self._source = file.run() if file.has_data else file.run_on(self.recipe.table.source)
        return self._source

    @property
    def needs(self) -> Literal["data", "task"] | None:
        """What it has to be given again before it can go on, if anything."""
        if isinstance(self._source, Run) or self._source.has_data or self.recipe.data.built_in:
            return None
        return "data" if self._source.stored_rows else "task"

    @property
    def recipe(self) -> Recipe:
        """The data or the task, the algorithm, the settings, the seed and the budget."""
        return self._state.recipe

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, after the last change."""
        return dict(self.recipe.latest_settings)

    @property
    def generation(self) -> int:
        """The number of whole generations after the first networks."""
        return self._state.generation

    @property
    def train_score(self) -> float:
        """The recommended network's training error on a table, or else its fitness or mean return."""
        self.recipe.check_selects_by_score()
        return self._state.champion.train_score

    @property
    def test_score(self) -> float | None:
        """The same on rows or starts that evolution never used, if there are any."""
        return self._state.champion.test_score

    @property
    def notes(self) -> list[str]:
        """What was done to the table, such as columns that were left out."""
        rows = self._source.task.problem if isinstance(self._source, Run) else self._source.stored_rows
        return list(rows.notes) if rows else []

    @property
    def history(self) -> pd.DataFrame:
        """A row for each generation that brought a new champion. A long run keeps a sample of them."""
        self.recipe.check_selects_by_score()
        return score_table(self._state.champions.items, self._checkpoint_or_task.metric)

    @property
    def front(self) -> pd.DataFrame:
        """A row for the best network of each size, smallest first."""
        front, best = self._front(), self._state.champion.network
        table = score_table(front, self._checkpoint_or_task.metric).drop(columns="generation")
        table.insert(0, "connections", table.pop("connections"))
        return table.assign(recommended=[is_same(member.network, best) for member in front])

    @property
    def ancestry(self) -> pd.DataFrame:
        """A row for each recorded ancestor of the champion, oldest first, and last for the champion itself."""
        if not self.recipe.algorithm_info.ancestry:
            raise UserError(f"{self.recipe.algorithm_info.label} keeps no line of ancestors. See history instead.")
        return Line(self.core.ancestry(), self.recipe, self.core.task.metric).table()

    @property
    def species(self) -> pd.DataFrame:
        """A row for each living species and each dead one that is remembered, oldest first."""
        if not self.recipe.algorithm_info.has_species:
            raise UserError(f"{self.recipe.algorithm_info.label} has no species.")
        return Lives(self.core.algorithm.species_lives(), self.recipe).table()

    def evolve(
        self,
        generations: int | None = None,
        seconds: float | None = None,
        *,
        settings: Settings | None = None,
        callback: Callback | None = None,
        progress: bool = True,
        jobs: int | None = None,
        scheduler: str | None = None,
        data: Any = None,
        task: Any = None,
    ) -> Self:
        """Go on up to generation `generations`, or for `seconds` more, and return the run.

        `callback` gets the run after each generation, and stops it by returning True. Ctrl-C stops it too, and keeps
        it. A task's networks are scored in this process, in `jobs` worker processes, or on a Dask `scheduler`.
        """
        self.supply(data=data, task=task)
        self.plan(generations, seconds, settings)
        interruption = Interruption()
        with interruption.listening():
            self.drive(interruption, seconds, callback=callback, progress=progress, jobs=jobs, scheduler=scheduler)
        if self.interrupted:
            warnings.warn(f"Interrupted at generation {self.generation:,}. evolve() goes on from there.", stacklevel=2)
        return self

    def supply(self, *, data: Any = None, task: Any = None) -> None:
        """Give the run its table or its task again. It must be the one that the run evolved on."""
        if data is None and task is None:
            return
        if data is not None and task is not None:
            raise UserError("A run has either data or a task, so give only one of them.")
        file = self._as_file()
        task = None if task is None else task_from(task)
        compile_first(self.recipe.algorithm, task)
        if task is not None:
            self._source = file.run_with(task)
        elif isinstance(data, pd.DataFrame):
            choice = replace(self.recipe.table, stored=frame_table(data, self.recipe.table.ignored))
            checkpoint = replace(file.checkpoint, recipe=replace(self.recipe, data=choice))
            self._source = replace(file, checkpoint=checkpoint).run_on(choice.source)
        else:
            self._source = file.run_on(os.fspath(data))

    def plan(
        self, generations: int | None = None, seconds: float | None = None, settings: Settings | None = None
    ) -> None:
        """Set the budget, and change settings from the next generation on. A mistake changes nothing."""
        self.recipe.check_selects_by_score()
        if generations is not None:
            generations = check_whole("generations", generations)
        if not isinstance(seconds, Real | None):
            raise UserError(f"seconds must be a number, not {seconds!r}.")
        budget = self.recipe.with_budget(generations, seconds).generations
        if generations is not None and generations < self.generation:
            raise UserError(f"The run is already at generation {self.generation:,}, and generations is the total.")
        run = self.core
        if settings:
            run.change(run.recipe.settings_at(run.generations_begun).updated(check_settings(settings)))
        run.recipe = replace(run.recipe, generations=budget)

    def drive(
        self,
        interruption: Interruption,
        seconds: float | None,
        *,
        callback: Callback | None = None,
        progress: bool = True,
        jobs: int | None = None,
        scheduler: str | None = None,
        after_slice: Callable[[], None] = lambda: None,
    ) -> None:
        """Do the work of `evolve`, for a caller that handles signals itself and has called `plan`."""
        run = self.core
        if jobs is not None:
            check_range("jobs", check_whole("jobs", jobs), (1, MAX_JOBS))
        if scheduler and not run.task.runs_users_code:
            raise UserError(f"A cluster scores your own task's networks, and {run.task.label} needs none.")
        with scoring(run, interruption, jobs, scheduler), progress_bar(run, seconds, wanted=progress) as update_bar:

            def report() -> None:
                update_bar()
                after_slice()

            after_generation = (lambda: callback(self)) if callback else None
            drive(run, interruption, seconds=seconds, after_slice=report, after_generation=after_generation)
        self.interrupted = interruption.is_requested

    def ask(self) -> list[ActiveNetwork]:
        """Return the networks that need a fitness next. They stay the same until `tell`."""
        if self.needs == "task":
            checkpoint = self._checkpoint()
            encoder = checkpoint.encoder
            self.supply(task=told_task(encoder.input_labels, encoder.target_names, checkpoint.metric.goal))
        run = self.core
        if run.task.problem or run.task.has_test:
            raise UserError(
                f"Neuro scores the networks of {run.task.label} itself. Use evolve(), not ask() and tell()."
            )
        self._asked = (run, run.totals.evaluations)
        return [ActiveNetwork(network) for network in run.ask()]

    def tell(self, fitnesses: Iterable[float]) -> None:
        """Finish a generation, with a fitness for each network of `ask` in the same order. Higher is better."""
        run = self._source
        if not isinstance(run, Run) or self._asked != (run, run.totals.evaluations):
            raise UserError("Call ask() before each tell(), to get the networks that the fitnesses belong to.")
        run.tell(evaluations_of(fitnesses, len(run.ask())))

    def model(self, connections: int | None = None) -> EvolvedModel:
        """Return the recommended network, or the front's best with at most so many connections."""
        self._check_is_scored()
        network = self._state.champion.network
        if connections is not None:
            networks = (member.network for member in self._front())
            network = largest_within(networks, check_whole("connections", connections))
        if isinstance(self._source, Run):
            problem = self._source.task.problem
            found = problem.table.found if problem else ReadOptions()
        else:
            found = self._source.found
        return EvolvedModel(Model(network, self._checkpoint_or_task.encoder, found), lambda: self.core)

    def start_from(self, model: EvolvedModel) -> "Evolution":
        """Return a new run on the same rows or task, which starts from one of this run's models, edited or not."""
        run = self.core
        if model.core.encoder != run.task.encoder:
            raise UserError("That model belongs to a run on other data.")
        budget = run.recipe.default_generations
        return Evolution(Run(replace(run.recipe.restarted(), start=model.network, generations=budget), run.task))

    def summary(self) -> dict[str, Any]:
        """Return what `neuro evolve --json` prints."""
        return summary(self.core)

    def plot(self, chart: str = "score") -> Any:
        """Return a Plotly figure: score, size, front, activations or search."""
        from neuro.views.charts.notebook import run_chart

        checkpoint = self._checkpoint()
        if isinstance(self._source, Run):
            checkpoint = replace(checkpoint, population_stats=Sampled(self._source.stats_until_now))
        return run_chart(chart, checkpoint, self._front)

    def save(self, path: FilePath, *, with_data: bool = True) -> None:
        """Write the run as one file, which the app and the commands open too. It replaces only another run file."""
        from neuro.export.runs import run_output

        run_output(Path(path)).write(self.to_bytes(with_data=with_data))

    def to_bytes(self, *, with_data: bool = True) -> bytes:
        """Return the content of the run's file."""
        from neuro.storage import archive
        from neuro.storage.run_file import portable_file

        if isinstance(self._source, Run):
            content = portable_file(self._source.checkpoint(), self._source.task, with_data=with_data)
            return archive.zipped(self._annotations, onto=content)
        left_out = () if with_data else (archive.TABLE, archive.SPLIT)
        return archive.zipped({name: part for name, part in self._source.members.items() if name not in left_out})

    def without_data(self) -> "Evolution":
        """Return a copy that holds neither the table nor the task."""
        return Evolution(self._as_file())

    def export(self, format: str, path: FilePath | None = None, *, with_rows: bool = False) -> bytes:
        """Return the run or its recommended model in a format of `neuro export`, and write it to any path.

        The `html` replay shows rows of your own table only `with_rows`.
        """
        from neuro.export.runs import export_run, run_format

        format = run_format(format)
        if format == "html":
            return write_if_asked(self._replay_page(with_rows=with_rows), path)
        if with_rows:
            raise UserError(f"Only the html format can hold rows, and {format} cannot.")
        if format in FORMATS:
            return self.model().export(format, path)
        return write_if_asked(export_run(self._checkpoint(), format), path)

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        info, champion = self.recipe.algorithm_info, self._state.champion
        facts = [size_text(champion.network)]
        if not self.recipe.is_picked_by_hand:
            facts.insert(0, scores_text(champion, self._checkpoint_or_task.metric))
        heading = f"{info.label} on {self.recipe.data.label}, {counted(self.generation, info.generation_noun)}"
        return f"<{heading}: {'; '.join(facts)}>"

    def _repr_html_(self) -> str:
        model = Model(self._state.champion.network, self._checkpoint_or_task.encoder)
        lines = "<br>".join(map(escape, [repr(self)[1:-1], *self.notes]))
        return f'<p>{lines}</p><div style="max-width: 760px">{EvolvedModel(model).to_svg()}</div>'

    @property
    def _state(self) -> Run | Checkpoint:
        return self._source if isinstance(self._source, Run) else self._source.checkpoint

    @property
    def _checkpoint_or_task(self) -> Any:
        """Either has the metric and the encoder."""
        return self._source.task if isinstance(self._source, Run) else self._source.checkpoint

    def _checkpoint(self) -> Checkpoint:
        self.recipe.check_selects_by_score()
        self._check_is_scored()
        return self._source.checkpoint() if isinstance(self._source, Run) else self._source.checkpoint

    def _check_is_scored(self) -> None:
        if isinstance(self._source, Run) and not self._source.is_scored:
            raise UserError("No network has a score yet. Evolve the run first.")

    def _as_file(self) -> "RunFile":
        from neuro.storage.run_file import read_run_file

        name = "The run" if isinstance(self._source, Run) else self._source.name
        return read_run_file(self.to_bytes(with_data=False), name)

    def _replay_page(self, *, with_rows: bool) -> bytes:
        from neuro.export.replay_page import replay_page

        checkpoint = self._checkpoint()
        lacks_task = self.needs == "task" or (self.needs == "data" and not with_rows)
        task = None if lacks_task else self.core.task
        return replay_page(Snapshot.of_checkpoint(checkpoint), checkpoint.encoder, task, with_rows=with_rows)

    def _front(self) -> list[Champion]:
        if isinstance(self._source, Run) or self._source.has_data:
            return front_of(self.core)
        rows = self._source.stored_rows
        return front_without_task(self._source.checkpoint, rows.n_training if rows else 0)


def _from_bytes(content: bytes) -> Evolution:
    from neuro.storage.run_file import read_run_file

    return Evolution(read_run_file(content, "The run"))
