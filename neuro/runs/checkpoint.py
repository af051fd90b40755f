"""A run at rest: everything about it but its rows."""

from dataclasses import dataclass

import numpy as np

from neuro.algorithms.protocol import PopulationStats
from neuro.data.encoder import Encoder
from neuro.network.activations import ACTIVATIONS
from neuro.network.packing import Arrays, Unpacker, pack, pack_networks, spans, within
from neuro.runs.history import MAX_KEPT, Champion, DatedStats, Sampled
from neuro.runs.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Checkpoint:
    recipe: Recipe
    encoder: Encoder
    generation: int
    evolve_seconds: float
    champions: Sampled[Champion]
    population_stats: Sampled[DatedStats]
    state: Unpacker
    """The algorithm's own arrays. It checks them when it takes them."""

    @property
    def champion(self) -> Champion:
        return self.champions.items[-1]


def pack_history(checkpoint: Checkpoint) -> Arrays:
    champions, population_stats = (
        checkpoint.champions.items,
        [dated.stats for dated in checkpoint.population_stats.items],
    )
    of_champions = pack_networks(champion.network for champion in champions) | pack(
        generations=[champion.generation for champion in champions],
        train_errors=[champion.train_error for champion in champions],
        test_errors=np.array([kept.test_error for kept in champions if kept.test_error is not None], float),
        thinning=[checkpoint.champions.count, checkpoint.champions.stride],
    )
    of_stats = pack(
        generations=[dated.generation for dated in checkpoint.population_stats.items],
        function_counts=[stats.function_counts for stats in population_stats],
        n_species=[len(stats.species_sizes) for stats in population_stats],
        species_sizes=np.array([size for stats in population_stats for size in stats.species_sizes], int),
        gauges=np.array([value for stats in population_stats for value in stats.gauges.values()], float),
        thinning=[checkpoint.population_stats.count, checkpoint.population_stats.stride],
    )
    return within("champions", of_champions) | within("censuses", of_stats)


def unpack_champions(saved: Unpacker, last_generation: int) -> Sampled[Champion]:
    generations = _generations(saved, last_generation)
    train_errors, test_errors = saved.reals("train_errors", len(generations), 0), saved.reals("test_errors", None, 0)
    saved.require(len(test_errors) in (0, len(generations)), "test_errors")
    errors = (train_errors.tolist(), test_errors.tolist() or [None] * len(generations))
    champions = map(Champion, generations, saved.networks(len(generations)), *errors)
    return Sampled(tuple(champions), *saved.wholes("thinning", 2, 1).tolist())


def unpack_population_stats(saved: Unpacker, last_generation: int, gauge_names: list[str]) -> Sampled[DatedStats]:
    generations = _generations(saved, last_generation)
    count = len(generations)
    function_counts = np.zeros((count, len(ACTIVATIONS)), np.int64)
    function_counts[:, saved.codes] = saved.wholes("function_counts", count * len(saved.codes), 0, 10**9).reshape(
        count, -1
    )
    n_species = saved.wholes("n_species", count, 0, 10**6)
    saved.require(n_species.all() or not n_species.any(), "n_species")
    sizes = saved.wholes("species_sizes", n_species.sum(), 1, 10**6).tolist()
    gauges = saved.reals("gauges", count * len(gauge_names)).reshape(count, len(gauge_names)).tolist()
    population_stats = (
        PopulationStats(counts, tuple(sizes[span]), dict(zip(gauge_names, values, strict=True)))
        for counts, span, values in zip(function_counts, spans(n_species), gauges, strict=True)
    )
    return Sampled(tuple(map(DatedStats, generations, population_stats)), *saved.wholes("thinning", 2, 1).tolist())


def _generations(saved: Unpacker, last: int) -> list[int]:
    generations = saved.wholes("generations", None, 0, last)
    saved.require(0 < len(generations) <= 2 * MAX_KEPT and (np.diff(generations) >= 0).all(), "generations")
    return generations.tolist()
