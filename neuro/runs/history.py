"""What a run remembers. It stays bounded however long the run goes."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from neuro.algorithms.population import Member
from neuro.algorithms.protocol import PopulationStats
from neuro.network.graph import Network

MAX_KEPT = 500
MAX_KEPT_CONNECTIONS = 500_000
"""Over all kept champions, so that fewer are kept of a huge network."""

CROWD_SIZE = 24
"""How many networks of a generation are replayed beside its champion."""

_STATS_PER_DOUBLING = 32
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Champion:
    """A network with its scores in the task's metric, and the generation at which it was the best."""

    generation: int
    network: Network
    train_score: float
    test_score: float | None
    crowd: tuple[Member, ...] = ()
    """Some others of its generation, if the task can replay them."""

    @property
    def most_kept(self) -> int:
        """How many champions of its size a run keeps."""
        networks = (self.network, *(member.network for member in self.crowd))
        return min(MAX_KEPT, MAX_KEPT_CONNECTIONS // (1 + sum(len(network.weights) for network in networks)))

    @property
    def judged_score(self) -> float:
        """The test score, or the training score if the task has no test."""
        return self.train_score if self.test_score is None else self.test_score


class DatedStats(NamedTuple):
    """The population's statistics at one generation."""

    generation: int
    stats: PopulationStats


@dataclass
class Sampled(Generic[Item]):
    """A sample of a series: its first item, its latest, and every nth between. n doubles when there are too many."""

    items: tuple[Item, ...] = ()
    count: int = 0
    stride: int = 1

    def add(self, item: Item, most: int = MAX_KEPT) -> None:
        """Add the series' next item."""
        latest_is_on_stride = (self.count - 1) % self.stride == 0
        kept = self.items if latest_is_on_stride else self.items[:-1]
        while len(kept) >= max(most, 2):
            kept = kept[::2]
            self.stride *= 2
        self.items = (*kept, item)
        self.count += 1


@dataclass
class Totals:
    """What a run has cost so far, and when it solved its task."""

    evolve_seconds: float = 0.0
    evaluations: int = 0
    """The networks that were scored one by one. A compiled loop on a table does not count them."""
    steps: int = 0
    solved_at: int | None = None


def next_stats_generation(generation: int) -> int:
    """Return the next generation whose population is recorded: each one at first, then ever further apart."""
    stride = 1 << max((generation // _STATS_PER_DOUBLING).bit_length() - 1, 0)
    return (generation // stride + 1) * stride
