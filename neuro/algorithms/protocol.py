"""What a run needs of an algorithm."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from neuro.network.graph import Network

SLICE_WORK = 400_000
"""The work in one call of `advance`, a millisecond or two. One unit is one connection applied to one tile of rows."""


@dataclass(frozen=True)
class Census:
    """The last whole generation, apart from its champion."""

    function_counts: np.ndarray
    """Hidden nodes that can affect an output, per activation function, over the whole population."""
    species_sizes: tuple[int, ...] = ()
    """Oldest species first."""
    gauges: Mapping[str, float] = field(default_factory=dict)


class Algorithm(Protocol):
    """Explicit state, random generator included. How the work is sliced never changes the result."""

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

    def census(self) -> Census: ...
