"""A run held still to be looked at, and the edits made to its networks."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from neuro.algorithms.protocol import Gene, Individual
from neuro.data.encoder import Encoder
from neuro.data.reading.options import ReadOptions
from neuro.network.graph import Network
from neuro.runs.history import Champion
from neuro.runs.model import Model
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server.live import LiveRun
from neuro.storage.run_file import RunFile

MAX_EDITS = 200


class Edit(NamedTuple):
    description: str
    network: Network


@dataclass(eq=False)
class Inspection:
    run_id: str
    recipe: Recipe
    generation: int
    encoder: Encoder
    found: ReadOptions
    champions: tuple[Champion, ...]
    run: Run | None = None
    """For its rows. A run that was saved without its data has none."""
    front: tuple[Network, ...] = ()
    individuals: tuple[Individual, ...] = ()
    base: Network = field(init=False)
    """The network that was picked, before any edits."""
    _edits: dict[Network, list[Edit]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.base = self.champions[-1].network

    @classmethod
    def of_live(cls, live: LiveRun) -> "Inspection":
        (snapshot, individuals), problem = live.population(), live.run.problem
        facts = (live.id, snapshot.recipe, snapshot.generation, problem.encoder, problem.table.found)
        return cls(*facts, snapshot.champions, live.run, snapshot.front, individuals)

    @classmethod
    def of_file(cls, run_id: str, file: RunFile) -> "Inspection":
        if file.has_data:
            return cls.of_live(LiveRun(file.run(), lambda live: None, run_id=run_id))
        checkpoint = file.checkpoint
        return cls(
            run_id,
            checkpoint.recipe,
            checkpoint.generation,
            checkpoint.encoder,
            file.rows.found,
            checkpoint.champions.items,
        )

    @property
    def edits(self) -> list[Edit]:
        """Each network keeps its own, so picking another loses none."""
        return self._edits[self.base]

    @property
    def has_edits(self) -> bool:
        return any(self._edits.values())

    @property
    def network(self) -> Network:
        return self.edits[-1].network if self.edits else self.base

    @property
    def model(self) -> Model:
        return Model(self.network, self.encoder, self.found)

    def edit(self, description: str, network: Network) -> None:
        self.edits.append(Edit(description, network))
        del self.edits[:-MAX_EDITS]

    def undo(self) -> None:
        del self.edits[-1:]

    def genes(self) -> list[Gene]:
        """Innovation numbers and disabled genes are known only for members of the present population."""
        owners = [self.champions[-1].network, *(individual.network for individual in self.individuals[1:])]
        if self.individuals and self.network in owners:
            return self.individuals[owners.index(self.network)].genes
        return [
            Gene(None, source, node.id, weight, True) for node in self.network.nodes() for source, weight in node.links
        ]
