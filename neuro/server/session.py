"""What one browser has open, and what its pages can do with that."""

import secrets
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.experiments.lessons import LessonChoice
from neuro.runs.recipe import GENERATIONS_RANGE, Recipe
from neuro.runs.run import Run
from neuro.server.earlier import EarlierRun
from neuro.server.inspection import Inspection
from neuro.server.inspector import Inspector
from neuro.server.links import RUN_NUMBER, Query, link_of, recipe_of
from neuro.server.live import LiveRun, starting_pace
from neuro.server.offered_task import OfferedTask
from neuro.server.open_runs import OpenRuns
from neuro.server.own_tables import OwnTables
from neuro.server.picture_session import PictureSession
from neuro.server.race import Race, Races
from neuro.server.recipes import (
    FIRST_DATA,
    FIRST_RECIPE,
    preset_recipe,
    recipe_on_screen,
    suited_algorithm,
    with_data,
    world_choice,
    world_of,
)
from neuro.server.run_builder import RunBuilder
from neuro.server.scheduler import Scheduler
from neuro.server.user_store import UserStore
from neuro.server.visited import VisitedAddresses
from neuro.server.world_compiler import WorldCompiler
from neuro.storage.archive import CHECKSUM, digest_of
from neuro.storage.run_file import RunFile
from neuro.tasks.choice import TaskChoice, make_task
from neuro.tasks.worlds import WORLDS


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
        first_recipe: Recipe = FIRST_RECIPE,
        world_compiler: WorldCompiler | None = None,
    ) -> None:
        self.user_store = user_store
        self.is_public = is_public
        self.offered_task = offered.choice if offered else None
        self.first_recipe = first_recipe
        self.world_compiler = world_compiler or WorldCompiler()
        self.last_table = FIRST_DATA
        self.last_world = world_choice(next(iter(WORLDS)))
        """The picker goes back to these two, when the user moves between data and worlds."""
        self.races = Races(scheduler)
        self.watch_link: WatchLink | None = None
        self.token = secrets.token_urlsafe(16)
        """Whoever has it can watch and control the run."""
        self.tables = OwnTables(user_store)
        self._lock = threading.RLock()
        self._visited = VisitedAddresses()
        self._has_chosen_algorithm = False
        """Until the user, a link or an earlier run names an algorithm, each data gets the one that suits it."""
        self._builder = RunBuilder(user_store, offered, self.world_compiler, is_public=is_public)
        self._runs = OpenRuns(Run(self.first_recipe), scheduler, user_store, offered)
        self.inspector = Inspector(self._runs, user_store, self._builder)
        self.pictures = PictureSession(user_store, self._builder)
        self._remember_data()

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
        return (*self._runs.in_memory, self.pictures.live) if self.pictures.is_open else self._runs.in_memory

    @property
    def recipe(self) -> Recipe:
        """The current run's recipe."""
        return self.current.snapshot.recipe

    @property
    def revision(self) -> int:
        """A number that goes up whenever the sidebar would show something else."""
        return self._runs.revision

    def start(self, recipe: Recipe) -> None:
        """Make a new run of this recipe the current one."""
        self._start(recipe)
        self._has_chosen_algorithm = True

    def choose_data(self, data: DataChoice | TaskChoice) -> None:
        """Start a run on a table, in a world or on the server's task."""
        with self._lock:
            recipe = recipe_on_screen(self.current.snapshot)
            self._start(with_data(recipe, data, keeps_algorithm=self._has_chosen_algorithm))
            if world_of(data) != world_of(recipe.data):
                self._has_chosen_algorithm = False
        if isinstance(data, DataChoice):
            self.tables.prepare(data)

    def leave_worlds(self) -> None:
        """Start a run on the table that was used last, or on the first data if that table is gone."""
        try:
            self.choose_data(self.last_table)
        except UserError:
            self.choose_data(FIRST_DATA)

    def choose_algorithm(self, algorithm: str) -> None:
        """Start a run with another algorithm."""
        self.start(preset_recipe(self.recipe.data, algorithm, self.recipe.seed))

    def choose_seed(self, seed: int) -> None:
        """Start a run with another seed."""
        self._start(replace(recipe_on_screen(self.current.snapshot), seed=seed, start=None, fold=None))

    def reset(self) -> None:
        """Repeat the current run, with its changes in mid-run."""
        with self._lock:
            self._start(self.recipe)

    def start_without_changes(self) -> None:
        """Start a run that has the settings now in force from beginning to end."""
        self._start(replace(recipe_on_screen(self.current.snapshot), changes=()))

    def change_setting(self, name: str, value: Any) -> None:
        """Change a setting: in mid-run if it allows that, or else by starting a new run."""
        with self._lock:
            snapshot = self.current.snapshot
            settings = snapshot.settings.updated({name: value})
            if snapshot.generation and not settings.fixed_changes(snapshot.settings):
                self.current.change(settings)
                return
            recipe = recipe_on_screen(snapshot, {name: value})
            if settings.descriptions()[name].fixes_shape:
                recipe = replace(recipe, start=None)
            self._start(recipe)

    def set_last_generation(self, generation: int | None) -> None:
        """Set the current run's budget."""
        self.current.set_last_generation(generation)

    def play(self) -> None:
        """Play the current run. One that has reached its last generation goes on for another default budget."""
        # The lock makes it wait for a run that is just being started.
        with self._lock:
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
                file = self.user_store.open(run_id)
                file.checkpoint.recipe.check_selects_by_score()
                run = self._builder.resume(file)
                self._open(run, run_id=run_id if self.user_store.owns(run_id) else "")
            self._has_chosen_algorithm = True
            if isinstance(data := self.recipe.data, DataChoice):
                self.tables.show(data)

    def recover(self, run_id: str) -> None:
        """Bring back the run that a page showed before the server restarted, unless another has evolved since."""
        with self._lock:
            if self.current.snapshot.generation == 0:
                self._bring_back(run_id)

    def address(self, shown: Query) -> Query:
        """Return the current run's address, for a page whose address is now `shown`."""
        with self._lock:
            return self._visited.assign(self.current.id, link_of(self.recipe), shown)

    def follow(self, address: Query, tables: Mapping[str, DataChoice], *, is_page_load: bool) -> list[str]:
        """Bring back the run that had this address, or else start its recipe. Return what was wrong with it.

        Back may lead to an address that a run had before a change in mid-run. A link that is opened anew means
        just what it says.
        """

        def brings_back(address: Query) -> bool:
            if is_page_load and self._visited.is_outdated(address):
                return False
            run_id = self._visited.run_at(address)
            return run_id is not None and self._bring_back(run_id)

        with self._lock:
            if brings_back(address):
                return []
            recipe, complaints = recipe_of(address, self.first_recipe, tables)
            number = {RUN_NUMBER: address[RUN_NUMBER]} if RUN_NUMBER in address else {}
            if not brings_back(link_of(recipe) | number):
                self._start(recipe)
            self._has_chosen_algorithm = "algorithm" in address or recipe.algorithm != suited_algorithm(recipe.data)
            return complaints

    def open_file(self, file: RunFile) -> None:
        """Inspect the run file that the server was started with, and make it the current run if it can go on."""
        if file.checkpoint.recipe.is_picked_by_hand:
            self.pictures.open_file(file)
            self.inspector.adopt_annotations(self.pictures.live, file)
            return
        if not file.has_data:
            self.inspector.inspect_file(digest_of(file.members[CHECKSUM])[:16], file)
        if file.has_data or (self.offered_task and not file.stored_rows):
            self._open(self._builder.resume(file, trusts_task=True))
            self.inspector.adopt_annotations(self.current, file)

    def delete_runs(self, ids: list[str]) -> None:
        """Delete stored runs, and close those that are open."""
        with self._lock:
            self.user_store.delete_runs(ids)
            if self.current.id in ids:
                self._start(replace(recipe_on_screen(self.current.snapshot), start=None))
            self._visited.forget(ids)
            self._runs.drop_earlier(ids)
            self.inspector.forget(ids)
            self.pictures.forget(ids)

    def evolve_from(self, inspection: Inspection) -> None:
        """Start a run from the inspected network, on the same task. The inspected run stays as it is."""
        assert inspection.run
        budget = inspection.recipe.default_generations
        recipe = replace(inspection.recipe.restarted(), start=inspection.network, generations=budget)
        self._open(self._builder.new(recipe, inspection.run.task))

    def open_race(self, choice: LessonChoice) -> Race:
        """Return a lesson's race, with the compiled code of any world in it loaded."""
        for entrant in choice.entrants():
            self.world_compiler.load(entrant.recipe)
        return self.races.open(choice)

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
        return live if link and (data.built_in or world_of(data) or data in (link.data, self.offered_task)) else None

    def copy_from(self, other: "Session") -> None:
        """Make a copy of the run that another session shares the current one."""
        if not (live := other.shared_run):
            raise UserError("That run is no longer being shared.")
        self._open(self._builder.copy(live))

    def close(self) -> None:
        """Stop every run, and let go of each once it is saved."""
        self.races.close()
        self.pictures.close()
        self._runs.close()

    def _start(self, recipe: Recipe) -> None:
        """A speed that the user chose stays, if it counts the same and the task asks for no other."""
        with self._lock:
            old = self.recipe
            is_same_task = (recipe.data, recipe.seed, recipe.fold) == (old.data, old.seed, old.fold)
            task = self.current.run.task if is_same_task else make_task(recipe.data, recipe.seed)
            run = self._builder.new(recipe, task)
            pace = self.current.snapshot.pace
            is_alike = (recipe.algorithm_info.step, task.pace) == (old.algorithm_info.step, self.current.run.task.pace)
            keeps_pace = is_alike and pace != starting_pace(self.current.run)
            self._switch_to(self._runs.make_live(run, pace if keeps_pace else None))

    def _bring_back(self, run_id: str) -> bool:
        """Make a run the current one if it is still there, and return whether it was."""
        if run_id != self.current.id:
            with suppress(UserError):
                self.reopen(run_id)
        return run_id == self.current.id

    def _open(self, run: Run, run_id: str = "") -> None:
        self._switch_to(self._runs.make_live(run, run_id=run_id))
        self._has_chosen_algorithm = True

    def _remember_data(self) -> None:
        data = self.recipe.data
        if isinstance(data, DataChoice):
            self.last_table = data
        elif world_of(data):
            self.last_world = data

    def _switch_to(self, live: LiveRun) -> None:
        with self._lock:
            old = self.current
            self._runs.switch_to(live)
            data = self.recipe.data
            if isinstance(data, DataChoice) and data != old.snapshot.recipe.data:
                self.tables.show(data)
            self._remember_data()
            if not (old.snapshot.generation or old.snapshot.recipe.start):
                self._visited.forget([old.id])
