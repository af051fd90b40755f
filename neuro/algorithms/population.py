"""What an algorithm shows of its population: one generation, the champion's ancestors, and the species' lives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from neuro.network.graph import Network

Cause = Literal["stagnation", "unfit", "absorbed"]
"""Why a species died: it stopped improving, it was too unfit for even one child, or all its children joined others."""


class Member(NamedTuple):
    """A network of the population, and the id that its species keeps for life. Without species that is 0."""

    network: Network
    species: int


@dataclass(frozen=True, eq=False)
class Population:
    """One scored generation. Each array has a row for each member. Later generations do not change it."""

    generation: int
    network_at: Callable[[int], Network]
    scores: np.ndarray
    connections: np.ndarray
    species: np.ndarray
    behaviours: np.ndarray
    """(members, 2): where each ended up, from 0 to 1 on the task's `behaviour_axes`. Without those it is all 0."""
    ranking: np.ndarray
    """The members by species, oldest first, and within a species the most favoured first."""
    parents: np.ndarray
    """(members, 2): each one's fitter parent in `previous`, and its other parent or -1. Without `previous`, -1."""
    is_copy: np.ndarray
    """Whether it lives on unchanged from the generation before."""
    previous: "Population | None" = None
    """The generation that bred it, if the algorithm breeds and still has it."""

    def sample(self, most: int) -> tuple[Member, ...]:
        """Return at most this many members, spread evenly over the species and ranks."""
        taken = min(len(self.ranking), most)
        indices = self.ranking[np.arange(taken) * len(self.ranking) // taken].tolist()
        return tuple(Member(self.network_at(index), int(self.species[index])) for index in indices)


class Ancestor(NamedTuple):
    """A network in the champion's line of fitter parents, as it was born."""

    generation: int
    network: Network
    score: float
    parent_score: float | None
    """That of its own parent, which may be a later descendant of the ancestor before it."""
    species: int = 0
    sheltered_rank: int | None = None
    """Its place in the whole population, from 1, if it did worse than its parent and only its species saved it."""


class SpeciesLife(NamedTuple):
    """A species from its founding to its death."""

    id: int
    parent: int
    """The species that it split from, or 0 in the first generation."""
    born: int
    died: int | None
    """The first generation without it."""
    cause: Cause | None
    largest_size: int
    total_size: int
    """Its members, summed over its generations."""
    holds_champion: bool = False


def score_quartiles(scores: np.ndarray) -> tuple[float, ...]:
    """Return the scores a quarter, half and three quarters of the way from the lowest to the highest."""
    return tuple(np.sort(scores)[[len(scores) // 4, len(scores) // 2, 3 * len(scores) // 4]].tolist())
