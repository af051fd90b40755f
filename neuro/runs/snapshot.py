"""A run at one moment, which is what charts and texts are made from."""

from dataclasses import dataclass
from typing import Literal

from neuro.network.graph import Network
from neuro.runs.history import Champion, DatedStats
from neuro.runs.recipe import Recipe
from neuro.tasks.metric import Metric

Status = Literal["paused", "playing", "finished", "failed"]


@dataclass(frozen=True)
class Snapshot:
    """A run at one moment. Any thread may read it."""

    recipe: Recipe
    metric: Metric
    status: Status
    generation: int
    champions: tuple[Champion, ...]
    population_stats: tuple[DatedStats, ...]
    front: tuple[Network, ...]
    stalled: bool
    pace: float
    failure: str
    evolve_seconds: float
