"""NEAT behind the `Algorithm` protocol."""

import numpy as np

from neuro.algorithms.neat.expression import count_functions, express_member
from neuro.algorithms.neat.generation import evolve
from neuro.algorithms.neat.settings import HaNeatSettings, NeatSettings
from neuro.algorithms.neat.state import (
    COUNTERS,
    GENE,
    INNOVATION,
    MEMBER,
    NODE,
    RULES,
    SPECIES,
    Context,
    Genomes,
    State,
)
from neuro.algorithms.neat.storage import genes_of, pack_state, start_from, unpack_state
from neuro.algorithms.protocol import SLICE_WORK, Gene, Individual, Origin, PopulationStats
from neuro.jit.decorators import new_record
from neuro.jit.random import generator
from neuro.network.activations import ACTIVATIONS, CODES, IDENTITY
from neuro.network.evaluator import empty_wiring, slot_values
from neuro.network.graph import Network, rule_for
from neuro.network.packing import Arrays, Unpacker
from neuro.network.rows import Rows

_INVENTIONS_PER_CHILD = 4


class Neat:
    def __init__(self, rows: Rows, settings: HaNeatSettings | NeatSettings, seed: int, origin: Origin = None) -> None:
        self.rows = rows
        self.state = _first_state(rows, settings, seed)
        self._counters = self.state.context.counters
        self.retune(settings)
        if isinstance(origin, Unpacker):
            unpack_state(origin, self.state)
        elif origin:
            start_from(origin, self.state)
        while self.generation < 0:
            self.advance(1)

    @property
    def generation(self) -> int:
        return int(self._counters["generation"])

    @property
    def mid_generation(self) -> bool:
        return bool(self._counters["scoring"])

    @property
    def improvements(self) -> int:
        return int(self._counters["improvements"])

    @property
    def stalled(self) -> bool:
        return False

    def advance(self, generations: int, work: int = SLICE_WORK) -> None:
        evolve(self.state, self.rows, generations, work)

    def retune(self, settings: HaNeatSettings | NeatSettings) -> None:
        rules = self.state.context.rules
        for name in HaNeatSettings.model_fields.keys() - {"pool"}:
            rules[name] = getattr(settings, name)
        rules["pool_size"] = len(settings.pool)
        rules["pool"][: len(settings.pool)] = [CODES[name] for name in settings.pool]

    def champion(self) -> Network:
        return self._network(int(self._counters["champion"]))

    def individuals(self) -> tuple[Individual, ...]:
        bests = self.state.ranking[self.state.species["first_rank"][: self._counters["n_species"]]]
        return tuple(map(self.individual, [int(self._counters["champion"]), *bests.tolist()]))

    def pack(self) -> Arrays:
        return pack_state(self.state)

    def individual(self, index: int) -> Individual:
        network = self._network(index)
        ids, genes = network.slot_ids.tolist(), genes_of(self.state.genomes, index).tolist()
        return Individual(
            network, [Gene(number, ids[source], ids[target], *rest) for number, source, target, *rest in genes]
        )

    def _network(self, index: int) -> Network:
        express_member(self.state, index)
        genomes = self.state.genomes
        return Network.from_wiring(
            self.state.wiring,
            genomes.nodes["id"][index, : genomes.members["n_nodes"][index]],
            n_inputs=self.rows.n_inputs,
            n_outputs=self.rows.n_outputs,
            rule=rule_for(self.rows),
        )

    def front(self) -> tuple[Network, ...]:
        return ()

    def stats(self) -> PopulationStats:
        counts = np.zeros(len(ACTIVATIONS), np.int64)
        count_functions(self.state, counts)
        return PopulationStats(counts, tuple(self.state.species["size"][: self._counters["n_species"]].tolist()))


def _first_state(rows: Rows, settings: HaNeatSettings | NeatSettings, seed: int) -> State:
    """The state just before the first networks are scored."""
    population, first_node, n_outputs = settings.population, 1 + rows.n_inputs, rows.n_outputs
    size = settings.largest_size(rows.n_inputs, n_outputs)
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
    wiring = empty_wiring(rows.n_inputs, max_nodes, max_genes)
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
