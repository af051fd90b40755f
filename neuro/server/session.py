"""What one browser has open, and what its pages can do with that."""

import secrets
import threading
from dataclasses import replace
from typing import Any, NamedTuple

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.runs.recipe import GENERATIONS_RANGE, Recipe
from neuro.runs.run import Run
from neuro.server.earlier import EarlierRun
from neuro.server.inspection import Inspection
from neuro.server.inspector import Inspector
from neuro.server.live import LiveRun
from neuro.server.offered_task import OfferedTask
from neuro.server.open_runs import OpenRuns
from neuro.server.own_tables import OwnTables
from neuro.server.race import Race
from neuro.server.recipes import FIRST_RECIPE, Preferences
from neuro.server.run_builder import RunBuilder
from neuro.server.scheduler import Scheduler
from neuro.server.user_store import UserStore
from neuro.storage.run_file import RunFile
from neuro.tasks.choice import TaskChoice, make_task


class WatchLink(NamedTuple):
    """The right to watch a session's run."""

    token: str
    data: DataChoice | TaskChoice
    """The only table of the user's own that it may show."""


class Session:
    """One browser's runs, the table on its Data page and the run on its Inspect page."""

    def __init__(
        self,
        scheduler: Scheduler,
        user_store: UserStore,
        *,
        is_public: bool = False,
        offered: OfferedTask | None = None,
    ) -> None:
        self.user_store = user_store
        self.is_public = is_public
        self.offered_task = offered.choice if offered else None
        self.first_recipe = offered.first_recipe if offered else FIRST_RECIPE
        self.race = Race(scheduler)
        self.watch_link: WatchLink | None = None
        self.token = secrets.token_urlsafe(16)
        """Whoever has it can watch and control the run."""
        self.revision = 0
        """It goes up whenever the sidebar would show something else."""
        self.tables = OwnTables(user_store)
        self._lock = threading.RLock()
        self._preferences = Preferences()
        self._builder = RunBuilder(user_store, offered, is_public=is_public)
        self._runs = OpenRuns(Run(self.first_recipe), scheduler, user_store, offered)
        self.inspector = Inspector(self._runs, user_store, self._builder)

    @property
    def current(self) -> LiveRun:
        """The run on the Evolve page."""
        return self._runs.current

    @property
    def earlier(self) -> tuple[EarlierRun, ...]:
        """The last few runs before the current one, newest first."""
        return self._runs.earlier

    @property
    def open_runs(self) -> tuple[LiveRun, ...]:
        """The runs that are in memory."""
        return self._runs.in_memory

    @property
    def recipe(self) -> Recipe:
        """The current run's recipe."""
        return self.current.snapshot.recipe

    def start(self, recipe: Recipe) -> None:
        """Make a new run of this recipe the current one. A speed that the user chose stays, if it counts the same."""
        with self._lock:
            old = self.recipe
            is_same_task = (recipe.data, recipe.seed, recipe.fold) == (old.data, old.seed, old.fold)
            task = self.current.run.task if is_same_task else make_task(recipe.data, recipe.seed)
            pace = self.current.snapshot.pace
            keeps_pace = pace != old.algorithm_info.pace and recipe.algorithm_info.step == old.algorithm_info.step
            self._open(self._builder.new(recipe, task), pace if keeps_pace else None)

    def choose_data(self, data: DataChoice | TaskChoice) -> None:
        """Start a run on a table, or on the server's task."""
        algorithm = self._preferences.algorithm_for(data)
        recipe = self._preferences.recipe_for(data, algorithm, self.recipe.seed)
        if algorithm == self.recipe.algorithm:
            recipe = replace(recipe, generations=self.recipe.generations)
        self.start(recipe)
        if isinstance(data, DataChoice):
            self.tables.prepare(data)

    def choose_algorithm(self, algorithm: str) -> None:
        """Start a run with another algorithm."""
        self.start(self._preferences.recipe_for(self.recipe.data, algorithm, self.recipe.seed))
        self._preferences.algorithm = algorithm

    def choose_seed(self, seed: int) -> None:
        """Start a run with another seed."""
        self.start(replace(self.recipe.restarted(), seed=seed, start=None, fold=None))

    def reset(self) -> None:
        """Start the current run again, with its latest settings."""
        self.start(self.recipe.restarted())

    def change_setting(self, name: str, value: Any) -> None:
        """Change a setting: in mid-run if it allows that, or else by starting a new run."""
        with self._lock:
            recipe = self.recipe
            settings = recipe.algorithm_info.settings.parse(dict(recipe.latest_settings) | {name: value})
            if self.current.snapshot.generation == 0 or settings.fixed_changes(recipe.latest_settings):
                start = None if name == "hidden" else recipe.start
                self.start(replace(recipe, settings=settings, changes=(), start=start))
            else:
                self.current.change(settings)
                self.revision += 1
            self._preferences.edits[recipe.algorithm][name] = value

    def set_last_generation(self, generation: int | None) -> None:
        """Set the current run's budget."""
        self.current.set_last_generation(generation)
        self.revision += 1

    def play(self) -> None:
        """Play the current run. One that has reached its last generation goes on for another default budget."""
        snapshot = self.current.snapshot
        if snapshot.status == "finished" and not snapshot.stalled:
            more = snapshot.recipe.default_generations
            self.set_last_generation(min(snapshot.generation + more, GENERATIONS_RANGE[1]) if more else None)
        self.current.play()

    def reopen(self, run_id: str) -> None:
        """Make an earlier or a stored run the current one. Someone else's opens as a copy, and theirs is left alone."""
        with self._lock:
            live = self._runs.find(run_id)
            if live and self.user_store.autosaver.cancel_release(live):
                self._switch_to(live)
            else:
                run = self._builder.resume(self.user_store.open(run_id))
                self._open(run, run_id=run_id if self.user_store.owns(run_id) else "")
            if isinstance(data := self.recipe.data, DataChoice):
                self.tables.show(data)

    def open_file(self, file: RunFile) -> None:
        """Inspect the run file that the server was started with, and make it the current run if it can go on."""
        if not file.has_data:
            self.inspector.inspect_file("file", file)
        if file.has_data or (self.offered_task and not file.stored_rows):
            self._open(self._builder.resume(file, trusts_task=True))
            self.inspector.inspect(self.current.id)

    def delete_runs(self, ids: list[str]) -> None:
        """Delete stored runs, and close those that are open."""
        with self._lock:
            self.user_store.delete_runs(ids)
            if self.current.id in ids:
                self.start(replace(self.recipe.restarted(), start=None))
            self._runs.drop_earlier(ids)
            self.inspector.forget(ids)

    def evolve_from(self, inspection: Inspection) -> None:
        """Start a run from the inspected network, on the same task. The inspected run stays as it is."""
        assert inspection.run
        budget = inspection.recipe.default_generations
        recipe = replace(inspection.recipe.restarted(), start=inspection.network, generations=budget)
        self._open(self._builder.new(recipe, inspection.run.task))

    def share(self) -> None:
        """Make a watch link."""
        self.watch_link = WatchLink(secrets.token_urlsafe(12), self.recipe.data)

    def stop_sharing(self) -> None:
        """Revoke the watch link."""
        self.watch_link = None

    @property
    def shared_run(self) -> LiveRun | None:
        """The current run, if the watch link may show it."""
        live = self.current
        link = self.watch_link
        data = live.run.recipe.data
        return live if link and (data.built_in or data in (link.data, self.offered_task)) else None

    def copy_from(self, other: "Session") -> None:
        """Make a copy of the run that another session shares the current one."""
        if not (live := other.shared_run):
            raise UserError("That run is no longer being shared.")
        self._open(self._builder.copy(live))

    def close(self) -> None:
        """Stop every run, and let go of each once it is saved."""
        self.race.clear()
        self._runs.close()

    def _open(self, run: Run, pace: float | None = None, run_id: str = "") -> None:
        self._switch_to(self._runs.make_live(run, pace, run_id))

    def _switch_to(self, live: LiveRun) -> None:
        with self._lock:
            self._runs.switch_to(live)
            self.revision += 1
