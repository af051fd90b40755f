"""A run at one generation, as the Inspect page shows it, and the edits made to its networks."""

from collections.abc import Callable
from dataclasses import dataclass, field

from neuro.algorithms.protocol import Gene, Individual
from neuro.data.encoder import Encoder
from neuro.data.reading.options import ReadOptions
from neuro.network.graph import Network
from neuro.runs.history import Champion
from neuro.runs.model import Model
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.runs.snapshot import Snapshot
from neuro.server.generations import Pick
from neuro.server.live import LiveRun
from neuro.server.run_edits import RunEdits
from neuro.storage.run_file import RunFile
from neuro.storage.run_file.edits import Edit, EditedNetwork
from neuro.tasks.metric import Metric
from neuro.words import counted


@dataclass(eq=False)
class Inspection:
    """What one browser tab inspects: a run's networks at one generation, and the one that is picked."""

    run_id: str
    recipe: Recipe
    generation: int
    encoder: Encoder
    metric: Metric
    found: ReadOptions | None
    """How its table was read, or None if its task has no table."""
    snapshot: Snapshot
    run_edits: RunEdits
    save_edits: Callable[[], None]
    run: Run | None = None
    """None if it was stored without its rows or its task."""
    front: tuple[Network, ...] = ()
    individuals: tuple[Individual, ...] = ()
    member: Pick | None = None
    """The member of the population that was last opened from the Evolve page."""
    base: Network = field(init=False)
    """The network that was picked, before any edits."""

    def __post_init__(self) -> None:
        self.base = self.champions[-1].network

    @classmethod
    def of_live(cls, live: LiveRun, run_edits: RunEdits, save_edits: Callable[[], None]) -> "Inspection":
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
            snapshot=snapshot,
            run_edits=run_edits,
            save_edits=save_edits,
            run=live.run,
            front=snapshot.front,
            individuals=individuals,
        )

    @classmethod
    def of_file(cls, run_id: str, file: RunFile, run_edits: RunEdits, save_edits: Callable[[], None]) -> "Inspection":
        """Return the inspection of a stored run. Without its rows or its task, it has only its champions."""
        if file.has_data:
            return cls.of_live(LiveRun(file.run(), lambda live: None, run_id=run_id), run_edits, save_edits)
        checkpoint = file.checkpoint
        return cls(
            run_id=run_id,
            recipe=checkpoint.recipe,
            generation=checkpoint.generation,
            encoder=checkpoint.encoder,
            metric=checkpoint.metric,
            found=file.found if file.stored_rows else None,
            snapshot=Snapshot.of_checkpoint(checkpoint),
            run_edits=run_edits,
            save_edits=save_edits,
        )

    @property
    def champions(self) -> tuple[Champion, ...]:
        """The run's kept champions, oldest first."""
        return self.snapshot.champions

    @property
    def reads_tables(self) -> bool:
        """Whether its networks predict for rows of a table, even if the run's own rows are not here."""
        return self.found is not None

    @property
    def run_with_rows(self) -> Run | None:
        """The run if its rows are here."""
        return self.run if self.run and self.run.task.problem else None

    @property
    def run_that_scores(self) -> Run | None:
        """The run if it may score a network on a page's thread. A user's code could hang the page."""
        return self.run if self.run and not self.run.task.runs_users_code else None

    @property
    def edits(self) -> tuple[Edit, ...]:
        """The edits to the picked network. Each network keeps its own, so picking another loses none."""
        return self.run_edits.of(self.base)

    @property
    def network(self) -> Network:
        """The picked network, with its edits."""
        return self.edits[-1].network if self.edits else self.base

    @property
    def model(self) -> Model:
        """That network, ready to predict."""
        return Model(self.network, self.encoder, self.found or ReadOptions())

    @property
    def member_label(self) -> str:
        """Which member of the population the picked network is, if it was opened as one."""
        return self.member.label if self.member and self.member.network.digest == self.base.digest else ""

    def as_champion(self, network: Network) -> Champion | None:
        """Return a network with the scores that the run recorded, if it is one of the kept champions."""
        return next((champion for champion in self.champions if champion.network is network), None)

    def pick(self, digest: str) -> None:
        """Pick the network with this digest, or the champion if there is none. An edited one outlasts its run's own."""
        networks = [
            *(champion.network for champion in reversed(self.champions)),
            *(individual.network for individual in self.individuals[1:]),
            *self.front,
            *([self.member.network] if self.member else []),
            *(edited.base for edited in self.run_edits.networks.values()),
        ]
        self.base = next((network for network in networks if network.digest == digest), networks[0])

    def edit(self, description: str, network: Network) -> None:
        """Show this network in place of the present one, until the edit is undone. The run never changes."""
        self._set_edits((*self.edits, Edit(description, network)))

    def undo(self) -> None:
        """Take back the last edit to the picked network."""
        self._set_edits(self.edits[:-1])

    @property
    def individual(self) -> Individual | None:
        """The member of the population that the network is, if it is one."""
        members = [self.champions[-1].network, *(individual.network for individual in self.individuals[1:])]
        return self.individuals[members.index(self.network)] if self.individuals and self.network in members else None

    def genes(self) -> list[Gene]:
        """Return the network's genes. Only members of the population have innovation numbers and disabled genes."""
        if self.individual:
            return self.individual.genes
        return [
            Gene(None, source, node.id, weight, True) for node in self.network.nodes() for source, weight in node.links
        ]

    def _set_edits(self, edits: tuple[Edit, ...]) -> None:
        self.run_edits.replace(EditedNetwork(self._origin(), self.base, edits))
        self.save_edits()

    def _origin(self) -> str:
        if edited := self.run_edits.networks.get(self.base.digest):
            return edited.origin
        noun = self.recipe.algorithm_info.generation_noun
        if champion := self.as_champion(self.base):
            return f"Champion of {noun} {champion.generation:,}"
        return self.member_label or f"{counted(len(self.base.weights), 'connection')}, {noun} {self.generation:,}"
