"""The one way to run. The page and the commands drive this same object."""

import time
from dataclasses import replace
from functools import cached_property

import numpy as np

from neuro.algorithms.protocol import SLICE_WORK, Algorithm
from neuro.algorithms.settings import Settings
from neuro.algorithms.size import RUN_LIMIT
from neuro.data.problem import Examples, Problem
from neuro.network.activations import CODES
from neuro.network.graph import Network
from neuro.network.packing import Unpacker
from neuro.network.rows import Rows, tile_rows
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.history import MAX_KEPT, MAX_KEPT_CONNECTIONS, Champion, DatedStats, Sampled, next_stats_generation
from neuro.runs.recipe import GENERATIONS_RANGE, Recipe
from neuro.tasks.table.baselines import Baseline, linear_baseline

FOREVER = GENERATIONS_RANGE[1]


class Run:
    """An algorithm at work on a problem, with the history of its champions and its population."""

    def __init__(self, recipe: Recipe, problem: Problem | None = None, checkpoint: Checkpoint | None = None) -> None:
        """With a record, it goes on from there."""
        self.recipe = recipe
        self.problem = problem or recipe.data.problem(recipe.seed)
        RUN_LIMIT.check(recipe.largest_size(self.problem.encoder))
        self.training_rows = self._tile(self.problem.training)
        self.test_rows = self._tile(self.problem.test) if self.problem.test else None
        # The algorithm is never given the test rows.
        origin = checkpoint.state if checkpoint else recipe.start
        self.algorithm: Algorithm = recipe.algorithm_info.load()(
            self.training_rows, recipe.settings, recipe.seed, origin
        )
        self.champions: Sampled[Champion] = replace(checkpoint.champions) if checkpoint else Sampled()
        self.population_stats: Sampled[DatedStats] = replace(checkpoint.population_stats) if checkpoint else Sampled()
        self.evolve_seconds = checkpoint.evolve_seconds if checkpoint else 0.0
        self._settings_in_force = recipe.settings
        self._apply_changes()
        if not checkpoint:
            self._record_champion()
            self._record_stats()

    @property
    def generation(self) -> int:
        return self.algorithm.generation

    @property
    def champion(self) -> Champion:
        return self.champions.items[-1]

    @property
    def finished(self) -> bool:
        return self.algorithm.stalled or self.generation >= self._last_generation

    @cached_property
    def baseline(self) -> Baseline:
        return linear_baseline(self.problem)

    def measure(self, network: Network, generation: int) -> Champion:
        """Any thread may call this."""
        test_error = network.error(self.test_rows) if self.test_rows else None
        return Champion(generation, network, network.error(self.training_rows), test_error)

    def change(self, settings: Settings) -> None:
        """Change rates or the pool from the next generation that has not begun."""
        self.recipe = self.recipe.changed(self.generation + self.algorithm.mid_generation, settings)
        self._apply_changes()

    def advance(self, generations: int = FOREVER, work: int = SLICE_WORK) -> None:
        """One slice: at most this many generations, and a few milliseconds."""
        started, algorithm = time.perf_counter(), self.algorithm
        first, improvements = algorithm.generation, algorithm.improvements
        stats_due = FOREVER if self.recipe.algorithm_info.steps_by_improvement else next_stats_generation(first)
        changes_due = [change.generation for change in self.recipe.changes if change.generation > first]
        algorithm.advance(min(first + generations, self._last_generation, stats_due, *changes_due) - first, work)
        self._apply_changes()
        improved = algorithm.improvements > improvements
        if improved:
            self._record_champion()
        if algorithm.generation == stats_due or (improved and stats_due == FOREVER):
            self._record_stats()
        self.evolve_seconds += time.perf_counter() - started

    def finish(self, seconds: float | None = None) -> None:
        while not self.finish_slice(seconds):
            pass

    def finish_slice(self, seconds: float | None) -> bool:
        """Whether the run has ended. A time limit only chooses the last generation, which the recipe then records."""
        if not self.finished and seconds is not None and self.evolve_seconds >= seconds:
            self.recipe = replace(self.recipe, generations=self.generation)
        if not self.finished:
            self.advance()
        return self.finished

    def checkpoint(self) -> Checkpoint:
        """It stays as it is when the run goes on."""
        network = self.champion.network
        state = Unpacker(
            self.algorithm.pack(), np.arange(len(CODES)), network.n_inputs, network.n_outputs, network.rule
        )
        history = replace(self.champions), replace(self.population_stats)
        return Checkpoint(self.recipe, self.problem.encoder, self.generation, self.evolve_seconds, *history, state)

    @property
    def _last_generation(self) -> int:
        return FOREVER if self.recipe.generations is None else int(self.recipe.generations)

    def _apply_changes(self) -> None:
        due = [change.settings for change in self.recipe.changes if change.generation <= self.generation]
        settings = due[-1] if due else self.recipe.settings
        if settings is not self._settings_in_force:
            self.algorithm.retune(settings)
            self._settings_in_force = settings

    def _record_champion(self) -> None:
        network = self.algorithm.champion()
        self.champions.add(
            self.measure(network, self.generation),
            most=min(MAX_KEPT, MAX_KEPT_CONNECTIONS // (1 + len(network.weights))),
        )

    def _record_stats(self) -> None:
        self.population_stats.add(DatedStats(self.generation, self.algorithm.stats()))

    def _tile(self, examples: Examples) -> Rows:
        return tile_rows(examples.inputs, examples.targets, are_classes=self.problem.classifies)
