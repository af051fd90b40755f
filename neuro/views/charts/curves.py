"""A run's history as plain arrays, thinned to what a small chart can show."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from neuro.runs.history import Champion, DatedStats
from neuro.runs.snapshot import Snapshot
from neuro.tasks.metric import WORST_LOSS

MAX_POINTS = 80
MAX_SPECIES_BANDS = 6
Dated = TypeVar("Dated", bound=Champion | DatedStats)


class Curves(NamedTuple):
    """Some measures over the generations."""

    generations: np.ndarray
    values: np.ndarray  # A row for each generation.


def at_generation(items: Sequence[Dated], generation: int) -> Dated:
    """Return the last item from at or before this generation."""
    return next((item for item in reversed(items) if item.generation <= generation), items[0])


def _curves(snapshot: Snapshot, items: Sequence[Dated], measure: Callable[[Dated], object]) -> Curves:
    """The last value holds up to the current generation."""
    stride = math.ceil(len(items) / MAX_POINTS)
    shown = [items[index] for index in (*range(0, len(items) - 1, stride), -1)]
    generations = [item.generation for item in shown]
    return Curves(
        np.array([*generations, snapshot.generation]), np.array([measure(item) for item in (*shown, shown[-1])], float)
    )


def scores(snapshot: Snapshot) -> Curves:
    """Return the training and the test score. NaN stands for none, and for one too extreme for any axis."""
    generations, values = _curves(snapshot, snapshot.champions, lambda best: (best.train_score, best.test_score))
    if snapshot.metric.scale == "plain":
        values[np.abs(values) >= WORST_LOSS] = np.nan
    return Curves(generations, values)


def sizes(snapshot: Snapshot) -> Curves:
    """Return the champions' hidden nodes and connections."""
    return _curves(snapshot, snapshot.champions, lambda best: (best.network.n_hidden, best.network.n_connections))


def function_counts(snapshot: Snapshot, *, of_population: bool) -> Curves:
    """Return the hidden nodes with each activation function, in the champions or in the population."""
    if of_population:
        return _curves(snapshot, snapshot.population_stats, lambda dated: dated.stats.function_counts)
    return _curves(snapshot, snapshot.champions, lambda champion: champion.network.function_counts)


def species_bands(snapshot: Snapshot) -> Curves:
    """Return the members of the oldest species, of the second oldest and so on. The last band has all the rest."""

    def bands(dated: DatedStats) -> list[int]:
        sizes = (*dated.stats.species_sizes, *[0] * MAX_SPECIES_BANDS)
        return [*sizes[: MAX_SPECIES_BANDS - 1], sum(sizes[MAX_SPECIES_BANDS - 1 :])]

    return _curves(snapshot, snapshot.population_stats, bands)


def gauges(snapshot: Snapshot) -> Curves:
    """Return the algorithm's gauges."""
    return _curves(snapshot, snapshot.population_stats, lambda dated: list(dated.stats.gauges.values()))
