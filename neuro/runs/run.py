"""The one way to run. The page, the commands, the estimators and experiments all drive this object."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from neuro.algorithms.catalogue import check_takes
from neuro.algorithms.population import Ancestor, Member
from neuro.algorithms.protocol import SLICE_WORK, Algorithm, AskAndTell, PopulationStats, TableLoop
from neuro.algorithms.settings import Settings
from neuro.algorithms.size import RUN_LIMIT
from neuro.data.problem import Problem
from neuro.errors import UserError
from neuro.network.activations import CODES
from neuro.network.graph import Network
from neuro.network.packing import Unpacker
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.history import (
    CROWD_SIZE,
    Champion,
    DatedStats,
    Sampled,
    Totals,
    next_stats_generation,
)
from neuro.runs.recipe import GENERATIONS_RANGE, Recipe
from neuro.runs.visits import Visits
from neuro.tasks.choice import make_task
from neuro.tasks.scorer import LocalScorer, Scorer
from neuro.tasks.table.task import TableTask
from neuro.tasks.task import Evaluation, Task, Work

FOREVER = GENERATIONS_RANGE[1]
_SLICE_SECONDS = 0.002
_Scores = tuple[list[Evaluation], float | None]


class Run:
    """An algorithm at work on a task, with the history of its champions and its population.

    A task that runs the user's code is not called until the run advances. Until then the run is not scored, and its
    champion is one of the first networks, with NaN for a score.
    """

    def __init__(self, recipe: Recipe, task: Task | None = None, checkpoint: Checkpoint | None = None) -> None:
        """Start a run, or with a checkpoint go on from there."""
        self.recipe = recipe
        self.task = task or make_task(recipe.data, recipe.seed)
        self.scorer: Scorer = LocalScorer(self.task)
        self.is_waiting = False
        """Whether the last slice ended because another process has yet to answer."""
        info = recipe.algorithm_info
        objective = self.task.objective
        check_takes(info, objective)
        RUN_LIMIT.check(recipe.largest_size(self.task.encoder))
        origin = checkpoint.state if checkpoint else recipe.start
        self.algorithm: Algorithm = info.load()(objective, recipe.settings, recipe.seed, origin)
        self.champions: Sampled[Champion] = replace(checkpoint.champions) if checkpoint else Sampled()
        self.population_stats: Sampled[DatedStats] = replace(checkpoint.population_stats) if checkpoint else Sampled()
        self.totals = replace(checkpoint.totals) if checkpoint else Totals()
        self.visits = checkpoint.visits if checkpoint else Visits()
        self._has_table_loop = info.has_table_loop and objective.rows is not None
        self._scoring: Work[_Scores] | None = None
        self._champion_loss = math.inf
        """It is not stored, so after resuming it is unknown until the next champion."""
        self._settings_in_force = recipe.settings
        self._latest_stats: DatedStats | None = None
        if checkpoint:
            # A run of format version 1 did not note when it was solved.
            for champion in self.champions.items:
                self._note_if_solved(champion)
        else:
            self._begin()
        self._apply_changes()

    @property
    def generation(self) -> int:
        """The number of whole generations after the first networks."""
        return max(self.algorithm.generation, 0)

    @property
    def generations_begun(self) -> int:
        """The whole generations, and the one under way if there is one. No change can affect these."""
        return self.algorithm.generation + 1 if self.algorithm.mid_generation else self.generation

    @property
    def is_scored(self) -> bool:
        """Whether the first networks have their scores."""
        return self.algorithm.generation >= 0

    @property
    def champion(self) -> Champion:
        """The best network so far."""
        return self.champions.items[-1]

    @property
    def stats_until_now(self) -> tuple[DatedStats, ...]:
        """The recorded statistics of the population, and then the present ones if they were not due to be recorded."""
        recorded = self.population_stats.items
        if recorded[-1].generation == self.generation:
            return recorded
        # On a long table a generation takes many slices, and each of them asks.
        if not self._latest_stats or self._latest_stats.generation != self.generation:
            self._latest_stats = DatedStats(self.generation, self.algorithm.stats())
        return (*recorded, self._latest_stats)

    @property
    def evolve_seconds(self) -> float:
        """The time that the generations have taken."""
        return self.totals.evolve_seconds

    @property
    def finished(self) -> bool:
        """Whether the budget is spent, or the algorithm's own stop rule has ended the search."""
        return self.algorithm.stalled or self.algorithm.generation >= self._last_generation

    @property
    def table_task(self) -> TableTask:
        """The task, for work that needs its rows. `task.problem` says beforehand whether it has any."""
        if not isinstance(self.task, TableTask):
            raise UserError(f"This needs a table's rows, and {self.task.label} has none.")
        return self.task

    @property
    def problem(self) -> Problem:
        """The rows of `table_task`."""
        return self.table_task.problem

    def measure(self, network: Network, generation: int) -> Champion:
        """Return any network with its scores. Any thread may call this, and the task runs on that thread."""
        return Champion(generation, network, self.task.evaluate(network).score, self.task.test(network))

    def crowd(self) -> tuple[Member, ...]:
        """Return some of the last generation's networks, if the task can replay them."""
        population = self.algorithm.population() if self.task.can_replay else None
        return population.sample(CROWD_SIZE) if population else ()

    def ancestry(self) -> tuple[Ancestor, ...]:
        """Return the champion's line, oldest first, if the algorithm keeps one and the run is scored."""
        if self.recipe.algorithm_info.ancestry == "champions" and self.is_scored:
            champions = self.champions.items
            return tuple(Ancestor(best.generation, best.network, best.train_score, None) for best in champions)
        return self.algorithm.ancestry()

    def use_scorer(self, scorer: Scorer) -> None:
        """Score with this from now on. A generation that is half scored is scored again."""
        self.scorer = scorer
        self._scoring = None

    def change(self, settings: Settings) -> None:
        """Change rates or the pool from the next generation that has not begun."""
        self.recipe = self.recipe.changed(self.generations_begun, settings)
        self._apply_changes()

    def advance(self, generations: int = FOREVER, work: int = SLICE_WORK) -> None:
        """Evolve for one slice: at most this many generations, and a few milliseconds."""
        started = time.perf_counter()
        try:
            if self._has_table_loop:
                self._advance_table_loop(generations, work)
            elif self.algorithm.generation < self._last_generation:
                self._advance_scoring(started + _SLICE_SECONDS)
        finally:
            self.totals.evolve_seconds += time.perf_counter() - started

    def finish(self, seconds: float | None = None) -> None:
        """Evolve to the end of the budget, or until the generations have taken this many seconds in all."""
        while not self.finish_slice(seconds):
            pass

    def finish_slice(self, seconds: float | None) -> bool:
        """Evolve for one slice, and return whether the run has ended. A time limit only chooses the last generation."""
        if not self.finished and seconds is not None and self.evolve_seconds >= seconds:
            self.recipe = replace(self.recipe, generations=self.generation)
        if not self.finished:
            self.advance()
        return self.finished

    def ask(self) -> list[Network]:
        """Return the networks that the next generation needs scores for. Until `tell`, they stay the same."""
        return cast(AskAndTell, self.algorithm).ask()

    def tell(self, evaluations: Sequence[Evaluation], test_score: float | None = None) -> None:
        """Finish a generation with those networks' evaluations, and the test score of the best of them."""
        algorithm = cast(AskAndTell, self.algorithm)
        generation, improvements = algorithm.generation, algorithm.improvements
        algorithm.tell(evaluations)
        self.visits = self.visits.after(self.generation, evaluations)
        self._scoring = None
        self.totals.evaluations += len(evaluations)
        self.totals.steps += sum(evaluation.steps for evaluation in evaluations)
        if generation < 0:
            self.champions = Sampled()
            self.population_stats = Sampled()
        champion = None
        if generation < 0 or algorithm.improvements > improvements:
            best = evaluations[_best_index(evaluations)]
            self._champion_loss = best.loss
            champion = Champion(self.generation, algorithm.champion(), best.score, test_score, self.crowd())
        self._record(champion, stats_are_due=generation < 0 or self.generation == self._stats_due(generation))

    def checkpoint(self) -> Checkpoint:
        """Return a checkpoint of the run. Later generations do not change it."""
        if not self.is_scored:
            raise UserError("No network has a score yet, so there is nothing to save.")
        network = self.champion.network
        state = Unpacker(
            self.algorithm.pack(), np.arange(len(CODES)), network.n_inputs, network.n_outputs, network.rule
        )
        return Checkpoint(
            recipe=self.recipe,
            encoder=self.task.encoder,
            metric=self.task.metric,
            generation=self.generation,
            totals=replace(self.totals),
            champions=replace(self.champions),
            population_stats=replace(self.population_stats),
            visits=self.visits,
            state=state,
        )

    @property
    def _last_generation(self) -> int:
        return FOREVER if self.recipe.generations is None else int(self.recipe.generations)

    def _begin(self) -> None:
        if self._has_table_loop:
            while not self.is_scored:
                cast(TableLoop, self.algorithm).advance(1)
            self._record(self.measure(self.algorithm.champion(), 0), stats_are_due=True)
            return
        network = self.ask()[0]
        self.champions.add(Champion(0, network, math.nan, math.nan if self.task.has_test else None))
        self.population_stats.add(DatedStats(0, PopulationStats(network.function_counts)))
        while not (self.task.runs_users_code or self.is_scored):
            self._advance_scoring(math.inf)

    def _advance_table_loop(self, generations: int, work: int) -> None:
        algorithm = cast(TableLoop, self.algorithm)
        first, improvements = algorithm.generation, algorithm.improvements
        stats_due = self._stats_due(first)
        changes_due = [change.generation for change in self.recipe.changes if change.generation > first]
        algorithm.advance(min(first + generations, self._last_generation, stats_due, *changes_due) - first, work)
        champion = None
        if algorithm.improvements > improvements:
            champion = self.measure(algorithm.champion(), self.generation)
        self._record(champion, stats_are_due=self.generation == stats_due)

    def _advance_scoring(self, deadline: float) -> None:
        """Go on with one generation. If the task raises, the next slice scores the same networks again."""
        to_beat = Evaluation(self.champion.train_score, self._champion_loss)
        scoring = self._scoring or _score_generation(self.ask(), self.scorer, self.task, to_beat)
        self._scoring = None
        self.is_waiting = False
        try:
            is_waiting = next(scoring)
            while not is_waiting and time.perf_counter() <= deadline:
                is_waiting = next(scoring)
        except StopIteration as end:
            self.tell(*end.value)
        else:
            self._scoring = scoring
            self.is_waiting = is_waiting

    def _stats_due(self, generation: int) -> int:
        return next_stats_generation(generation) if self.recipe.algorithm_info.has_population else FOREVER

    def _record(self, champion: Champion | None, *, stats_are_due: bool) -> None:
        """Add what a slice has brought to the history."""
        self._apply_changes()
        if champion:
            self.champions.add(champion, champion.most_kept)
            self._note_if_solved(champion)
        if stats_are_due or (champion and not self.recipe.algorithm_info.has_population):
            self.population_stats.add(DatedStats(self.generation, self.algorithm.stats()))

    def _note_if_solved(self, champion: Champion) -> None:
        if self.totals.solved_at is None and self.task.is_solved(champion.judged_score):
            self.totals.solved_at = champion.generation

    def _apply_changes(self) -> None:
        settings = self.recipe.settings_at(self.algorithm.generation)
        if settings is not self._settings_in_force:
            self.algorithm.retune(settings)
            self._settings_in_force = settings


def _score_generation(networks: list[Network], scorer: Scorer, task: Task, to_beat: Evaluation) -> Work[_Scores]:
    """Return the networks' evaluations and the best one's test score. It holds no run, so a dropped run is freed."""
    evaluations = yield from scorer.evaluate(networks)
    best = _best_index(evaluations)
    # The test comes before the algorithm is told, so that no checkpoint has a champion without its scores.
    score, loss = evaluations[best][:2]
    is_worse = loss > to_beat.loss or task.metric.loss(score) > task.metric.loss(to_beat.score)
    test_score = None
    if task.has_test and not is_worse:
        test_score = yield from scorer.test(networks[best])
    return evaluations, test_score


def _best_index(evaluations: Sequence[Evaluation]) -> int:
    return min(range(len(evaluations)), key=lambda index: evaluations[index].loss)
