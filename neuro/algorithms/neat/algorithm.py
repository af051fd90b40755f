"""NEAT behind the `Algorithm` protocol."""

import numpy as np

from neuro.algorithms.neat.expression import count_functions, express_member
from neuro.algorithms.neat.first_state import first_state
from neuro.algorithms.neat.generation import begin_generation, end_generation
from neuro.algorithms.neat.settings import HaNeatSettings, NeatSettings
from neuro.algorithms.neat.state import SMALLEST_LOSS
from neuro.algorithms.neat.storage import genes_of, pack_state, start_from, unpack_state
from neuro.algorithms.neat.table_loop import evolve
from neuro.algorithms.protocol import SLICE_WORK, Gene, Individual, Member, Origin, PopulationStats, spread_ranks
from neuro.network.activations import ACTIVATIONS, CODES
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Unpacker
from neuro.tasks.task import Objective


class Neat:
    """A population of genomes in species, which grow from networks without hidden nodes."""

    stalled = False

    def __init__(
        self, objective: Objective, settings: HaNeatSettings | NeatSettings, seed: int, origin: Origin = None
    ) -> None:
        self.objective = objective
        self.state = first_state(objective, settings, seed)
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
        genes = [
            Gene(number, -ids[source] if recurrent else ids[source], ids[target], weight, enabled)
            for number, source, target, weight, enabled, recurrent in genes_of(self.state.genomes, index).tolist()
        ]
        return Individual(network, genes)

    def members(self, most: int) -> tuple[Member, ...]:
        """Return some of the parents, oldest species first, and best first within a species."""
        if self.generation < 0:
            return ()
        state = self.state
        indices = state.ranking[spread_ranks(len(state.ranking), most)]
        species_ids = state.species["id"][state.genomes.members["species"][indices]]
        return tuple(map(Member, map(self._network, indices.tolist()), species_ids.tolist()))

    def pack(self) -> Arrays:
        """Return the population after the last whole generation."""
        return pack_state(self.state)

    def _unscored_children(self) -> np.ndarray:
        children = self._counters["children"] + np.arange(self._counters["population"])
        return children[~self.state.genomes.members["scored"][children]]

    def _set_fitness(self) -> None:
        """Set the parents' fitness. Only a table's loss has a natural zero, so on other tasks it goes by rank."""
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
