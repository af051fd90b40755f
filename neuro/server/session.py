"""What one browser has open: its current run, the last few before that, a table and an inspection."""

import secrets
import threading
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from neuro.algorithms.catalogue import ALGORITHMS, DEFAULT_ALGORITHM
from neuro.data.choice import DataChoice, Upload
from neuro.errors import UserError
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.recipe import GENERATIONS_RANGE, Recipe
from neuro.runs.run import Run
from neuro.server.earlier import EarlierRun
from neuro.server.inspection import Inspection
from neuro.server.limits import check_checkpoint, check_networks, check_recipe, check_table
from neuro.server.live import LiveRun
from neuro.server.race import Race
from neuro.server.scheduler import Scheduler
from neuro.server.user_store import UserStore
from neuro.storage.run_file import RunFile
from neuro.tasks.choice import make_task
from neuro.tasks.task import Task

MAX_EARLIER_RUNS = 5
DRAWING = "Your drawing"
FIRST_DATA, FIRST_ALGORITHM = DataChoice("circles"), "ha-neat"
FIRST_RECIPE = Recipe.create(FIRST_DATA, FIRST_ALGORITHM)


class WatchLink(NamedTuple):
    token: str
    data: DataChoice
    """The only table of the user's own that it may show."""


class Session:
    def __init__(self, scheduler: Scheduler, user_store: UserStore, *, is_public: bool = False) -> None:
        self.user_store, self.race, self.is_public = user_store, Race(scheduler), is_public
        self.watch_link: WatchLink | None = None
        self.token = secrets.token_urlsafe(16)
        """Whoever has it can watch and control the run."""
        self.revision = 0
        """It goes up whenever the sidebar would show something else."""
        self.earlier: tuple[EarlierRun, ...] = ()
        self.draft = FIRST_DATA
        """The table on the Data page, with the corrections so far."""
        self.drawings: dict[str, list[tuple[float, float, int]]] = {}
        self._scheduler = scheduler
        self._lock = threading.RLock()
        self._picked_algorithm: str | None = None
        self._edits: dict[str, dict[str, Any]] = defaultdict(dict)
        self.current = self._live(Run(FIRST_RECIPE))
        self._inspection: Inspection | None = None
        self._when_inspected: object = None

    @property
    def open_runs(self) -> tuple[LiveRun, ...]:
        return (self.current, *filter(None, [old.live for old in self.earlier]))

    @property
    def recipe(self) -> Recipe:
        return self.current.snapshot.recipe

    def add_upload(self, name: str, upload: Upload) -> None:
        self.prepare(DataChoice(name, upload=upload))

    def prepare(self, data: DataChoice) -> None:
        self.draft = self.user_store.keep_upload(data) if data.upload else data

    def prepare_drawing(self, upload: Upload | None, target: str) -> None:
        """It is stored only once it is evolved on."""
        self.draft = DataChoice(DRAWING, (target,), upload=upload) if upload else FIRST_DATA

    def delete_upload(self, data: DataChoice) -> None:
        self.user_store.delete_upload(data)
        if self.draft.upload == data.upload:
            self.draft = FIRST_DATA

    def choose_data(self, data: DataChoice) -> None:
        """Until the user picks an algorithm, built-in data gets the one to learn from, and a file the most accurate."""
        algorithm = self._picked_algorithm or (FIRST_ALGORITHM if data.built_in else DEFAULT_ALGORITHM)
        recipe = self._recipe_for(data, algorithm, self.recipe.seed)
        self.start(
            replace(recipe, generations=self.recipe.generations) if algorithm == self.recipe.algorithm else recipe
        )
        self.prepare(data)

    def choose_algorithm(self, algorithm: str) -> None:
        self.start(self._recipe_for(self.recipe.table, algorithm, self.recipe.seed))
        self._picked_algorithm = algorithm

    def choose_seed(self, seed: int) -> None:
        self.start(replace(self.recipe.restarted(), seed=seed, start=None, fold=None))

    def reset(self) -> None:
        self.start(self.recipe.restarted())

    def change_setting(self, name: str, value: Any) -> None:
        """A rate or the pool changes in mid-run. Anything else starts a new run."""
        with self._lock:
            recipe = self.recipe
            settings = recipe.algorithm_info.settings.parse(dict(recipe.latest_settings) | {name: value})
            if self.current.snapshot.generation == 0 or settings.fixed_changes(recipe.latest_settings):
                self.start(
                    replace(recipe, settings=settings, changes=(), start=None if name == "hidden" else recipe.start)
                )
            else:
                self.current.change(settings)
                self.revision += 1
            self._edits[recipe.algorithm][name] = value

    def set_last_generation(self, generation: int | None) -> None:
        self.current.set_last_generation(generation)
        self.revision += 1

    def play(self) -> None:
        """A run that has reached its last generation goes on for another default budget."""
        snapshot = self.current.snapshot
        if snapshot.status == "finished" and not snapshot.stalled:
            more = snapshot.recipe.algorithm_info.generations
            self.set_last_generation(more and min(snapshot.generation + more, GENERATIONS_RANGE[1]))
        self.current.play()

    def reopen(self, run_id: str) -> None:
        """Someone else's run opens as a copy, so that going on with it leaves theirs alone."""
        with self._lock:
            live = self._open_run(run_id)
            if not (live and self.user_store.autosaver.cancel_release(live)):
                run = self._resume(self.user_store.open(run_id))
                live = self._live(run, run_id=run_id if self.user_store.owns(run_id) else "")
            self._switch_to(live)
            self.draft = live.run.recipe.table

    def open_file(self, file: RunFile) -> None:
        """Inspect a run file, and make it the current run if it has its data."""
        if file.has_data:
            self._switch_to(self._live(self._resume(file)))
            self._hold(Inspection.of_live(self.current))
        else:
            self.inspect_file("file", file)

    def delete_runs(self, ids: list[str]) -> None:
        with self._lock:
            self.user_store.delete_runs(ids)
            if self.current.id in ids:
                self.start(replace(self.recipe.restarted(), start=None))
            self._keep_open([old for old in self.earlier if old.id not in ids])
            if self._inspection and self._inspection.run_id in ids:
                self._inspection = None

    def inspect(self, run_id: str) -> None:
        """Show an open or a stored run on the Inspect page."""
        if live := self._open_run(run_id):
            self._hold(Inspection.of_live(live))
        else:
            self.inspect_file(run_id, self.user_store.open(run_id))

    def inspect_file(self, run_id: str, file: RunFile) -> None:
        """Show a run file on the Inspect page."""
        self._check_checkpoint(file.checkpoint)
        inspection = Inspection.of_file(run_id, file)
        if inspection.run:
            self._check_resumed(inspection.run)
        self._hold(inspection)

    def inspection(self, *, on_arrival: bool) -> Inspection:
        """On arrival it is the current run's, if that has moved on, unless edits to that same run would be lost."""
        held = self._inspection
        is_stale = on_arrival and self._when_inspected != (self.current, self.current.snapshot.generation)
        if not held or (is_stale and not (held.has_edits and held.run_id == self.current.id)):
            held = self._hold(Inspection.of_live(self.current))
        return held

    def evolve_from(self, inspection: Inspection) -> None:
        """A new run on the same rows, which leaves the inspected one as it is."""
        assert inspection.run
        recipe = replace(
            inspection.recipe.restarted(),
            start=inspection.network,
            generations=inspection.recipe.algorithm_info.generations,
        )
        with self._lock:
            self._switch_to(self._live(self._new_run(recipe, inspection.run.task)))

    def share(self) -> None:
        self.watch_link = WatchLink(secrets.token_urlsafe(12), self.recipe.table)

    def stop_sharing(self) -> None:
        self.watch_link = None

    @property
    def shared_run(self) -> LiveRun | None:
        live, link = self.current, self.watch_link
        return live if link and (live.run.recipe.data.built_in or live.run.recipe.data == link.data) else None

    def copy_from(self, other: "Session") -> None:
        """The copy has the table as it was read, and no way to the file that it came from."""
        if not (live := other.shared_run):
            raise UserError("That run is no longer being shared.")
        task = live.run.task
        self._check_recipe(live.snapshot.recipe, task)
        checkpoint = live.checkpoint()
        self._check_checkpoint(checkpoint)
        data = checkpoint.recipe.table
        data = data if data.built_in else replace(data, upload=None, stored=live.run.problem.table)
        with self._lock:
            self._switch_to(self._live(Run(replace(checkpoint.recipe, data=data), task, checkpoint)))

    def close(self) -> None:
        self.race.clear()
        self.current.pause()
        self._keep_open([])
        self.user_store.autosaver.release(self.current)

    def _hold(self, inspection: Inspection) -> Inspection:
        self._inspection, self._when_inspected = inspection, (self.current, self.current.snapshot.generation)
        return inspection

    def _open_run(self, run_id: str) -> LiveRun | None:
        return next((live for live in self.open_runs if live.id == run_id), None)

    @property
    def _has_limits(self) -> bool:
        return not self.user_store.visitor.sees_all

    def _check_recipe(self, recipe: Recipe, task: Task) -> None:
        if self._has_limits:
            check_recipe(recipe, task.encoder)
            if self.is_public and task.problem:
                check_table(task.problem)

    def _check_checkpoint(self, checkpoint: Checkpoint) -> None:
        if self._has_limits:
            check_checkpoint(checkpoint)

    def _check_resumed(self, run: Run) -> None:
        """A file's table and its algorithm's own state are known only once they are unpacked."""
        self._check_recipe(run.recipe, run.task)
        if self._has_limits:
            check_networks([run.algorithm.champion()])

    def _new_run(self, recipe: Recipe, task: Task) -> Run:
        self._check_recipe(recipe, task)
        return Run(recipe, task)

    def _resume(self, file: RunFile) -> Run:
        self._check_checkpoint(file.checkpoint)
        run = file.run()
        self._check_resumed(run)
        return run

    def _live(self, run: Run, pace: float | None = None, run_id: str = "") -> LiveRun:
        live = LiveRun(run, self._scheduler.wake, pace, run_id)
        self.user_store.autosaver.watch(live, self.user_store.visitor.id, is_stored=bool(run_id))
        return live

    def _recipe_for(self, data: DataChoice, algorithm: str, seed: int) -> Recipe:
        preset = data.built_in.presets.get(algorithm, {}) if data.built_in else {}
        info = ALGORITHMS[algorithm]
        return Recipe(
            data, algorithm, info.settings.parse({**preset, **self._edits[algorithm]}), seed, info.generations
        )

    def start(self, recipe: Recipe) -> None:
        """Make a new run of this recipe the current one."""
        with self._lock:
            old = self.current
            same_task = all(getattr(recipe, name) == getattr(self.recipe, name) for name in ("data", "seed", "fold"))
            run = self._new_run(recipe, old.run.task if same_task else make_task(recipe.data, recipe.seed))
            pace = old.snapshot.pace if recipe.algorithm_info.pace == self.recipe.algorithm_info.pace else None
            self._switch_to(self._live(run, pace))

    def _switch_to(self, run: LiveRun) -> None:
        old, others = self.current, [other for other in self.earlier if other.id != run.id]
        old.pause()
        if old is not run:
            newest = [EarlierRun(old)] if old.snapshot.generation else []
            self.user_store.autosaver.release(old, newest[0].let_go if newest else None)
            others = newest + others
        self.current, self.earlier = run, tuple(others)
        self._keep_open(others[:MAX_EARLIER_RUNS])
        self.revision += 1

    def _keep_open(self, earlier: list[EarlierRun]) -> None:
        for dropped in set(self.earlier) - set(earlier):
            if live := dropped.live:
                self.user_store.autosaver.release(live)
        self.earlier = tuple(earlier)
