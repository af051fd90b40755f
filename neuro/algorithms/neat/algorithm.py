"""NEAT behind the `Algorithm` protocol."""

import numpy as np

from neuro.algorithms.neat.expression import count_functions, express_member
from neuro.algorithms.neat.generation import begin_generation, end_generation
from neuro.algorithms.neat.settings import HaNeatSettings, NeatSettings
from neuro.algorithms.neat.state import (
    COUNTERS,
    GENE,
    INNOVATION,
    MEMBER,
    NODE,
    RULES,
    SMALLEST_LOSS,
    SPECIES,
    Context,
    Genomes,
    State,
)
from neuro.algorithms.neat.storage import genes_of, pack_state, start_from, unpack_state
from neuro.algorithms.neat.table_loop import evolve
from neuro.algorithms.protocol import SLICE_WORK, Gene, Individual, Origin, PopulationStats
from neuro.jit.decorators import new_record
from neuro.jit.random import generator
from neuro.network.activations import ACTIVATIONS, CODES, IDENTITY
from neuro.network.evaluator import empty_wiring, slot_values
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Unpacker
from neuro.tasks.task import Objective

_INVENTIONS_PER_CHILD = 4


class Neat:
    """A population of genomes in species, which grow from networks without hidden nodes."""

    stalled = False

    def __init__(
        self, objective: Objective, settings: HaNeatSettings | NeatSettings, seed: int, origin: Origin = None
    ) -> None:
        self.objective = objective
        self.state = _first_state(objective, settings, seed)
        self._counters = self.state.context.counters
        self.retune(settings)
        if isinstance(origin, Unpacker):
            unpack_state(origin, self.state)
            self._set_fitness()
        elif origin:
            start_from(origin, self.state)

    @property
    def generation(self) -> int:
        """The number of whole generations."""
        return int(self._counters["generation"])

    @property
    def mid_generation(self) -> bool:
        """Whether the children are bred, and not yet scored."""
        return bool(self._counters["scoring"])

    @property
    def improvements(self) -> int:
        """How often the champion has changed."""
        return int(self._counters["improvements"])

    def advance(self, generations: int, work: int = SLICE_WORK) -> None:
        """Evolve on the table's rows."""
        assert self.objective.rows is not None
        evolve(self.state, self.objective.rows, generations, work)

    def ask(self) -> list[Network]:
        """Return the children's networks. A parent that lives on unchanged keeps its score, and is not among them."""
        if not self.mid_generation:
            begin_generation(self.state)
        return [self._network(child) for child in self._unscored_children().tolist()]

    def tell(self, losses: np.ndarray) -> None:
        """Finish the generation with the children's losses."""
        self.state.genomes.members["loss"][self._unscored_children()] = losses
        end_generation(self.state)
        self._set_fitness()

    def retune(self, settings: HaNeatSettings | NeatSettings) -> None:
        """Take new rates and a new pool."""
        rules = self.state.context.rules
        for name in HaNeatSettings.model_fields.keys() - {"pool"}:
            rules[name] = getattr(settings, name)
        rules["pool_size"] = len(settings.pool)
        rules["pool"][: len(settings.pool)] = [CODES[name] for name in settings.pool]

    def champion(self) -> Network:
        """Return the best network so far."""
        return self._network(int(self._counters["champion"]))

    def front(self) -> tuple[Network, ...]:
        """Return nothing, because NEAT keeps no front."""
        return ()

    def stats(self) -> PopulationStats:
        """Return the population's functions, and the sizes of its species."""
        counts = np.zeros(len(ACTIVATIONS), np.int64)
        count_functions(self.state, counts)
        return PopulationStats(counts, tuple(self.state.species["size"][: self._counters["n_species"]].tolist()))

    def individuals(self) -> tuple[Individual, ...]:
        """Return the champion, and then the best of each species."""
        bests = self.state.ranking[self.state.species["first_rank"][: self._counters["n_species"]]]
        return tuple(map(self.individual, [int(self._counters["champion"]), *bests.tolist()]))

    def individual(self, index: int) -> Individual:
        """Return the network and the genes of the genome at this index."""
        network = self._network(index)
        ids = network.slot_ids.tolist()
        genes = genes_of(self.state.genomes, index).tolist()
        return Individual(
            network, [Gene(number, ids[source], ids[target], *rest) for number, source, target, *rest in genes]
        )

    def pack(self) -> Arrays:
        """Return the population after the last whole generation."""
        return pack_state(self.state)

    def _unscored_children(self) -> np.ndarray:
        children = self._counters["children"] + np.arange(self._counters["population"])
        return children[~self.state.genomes.members["scored"][children]]

    def _set_fitness(self) -> None:
        """Only a table's loss has a natural zero. With any other, fitness goes by rank, which needs no scale."""
        first = int(self._counters["parents"])
        parents = self.state.genomes.members[first : first + int(self._counters["population"])]
        losses = parents["loss"]
        if self.objective.rows is not None:
            parents["fitness"] = 1 / np.maximum(losses, SMALLEST_LOSS)
        else:
            parents["fitness"] = (len(losses) - np.sort(losses).searchsorted(losses)) ** 2

    def _network(self, index: int) -> Network:
        express_member(self.state, index)
        genomes = self.state.genomes
        return Network.from_wiring(
            self.state.wiring,
            genomes.nodes["id"][index, : genomes.members["n_nodes"][index]],
            n_inputs=self.objective.n_inputs,
            n_outputs=self.objective.n_outputs,
            rule=self.objective.rule,
        )


