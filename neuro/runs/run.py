"""The one way to run. The page and the commands drive this same object."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from neuro.algorithms.protocol import SLICE_WORK, Algorithm
from neuro.algorithms.settings import Settings
from neuro.data.problem import Examples, Problem
from neuro.network.graph import Network
from neuro.network.rows import Rows, tile_rows
from neuro.runs.baseline import Baseline, linear_baseline
from neuro.runs.history import MAX_KEPT, MAX_KEPT_CONNECTIONS, Champion, DatedCensus, Thinned, next_census
from neuro.runs.recipe import GENERATIONS_RANGE, Recipe

FOREVER = GENERATIONS_RANGE[1]


class Run:
    def __init__(self, recipe: Recipe, problem: Problem | None = None) -> None:
        self.recipe = recipe
        self.problem = problem or recipe.data.problem(recipe.seed)
        self.training_rows = self._tile(self.problem.training)
        self.test_rows = self._tile(self.problem.test) if self.problem.test else None
        # The algorithm is never given the test rows.
        self.algorithm: Algorithm = recipe.entry.load()(self.training_rows, recipe.settings, recipe.seed)
        self.champions: Thinned[Champion] = Thinned()
        self.censuses: Thinned[DatedCensus] = Thinned()
        self.evolve_seconds = 0.0
        self._settings_in_force = recipe.settings
        self._record_champion()
        self._record_census()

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
        self._apply_changes()
        census_due = FOREVER if self.recipe.entry.steps_by_improvement else next_census(first)
        changes_due = [change.generation for change in self.recipe.changes if change.generation > first]
        algorithm.advance(min(first + generations, self._last_generation, census_due, *changes_due) - first, work)
        self._apply_changes()
        improved = algorithm.improvements > improvements
        if improved:
            self._record_champion()
        if algorithm.generation == census_due or (improved and census_due == FOREVER):
            self._record_census()
        self.evolve_seconds += time.perf_counter() - started

    def finish(self, seconds: float | None = None, after_slice: Callable[[], None] = lambda: None) -> None:
        """Go to the end. A time limit only chooses the last generation, which the recipe then records."""
        while not self.finished:
            if seconds is not None and self.evolve_seconds >= seconds:
                self.recipe = replace(self.recipe, generations=self.generation)
                return
            self.advance()
            after_slice()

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

    def _record_census(self) -> None:
        self.censuses.add(DatedCensus(self.generation, self.algorithm.census()))

    def _tile(self, examples: Examples) -> Rows:
        return tile_rows(examples.inputs, examples.targets, are_classes=self.problem.classifies)
