"""What a run needs of an algorithm."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from neuro.network.graph import Network
from neuro.network.packing import Arrays, Unpacker

SLICE_WORK = 400_000
"""The work in one call of `advance`, a millisecond or two. One unit is one connection applied to one tile of rows."""


@dataclass(frozen=True)
class PopulationStats:
    """The last whole generation, apart from its champion."""

    function_counts: np.ndarray
    """Hidden nodes that can affect an output, per activation function, over the whole population."""
    species_sizes: tuple[int, ...] = ()
    """Oldest species first."""
    gauges: Mapping[str, float] = field(default_factory=dict)


Origin = Network | Unpacker | None
"""What an algorithm starts from: a network to go on with, its own saved state, or nothing."""


class Gene(NamedTuple):
    """A connection gene. Its ends are ids."""

    innovation: int | None
    source: int
    target: int
    weight: float
    enabled: bool


class Individual(NamedTuple):
    """A member of the population, with the genes that its network does not show."""

    network: Network
    genes: list[Gene]


class Algorithm(Protocol):
    """Explicit state, random generator included. How the work is sliced never changes the result.

    It is made from the training rows, the settings, the seed and an `Origin`.
    """

    @property
    def generation(self) -> int:
        """Whole generations so far. The first random networks are generation 0."""

    @property
    def mid_generation(self) -> bool:
        """Whether `advance` ran out of work inside a generation."""

    @property
    def improvements(self) -> int:
        """How often the champion has changed."""

    @property
    def stalled(self) -> bool:
        """Whether the algorithm's own stop rule has ended the search."""

    def advance(self, generations: int, work: int = SLICE_WORK) -> None:
        """Evolve at most this many generations. Return sooner on a new champion, or once the work is spent."""

    def retune(self, settings: Any) -> None:
        """Take the settings that may change in mid-run. Call it between generations."""

    def champion(self) -> Network:
        """The best network so far."""

    def front(self) -> tuple[Network, ...]:
        """The best network of each size, smallest first, if the algorithm keeps them."""

    def stats(self) -> PopulationStats: ...

    def individuals(self) -> tuple[Individual, ...]:
        """The champion and then the best of each species, oldest first, if the algorithm has species."""

    def pack(self) -> Arrays:
        """The state after the last whole generation."""