def _first_state(objective: Objective, settings: HaNeatSettings | NeatSettings, seed: int) -> State:
    """The state just before the first networks are scored."""
    population, first_node, n_outputs = settings.population, 1 + objective.n_inputs, objective.n_outputs
    size = settings.largest_size(objective.n_inputs, n_outputs)
    max_nodes = size.hidden_nodes + n_outputs
    max_genes = size.connections
    counters = new_record(
        COUNTERS,
        population=population,
        first_node=first_node,
        n_outputs=n_outputs,
        generation=-1,
        scoring=True,
        parents=population,
        next_innovation=first_node * n_outputs,
        next_node=first_node + n_outputs,
        threshold=settings.threshold,
    )
    context = Context(
        rules=new_record(RULES),
        counters=counters,
        random=generator(seed),
        inventions=np.zeros(_INVENTIONS_PER_CHILD * population, INNOVATION),
        blocked=np.zeros((max_nodes, first_node + max_nodes), np.bool_),
        new_slot=np.zeros(first_node + max_nodes, np.uint32),
        spare_nodes=np.zeros(max_nodes, NODE),
        spare_genes=np.zeros(max_genes, GENE),
    )
    genomes = Genomes(
        members=np.zeros(2 * population, MEMBER),
        nodes=np.zeros((2 * population, max_nodes), NODE),
        genes=np.zeros((2 * population, max_genes), GENE),
    )
    _connect_inputs_to_outputs(Genomes(*(array[:population] for array in genomes)), first_node, n_outputs, seed)
    wiring = empty_wiring(objective.n_inputs, max_nodes, max_genes)
    # While children are assigned, the old species and a new one per child can all exist at once.
    species = np.zeros(2 * population, SPECIES)
    ranking, enabled = np.zeros(population, np.int64), np.zeros(max_genes, np.uint32)
    return State(genomes, species, ranking, context, wiring, slot_values(wiring), enabled)


def _connect_inputs_to_outputs(genomes: Genomes, first_node: int, n_outputs: int, seed: int) -> None:
    n_genes = first_node * n_outputs
    genomes.members["n_nodes"], genomes.members["n_genes"] = n_outputs, n_genes
    outputs, genes = genomes.nodes[:, :n_outputs], genomes.genes[:, :n_genes]
    outputs["id"], outputs["function"] = first_node + np.arange(n_outputs), IDENTITY
    genes["innovation"] = np.arange(n_genes)
    genes["source"], genes["target"] = np.arange(n_genes) % first_node, first_node + np.arange(n_genes) // first_node
    genes["weight"] = np.random.default_rng(seed).normal(0, 0.5, genes.shape).clip(-1, 1)
    genes["enabled"] = True
