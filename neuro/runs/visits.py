"""The places at which a run's networks have ended up."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from neuro.network.packing import Arrays, Unpacker, pack
from neuro.tasks.task import Evaluation

CELLS = 80
"""Along each axis. Only the first visit to a cell is kept, so that an endless run stays level."""


@dataclass(frozen=True, eq=False)
class Visits:
    """First visits, oldest first. A place runs from 0 to 1 on each of the task's `behaviour_axes`."""

    places: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    generations: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    def after(self, generation: int, evaluations: Sequence[Evaluation]) -> "Visits":
        """Return the visits with those of one more generation."""
        if not (evaluations and evaluations[0].behaviour):
            return self
        places = np.array([evaluation.behaviour for evaluation in evaluations])
        is_visited = np.zeros((CELLS + 1) ** 2, bool)
        is_visited[_cells_of(self.places)] = True
        cells, firsts = np.unique(_cells_of(places), return_index=True)
        new = places[firsts[~is_visited[cells]]]
        if not len(new):
            return self
        return Visits(np.concatenate([self.places, new]), np.append(self.generations, np.full(len(new), generation)))

    def pack(self) -> Arrays:
        """Return the visits as arrays, or nothing if there are none."""
        return pack(places=self.places, generations=self.generations) if len(self.places) else {}

    @classmethod
    def unpack(cls, saved: Unpacker, last_generation: int) -> "Visits":
        """Return the visits that `pack` packed."""
        if not saved.has("generations"):
            return cls()
        generations = saved.wholes("generations", None, 0, last_generation)
        saved.require(len(generations) <= (CELLS + 1) ** 2 and (np.diff(generations) >= 0).all(), "generations")
        return cls(saved.reals("places", 2 * len(generations), 0, 1).reshape(-1, 2), generations)


def _cells_of(places: np.ndarray) -> np.ndarray:
    cells = (places * CELLS).astype(np.intp)
    return cells[:, 0] * (CELLS + 1) + cells[:, 1]
