"""A run at one moment, which is what charts and texts are made from."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from neuro.algorithms.settings import Settings
from neuro.network.graph import Network
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.history import Champion, DatedStats, Totals
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.runs.visits import Visits
from neuro.tasks.metric import Metric

Status = Literal["paused", "playing", "finished", "failed"]


@dataclass(frozen=True)
class Snapshot:
    """A run at one moment. Any thread may read it."""

    recipe: Recipe
    metric: Metric
    status: Status
    generation: int
    generations_begun: int
    champions: tuple[Champion, ...]
    population_stats: tuple[DatedStats, ...]
    """The recorded ones, and last the present ones."""
    front: tuple[Network, ...]
    stalled: bool
    pace: float
    failure: str
    totals: Totals
    visits: Visits

    @property
    def settings(self) -> Settings:
        """The settings with which the run goes on. Its recipe may hold changes that are still to come."""
        return self.recipe.settings_at(self.generations_begun)

    @classmethod
    def of(cls, run: Run, status: Status = "paused", pace: float = math.inf, failure: str = "") -> "Snapshot":
        """Return a run as it is now."""
        return cls(
            recipe=run.recipe,
            metric=run.task.metric,
            status=status,
            generation=run.generation,
            generations_begun=run.generations_begun,
            champions=run.champions.items,
            population_stats=run.stats_until_now,
            front=run.algorithm.front(),
            stalled=run.algorithm.stalled,
            pace=pace,
            failure=failure,
            totals=replace(run.totals),
            visits=run.visits,
        )

    @classmethod
    def of_checkpoint(cls, checkpoint: Checkpoint) -> "Snapshot":
        """Return a run at rest. It has no front, because that is part of the algorithm's own state."""
        return cls(
            recipe=checkpoint.recipe,
            metric=checkpoint.metric,
            status="paused",
            generation=checkpoint.generation,
            generations_begun=checkpoint.generation,
            champions=checkpoint.champions.items,
            population_stats=checkpoint.population_stats.items,
            front=(),
            stalled=False,
            pace=0,
            failure="",
            totals=checkpoint.totals,
            visits=checkpoint.visits,
        )
