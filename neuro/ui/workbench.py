"""One browser's current run, and its last few runs before that."""

import secrets
import threading
from collections import defaultdict
from dataclasses import replace
from typing import Any

from neuro.algorithms.catalogue import ALGORITHMS, DEFAULT_ALGORITHM
from neuro.data.choice import DataChoice, Upload
from neuro.runs.live import LiveRun
from neuro.runs.recipe import GENERATIONS_RANGE, Recipe
from neuro.runs.run import Run
from neuro.runs.scheduler import Scheduler

MAX_EARLIER_RUNS = 5
MAX_UPLOADS = 5
DRAWING = "Your drawing"
FIRST_DATA, FIRST_ALGORITHM = DataChoice("circles"), "ha-neat"


class Workbench:
    def __init__(self, scheduler: Scheduler) -> None:
        self.token = secrets.token_urlsafe(16)
        """Whoever has it can watch and control the run."""
        self.revision = 0
        """It goes up whenever the sidebar would show something else."""
        self.earlier: tuple[LiveRun, ...] = ()
        self.uploads: tuple[DataChoice, ...] = ()
        self.draft = FIRST_DATA
        """The table on the Data page, with the corrections so far."""
        self.drawings: dict[str, list[tuple[float, float, int]]] = {}
        self._scheduler = scheduler
        self._lock = threading.RLock()
        self._picked_algorithm: str | None = None
        self._edits: dict[str, dict[str, Any]] = defaultdict(dict)
        self.current = LiveRun(Run(self._recipe_for(FIRST_DATA, FIRST_ALGORITHM, seed=0)), scheduler.wake)

    @property
    def recipe(self) -> Recipe:
        return self.current.snapshot.recipe

    def add_upload(self, name: str, upload: Upload) -> None:
        self.prepare(DataChoice(name, upload=upload))

    def prepare(self, data: DataChoice) -> None:
        """An upload is remembered with its latest corrections."""
        self.draft = data
        if data.upload:
            others = (other for other in self.uploads if other.upload != data.upload and other.source != DRAWING)
            self.uploads = (data, *others)[:MAX_UPLOADS]

    def prepare_drawing(self, upload: Upload | None, target: str) -> None:
        self.prepare(DataChoice(DRAWING, (target,), upload=upload) if upload else FIRST_DATA)

    def choose_data(self, data: DataChoice) -> None:
        """Until the user picks an algorithm, built-in data gets the one to learn from, and a file the most accurate."""
        algorithm = self._picked_algorithm or (FIRST_ALGORITHM if data.built_in else DEFAULT_ALGORITHM)
        recipe = self._recipe_for(data, algorithm, self.recipe.seed)
        self._start(
            replace(recipe, generations=self.recipe.generations) if algorithm == self.recipe.algorithm else recipe
        )
        self.prepare(data)

    def choose_algorithm(self, algorithm: str) -> None:
        self._start(self._recipe_for(self.recipe.data, algorithm, self.recipe.seed))
        self._picked_algorithm = algorithm

    def choose_seed(self, seed: int) -> None:
        self._start(replace(self.recipe.restarted(), seed=seed))

    def reset(self) -> None:
        self._start(self.recipe.restarted())

    def change_setting(self, name: str, value: Any) -> None:
        """A rate or the pool changes in mid-run. Anything else starts a new run."""
        with self._lock:
            recipe = self.recipe
            settings = recipe.entry.settings.parse(dict(recipe.latest_settings) | {name: value})
            if self.current.snapshot.generation == 0 or settings.fixed_changes(recipe.latest_settings):
                self._start(replace(recipe, settings=settings, changes=()))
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
            more = snapshot.recipe.entry.generations
            self.set_last_generation(more and min(snapshot.generation + more, GENERATIONS_RANGE[1]))
        self.current.play()

    def reopen(self, run_id: str) -> None:
        with self._lock:
            for run in self.earlier:
                if run.id == run_id:
                    self._switch_to(run)

    def _recipe_for(self, data: DataChoice, algorithm: str, seed: int) -> Recipe:
        preset = data.built_in.presets.get(algorithm, {}) if data.built_in else {}
        entry = ALGORITHMS[algorithm]
        return Recipe(
            data, algorithm, entry.settings.parse({**preset, **self._edits[algorithm]}), seed, entry.generations
        )

    def _start(self, recipe: Recipe) -> None:
        with self._lock:
            old = self.current
            same_problem = (recipe.data, recipe.seed) == (self.recipe.data, self.recipe.seed)
            run = Run(recipe, old.run.problem if same_problem else None)
            pace = old.snapshot.pace if recipe.entry.pace == self.recipe.entry.pace else None
            self._switch_to(LiveRun(run, self._scheduler.wake, pace))

    def _switch_to(self, run: LiveRun) -> None:
        self.current.pause()
        kept = [old for old in (self.current, *self.earlier) if old is not run and old.snapshot.generation > 0]
        self.current, self.earlier = run, tuple(kept[:MAX_EARLIER_RUNS])
        self.revision += 1
