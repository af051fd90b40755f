"""What a run needs of an algorithm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from neuro.algorithms.population import Ancestor, Population, SpeciesLife
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Unpacker
from neuro.tasks.task import Evaluation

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
    species_ids: tuple[int, ...] = ()
    score_quartiles: tuple[float, ...] = ()
    """The population's lower quartile, median and upper quartile. Format version 1 has neither these nor the ids."""


Origin = Network | Unpacker | None
"""What an algorithm starts from: a network to go on with, its own saved state, or nothing."""


class Gene(NamedTuple):
    """A connection gene. Its ends are ids, and a recurrent gene's source is negated."""

    innovation: int | None
    source: int
    target: int
    weight: float
    enabled: bool


class Individual(NamedTuple):
    """A member of the population, with the genes that its network does not show."""

    network: Network
    genes: list[Gene]
    species: int = 0


class Inspectable(Protocol):
    """What an algorithm may keep besides its champion. A class that inherits from this leaves out what it lacks."""

    def front(self) -> tuple[Network, ...]:
        """Return the best network of each size, smallest first, if the algorithm keeps them."""
        return ()

    def individuals(self) -> tuple[Individual, ...]:
        """Return the champion and then the best of each species, oldest first, if the algorithm has species."""
        return ()

    def population(self) -> Population | None:
        """Return the last whole generation, if the algorithm has one. Asking changes no result."""
        return None

    def ancestry(self) -> tuple[Ancestor, ...]:
        """Return the champion's line, oldest first and ending with the champion, if the algorithm records it."""
        return ()

    def species_lives(self) -> tuple[SpeciesLife, ...]:
        """Return the living species and some dead ones, oldest first, if the algorithm has species."""
        return ()


class Algorithm(Inspectable, Protocol):
    """A search, as explicit state that includes its random generator.

    It is made from an `Objective`, its settings, a seed and an `Origin`. It also follows `AskAndTell`, `TableLoop` or
    both, as its entry in the catalogue declares.
    """

    @property
    def generation(self) -> int:
        """The number of whole generations. The first networks are generation 0, and before they are scored it is -1."""

    @property
    def mid_generation(self) -> bool:
        """Whether a generation has been bred, and is not yet scored."""

    @property
    def improvements(self) -> int:
        """How often the champion has changed."""

    @property
    def stalled(self) -> bool:
        """Whether the algorithm's own stop rule has ended the search."""

    def retune(self, settings: Any) -> None:
        """Take the settings that may change in mid-run. Call it between generations."""

    def champion(self) -> Network:
        """Return the best network so far."""

    def stats(self) -> PopulationStats:
        """Return the statistics of the last whole generation."""

    def pack(self) -> Arrays:
        """Return the state after the last whole generation."""


class AskAndTell(Algorithm, Protocol):
    """An algorithm that only breeds and selects, so that any task can score its networks."""

    def ask(self) -> list[Network]:
        """Return the networks of the next generation that need a score. Until `tell`, it returns the same ones."""

    def tell(self, evaluations: Sequence[Evaluation]) -> None:
        """Finish the generation with their evaluations. Only the first with the lowest loss may become the champion."""


class TableLoop(Algorithm, Protocol):
    """An algorithm with a loop of its own around a table's compiled scoring. How it is sliced changes no result."""

    def advance(self, generations: int, work: int = SLICE_WORK) -> None:
        """Evolve at most this many generations. It returns sooner on a new champion, and may at any time."""
