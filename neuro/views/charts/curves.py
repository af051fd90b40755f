"""A run's history as plain arrays, thinned to what a small chart can show."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from neuro.runs.history import Champion, DatedStats
from neuro.runs.snapshot import Snapshot

MAX_POINTS = 80
MAX_SPECIES_BANDS = 6
Dated = TypeVar("Dated", bound=Champion | DatedStats)


class Curves(NamedTuple):
    generations: np.ndarray
    values: np.ndarray  # A row for each generation.


def at_generation(items: Sequence[Dated], generation: int) -> Dated:
    """The last item from at or before this generation."""
    return next((item for item in reversed(items) if item.generation <= generation), items[0])


def _curves(snapshot: Snapshot, items: Sequence[Dated], measure: Callable[[Dated], object]) -> Curves:
    """The last value holds up to the current generation."""
    stride = -(-len(items) // MAX_POINTS)
    shown = [items[index] for index in (*range(0, len(items) - 1, stride), -1)]
    generations = [item.generation for item in shown]
    return Curves(
        np.array([*generations, snapshot.generation]), np.array([measure(item) for item in (*shown, shown[-1])], float)
    )


def errors(snapshot: Snapshot) -> Curves:
    """Training and test error. The test error is NaN where every row trains."""
    return _curves(snapshot, snapshot.champions, lambda champion: (champion.train_score, champion.test_score))


def sizes(snapshot: Snapshot) -> Curves:
    return _curves(snapshot, snapshot.champions, lambda best: (best.network.n_hidden, best.network.n_connections))


def function_counts(snapshot: Snapshot, *, of_population: bool) -> Curves:
    if of_population:
        return _curves(snapshot, snapshot.population_stats, lambda dated: dated.stats.function_counts)
    return _curves(snapshot, snapshot.champions, lambda champion: champion.network.function_counts)


def species_bands(snapshot: Snapshot) -> Curves:
    """The members of the oldest species, of the second oldest and so on. The last band has all the rest."""

    def bands(dated: DatedStats) -> list[int]:
        sizes = (*dated.stats.species_sizes, *[0] * MAX_SPECIES_BANDS)
        return [*sizes[: MAX_SPECIES_BANDS - 1], sum(sizes[MAX_SPECIES_BANDS - 1 :])]

    return _curves(snapshot, snapshot.population_stats, bands)


def gauges(snapshot: Snapshot) -> Curves:
    return _curves(snapshot, snapshot.population_stats, lambda dated: list(dated.stats.gauges.values()))
