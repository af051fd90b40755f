"""A run at rest: everything about it but its task."""

from dataclasses import dataclass

import numpy as np

from neuro.algorithms.population import Member
from neuro.algorithms.protocol import PopulationStats
from neuro.data.encoder import Encoder
from neuro.network.activations import ACTIVATIONS
from neuro.network.packing import Arrays, Unpacker, pack, pack_networks, spans, within
from neuro.runs.history import CROWD_SIZE, MAX_KEPT, Champion, DatedStats, Item, Sampled, Totals
from neuro.runs.recipe import Recipe
from neuro.runs.visits import Visits
from neuro.tasks.metric import WORST_LOSS, Metric


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A run after a whole generation, from which it can go on."""

    recipe: Recipe
    encoder: Encoder
    metric: Metric
    generation: int
    totals: Totals
    champions: Sampled[Champion]
    population_stats: Sampled[DatedStats]
    visits: Visits
    state: Unpacker
    """The algorithm's own arrays. It checks them when it takes them."""

    @property
    def champion(self) -> Champion:
        """The best network so far."""
        return self.champions.items[-1]


def pack_champions(champions: Sampled[Champion]) -> Arrays:
    """Return the champions' networks and scores as arrays."""
    kept = champions.items
    return (
        pack_networks(champion.network for champion in kept)
        | within("crowds", _pack_crowds(kept))
        | pack(
            generations=[champion.generation for champion in kept],
            train_scores=[champion.train_score for champion in kept],
            test_scores=np.array([champion.test_score for champion in kept if champion.test_score is not None], float),
            sampling=[champions.count, champions.stride],
        )
    )


def _pack_crowds(champions: tuple[Champion, ...]) -> Arrays:
    members = [member for champion in champions for member in champion.crowd]
    if not members:
        return {}
    return pack_networks(member.network for member in members) | pack(
        sizes=[len(champion.crowd) for champion in champions], species=[member.species for member in members]
    )


def pack_population_stats(history: Sampled[DatedStats]) -> Arrays:
    """Return the population's statistics as arrays."""
    all_stats = [dated.stats for dated in history.items]
    return pack(
        generations=[dated.generation for dated in history.items],
        function_counts=[stats.function_counts for stats in all_stats],
        n_species=[len(stats.species_sizes) for stats in all_stats],
        species_sizes=np.array([size for stats in all_stats for size in stats.species_sizes], int),
        n_species_ids=[len(stats.species_ids) for stats in all_stats],
        species_ids=np.array([number for stats in all_stats for number in stats.species_ids], int),
        n_quartiles=[len(stats.score_quartiles) for stats in all_stats],
        quartiles=np.array([score for stats in all_stats for score in stats.score_quartiles], float),
        gauges=np.array([value for stats in all_stats for value in stats.gauges.values()], float),
        sampling=[history.count, history.stride],
    )


def unpack_champions(saved: Unpacker, last_generation: int, metric: Metric) -> Sampled[Champion]:
    """Return the champions that `pack_champions` packed."""
    generations = _generations(saved, last_generation)
    lowest = -WORST_LOSS if metric.scale == "plain" else 0
    train_scores = saved.reals("train_scores", len(generations), lowest).tolist()
    test_scores = saved.reals("test_scores", None, lowest).tolist() or [None] * len(generations)
    saved.require(len(test_scores) == len(generations), "test_scores")
    crowds = _unpack_crowds(saved.within("crowds"), len(generations))
    champions = map(Champion, generations, saved.networks(len(generations)), train_scores, test_scores, crowds)
    return Sampled(tuple(champions), *saved.wholes("sampling", 2, 1).tolist())


def _unpack_crowds(saved: Unpacker, count: int) -> list[tuple[Member, ...]]:
    if not saved.has("sizes"):
        return [()] * count
    sizes = saved.wholes("sizes", count, 0, CROWD_SIZE)
    members = list(map(Member, saved.networks(sizes.sum()), saved.wholes("species", sizes.sum()).tolist()))
    return _split(members, sizes)


def unpack_population_stats(saved: Unpacker, last_generation: int, gauge_names: list[str]) -> Sampled[DatedStats]:
    """Return the statistics that `pack_population_stats` packed."""
    generations = _generations(saved, last_generation)
    count = len(generations)
    saved_counts = saved.wholes("function_counts", count * len(saved.codes), 0, 10**9)
    function_counts = np.zeros((count, len(ACTIVATIONS)), np.int64)
    function_counts[:, saved.codes] = saved_counts.reshape(count, -1)
    n_species = saved.wholes("n_species", count, 0, 10**6)
    saved.require(n_species.all() or not n_species.any(), "n_species")
    sizes = saved.wholes("species_sizes", n_species.sum(), 1, 10**6).tolist()
    gauges = saved.reals("gauges", count * len(gauge_names)).reshape(count, len(gauge_names)).tolist()
    n_ids, n_quartiles = saved.wholes("n_species_ids", count), saved.wholes("n_quartiles", count)
    saved.require((n_ids == 0) | (n_ids == n_species), "n_species_ids")
    saved.require((n_quartiles == 0) | (n_quartiles == 3), "n_quartiles")
    all_stats = map(
        PopulationStats,
        function_counts,
        _split(sizes, n_species),
        (dict(zip(gauge_names, values, strict=True)) for values in gauges),
        _split(saved.wholes("species_ids", n_ids.sum(), 1).tolist(), n_ids),
        _split(saved.reals("quartiles", n_quartiles.sum(), -WORST_LOSS, WORST_LOSS).tolist(), n_quartiles),
    )
    return Sampled(tuple(map(DatedStats, generations, all_stats)), *saved.wholes("sampling", 2, 1).tolist())


def _split(items: list[Item], lengths: np.ndarray) -> list[tuple[Item, ...]]:
    return [tuple(items[span]) for span in spans(lengths)]


def _generations(saved: Unpacker, last: int) -> list[int]:
    generations = saved.wholes("generations", None, 0, last)
    saved.require(0 < len(generations) <= 2 * MAX_KEPT and (np.diff(generations) >= 0).all(), "generations")
    return generations.tolist()
