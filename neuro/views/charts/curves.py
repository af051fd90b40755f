"""A run's history as plain arrays, with a point wherever a value changes."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

import numpy as np

from neuro.runs.history import Champion, DatedStats
from neuro.runs.snapshot import Snapshot
from neuro.tasks.metric import WORST_LOSS, Metric
from neuro.views.palette import SPECIES

MAX_POINTS = 150
SPECIES_BANDS = 2 * len(SPECIES)
_SMALLEST_SPECIES_SHARE = 0.04
Dated = TypeVar("Dated", bound=Champion | DatedStats)


class Curves(NamedTuple):
    """Some measures over the generations."""

    generations: np.ndarray
    values: np.ndarray  # A row for each generation.


def at_generation(items: Sequence[Dated], generation: int) -> Dated:
    """Return the last item from at or before this generation."""
    return next((item for item in reversed(items) if item.generation <= generation), items[0])


def score_changes(snapshot: Snapshot) -> list[Champion]:
    """Return the champions that a line of the judged score needs, which end with the latest."""
    champions = snapshot.champions
    scores = np.array([[champion.judged_score] for champion in champions])
    return [champions[index] for index in _kept(snapshot, champions, scores)]


def _kept(snapshot: Snapshot, items: Sequence[Dated], values: np.ndarray, cursor: int | None = None) -> np.ndarray:
    """The indices of the first item, the last, the one at the cursor, and those at which a value changes.

    If those are too many, the time axis is cut into `MAX_POINTS` equal parts, and the last change in each is kept. So
    no value is drawn for longer than one part after it has ended.
    """
    generations = np.array([item.generation for item in items])
    changes = 1 + np.flatnonzero((values[1:] != values[:-1]).any(axis=1))
    if len(changes) > MAX_POINTS:
        times = np.log1p(generations) if snapshot.recipe.algorithm_info.time_scale == "log" else generations
        parts = np.ceil(times[changes] / times[-1] * MAX_POINTS)
        changes = changes[np.diff(parts, append=np.inf) > 0]
    at_cursor = 0 if cursor is None else max(generations.searchsorted(cursor, side="right") - 1, 0)
    return np.union1d(changes, [0, at_cursor, len(items) - 1])


def _curves(
    snapshot: Snapshot, items: Sequence[Dated], measure: Callable[[Dated], object], cursor: int | None
) -> Curves:
    """The last value holds up to the current generation."""
    values = np.array(list(map(measure, items)), float)
    kept = _kept(snapshot, items, values, cursor).tolist()
    generations = [items[index].generation for index in kept]
    return Curves(np.array([*generations, snapshot.generation]), values[[*kept, -1]])


def drawable(scores: np.ndarray, metric: Metric) -> np.ndarray:
    """Return scores with NaN for those that are too extreme for any axis."""
    return np.where(np.abs(scores) >= WORST_LOSS, np.nan, scores) if metric.scale == "plain" else scores


def scores(snapshot: Snapshot, cursor: int | None = None) -> Curves:
    """Return the training and the test score. NaN stands for none, and for one too extreme for any axis."""
    found = _curves(snapshot, snapshot.champions, lambda best: (best.train_score, best.test_score or 0), cursor)
    if snapshot.champions[0].test_score is None:
        found.values[:, 1] = np.nan
    return Curves(found.generations, drawable(found.values, snapshot.metric))


def score_quartiles(snapshot: Snapshot, cursor: int | None = None) -> Curves | None:
    """Return the population's lower quartile, median and upper quartile, if the run has recorded any."""
    recorded = [dated for dated in snapshot.population_stats if dated.stats.score_quartiles]
    return _curves(snapshot, recorded, lambda dated: dated.stats.score_quartiles, cursor) if recorded else None


def sizes(snapshot: Snapshot, cursor: int | None = None) -> Curves:
    """Return the champions' hidden nodes and connections."""
    champions = snapshot.champions
    return _curves(snapshot, champions, lambda best: (best.network.n_hidden, best.network.n_connections), cursor)


def function_counts(snapshot: Snapshot, cursor: int | None = None, *, of_population: bool) -> Curves:
    """Return the hidden nodes with each activation function, in the champions or in the population."""
    if of_population:
        return _curves(snapshot, snapshot.population_stats, lambda dated: dated.stats.function_counts, cursor)
    return _curves(snapshot, snapshot.champions, lambda champion: champion.network.function_counts, cursor)


def species_sizes(snapshot: Snapshot) -> dict[int, dict[int, int]]:
    """Return each species' members, by id and then by generation, for the generations that are recorded."""
    sizes: dict[int, dict[int, int]] = {}
    for generation, stats in snapshot.population_stats:
        for number, size in zip(stats.species_ids, stats.species_sizes, strict=False):
            sizes.setdefault(number, {})[generation] = size
    return sizes


def species_bands(snapshot: Snapshot, cursor: int | None = None) -> tuple[list[list[int]], Curves]:
    """Return the species of each band, and the bands' members. A last band has all the species that are left.

    Each colour has two bands, which species share if they never lived together. So the bands stay the same as a run
    goes on, which lets the browser move them without drawing the chart again.
    """
    sizes = species_sizes(snapshot)
    smallest = _SMALLEST_SPECIES_SHARE * sum(snapshot.population_stats[-1].stats.species_sizes)
    large = [number for number, counts in sizes.items() if max(counts.values()) >= smallest]
    bands: list[list[int]] = [[] for _ in range(SPECIES_BANDS)]
    for number in sorted(large, key=lambda number: -sum(sizes[number].values())):
        for band in bands[number % len(SPECIES) :: len(SPECIES)]:
            if all(sizes[number].keys().isdisjoint(sizes[other]) for other in band):
                band.append(number)
                break
    band_of = {number: index for index, band in enumerate(bands) for number in band}

    def members(dated: DatedStats) -> list[int]:
        counts = [0] * (len(bands) + 1)
        for number, size in zip_longest(dated.stats.species_ids, dated.stats.species_sizes):
            counts[band_of.get(number, -1)] += size
        return counts

    return bands, _curves(snapshot, snapshot.population_stats, members, cursor)


def gauges(snapshot: Snapshot, cursor: int | None = None) -> Curves:
    """Return the algorithm's gauges."""
    return _curves(snapshot, snapshot.population_stats, lambda dated: list(dated.stats.gauges.values()), cursor)
