"""What a run remembers. It stays bounded however long the run goes."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from neuro.algorithms.protocol import PopulationStats
from neuro.network.graph import Network

MAX_KEPT = 500
MAX_KEPT_CONNECTIONS = 500_000
"""Over all kept champions, so that fewer are kept of a huge network."""

_STATS_PER_DOUBLING = 32
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Champion:
    generation: int
    network: Network
    train_error: float
    test_error: float | None


class DatedStats(NamedTuple):
    generation: int
    stats: PopulationStats


@dataclass
class Sampled(Generic[Item]):
    """Keeps the first item, the latest, and every nth between them. n doubles whenever there are too many."""

    items: tuple[Item, ...] = ()
    count: int = 0
    stride: int = 1

    def add(self, item: Item, most: int = MAX_KEPT) -> None:
        latest_is_on_stride = (self.count - 1) % self.stride == 0
        kept = self.items if latest_is_on_stride else self.items[:-1]
        while len(kept) >= max(most, 2):
            kept, self.stride = kept[::2], 2 * self.stride
        self.items, self.count = (*kept, item), self.count + 1


def next_stats_generation(generation: int) -> int:
    """The next generation whose population is recorded: each one at first, then ever further apart."""
    stride = 1 << max((generation // _STATS_PER_DOUBLING).bit_length() - 1, 0)
    return (generation // stride + 1) * stride
