"""A run at one generation, as the Inspect page shows it, and the edits made to its networks."""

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
from neuro.tasks.metric import Metric

MAX_EDITS = 200


class Edit(NamedTuple):
    """A change to a network, in words, and the network that it gave."""

    description: str
    network: Network


@dataclass(eq=False)
class Inspection:
    """A run's networks at one generation, with the one that is picked and the edits to each. The run never changes."""

    run_id: str
    recipe: Recipe
    generation: int
    encoder: Encoder
    metric: Metric
    found: ReadOptions | None
    """How its table was read, or None if its task has no table."""
    champions: tuple[Champion, ...]
    run: Run | None = None
    """None if it was stored without its rows or its task."""
    front: tuple[Network, ...] = ()
    individuals: tuple[Individual, ...] = ()
    base: Network = field(init=False)
    """The network that was picked, before any edits."""
    _edits: dict[Network, list[Edit]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.base = self.champions[-1].network

    @classmethod
    def of_live(cls, live: LiveRun) -> "Inspection":
        """Return the inspection of an open run, as it is now."""
        snapshot, individuals = live.population()
        task = live.run.task
        return cls(
            run_id=live.id,
            recipe=snapshot.recipe,
            generation=snapshot.generation,
            encoder=task.encoder,
            metric=task.metric,
            found=task.problem.table.found if task.problem else None,
            champions=snapshot.champions,
            run=live.run,
            front=snapshot.front,
            individuals=individuals,
        )

    @classmethod
    def of_file(cls, run_id: str, file: RunFile) -> "Inspection":
        """Return the inspection of a stored run. Without its rows or its task, it has only its champions."""
        if file.has_data:
            return cls.of_live(LiveRun(file.run(), lambda live: None, run_id=run_id))
        checkpoint = file.checkpoint
        return cls(
            run_id=run_id,
            recipe=checkpoint.recipe,
            generation=checkpoint.generation,
            encoder=checkpoint.encoder,
            metric=checkpoint.metric,
            found=file.found if file.stored_rows else None,
            champions=checkpoint.champions.items,
        )

    @property
    def reads_tables(self) -> bool:
        """Whether its networks predict for rows of a table, even if the run's own rows are not here."""
        return self.found is not None

    @property
    def run_with_rows(self) -> Run | None:
        """The run if its rows are here. Only such a run may score a network on a page's thread."""
        return self.run if self.run and self.run.task.problem else None

    @property
    def edits(self) -> list[Edit]:
        """The edits to the picked network. Each network keeps its own, so picking another loses none."""
        return self._edits[self.base]

    @property
    def has_edits(self) -> bool:
        """Whether any of its networks has been edited."""
        return any(self._edits.values())

    @property
    def network(self) -> Network:
        """The picked network, with its edits."""
        return self.edits[-1].network if self.edits else self.base

    @property
    def model(self) -> Model:
        """That network, ready to predict."""
        return Model(self.network, self.encoder, self.found or ReadOptions())

    def as_champion(self, network: Network) -> Champion | None:
        """Return a network with the scores that the run recorded, if it is one of the kept champions."""
        return next((champion for champion in self.champions if champion.network is network), None)

    def edit(self, description: str, network: Network) -> None:
        """Show this network in place of the present one, until the edit is undone."""
        self.edits.append(Edit(description, network))
        del self.edits[:-MAX_EDITS]

    def undo(self) -> None:
        """Take back the last edit to the picked network."""
        del self.edits[-1:]

    def genes(self) -> list[Gene]:
        """Return the network's genes. Only members of the population have innovation numbers and disabled genes."""
        members = [self.champions[-1].network, *(individual.network for individual in self.individuals[1:])]
        if self.individuals and self.network in members:
            return self.individuals[members.index(self.network)].genes
        return [
            Gene(None, source, node.id, weight, True) for node in self.network.nodes() for source, weight in node.links
        ]
