"""Interactive evolution: NEAT's operators make the children, and a person picks the parents."""

from collections.abc import Sequence

import numpy as np

from neuro.algorithms.neat.expression import count_functions, network_of
from neuro.algorithms.neat.first_state import first_state
from neuro.algorithms.neat.operators import vary
from neuro.algorithms.neat.settings import SHOWN, InteractiveSettings
from neuro.algorithms.neat.state import set_rules
from neuro.algorithms.neat.storage import genes_of, pack_genomes, unpack_genomes
from neuro.algorithms.protocol import Inspectable, Origin, PopulationStats
from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Unpacker, pack
from neuro.network.rows import BIAS
from neuro.tasks.task import Evaluation, Objective

_CANDIDATES = 120
"""The first generation is the best of this many random networks."""
_FIRST_NODES = (5, 10)
_MATING_SHARE = 0.6


class Interactive(Inspectable):
    """A few networks in numbered places. Those that are picked keep their places, and their children fill the rest."""

    stalled = False
    mid_generation = False

    def __init__(self, objective: Objective, settings: InteractiveSettings, seed: int, origin: Origin = None) -> None:
        self.objective = objective
        self.generation = -1
        self._seed = seed
        self._favourite = 0
        self._candidates: list[Network] = []
        self.state = first_state(objective, settings.engine.updated({"population": _CANDIDATES}), seed)
        self.state.context.counters["population"], self.state.context.counters["parents"] = SHOWN, 0
        self.retune(settings)
        if isinstance(origin, Unpacker):
            unpack_genomes(origin, self.state)
            self.generation = origin.whole("generation")
            self._favourite = origin.whole("champion", 0, SHOWN - 1)

    @property
    def improvements(self) -> int:
        """How often the champion has changed, which it does with every pick."""
        return self.generation

    def ask(self) -> list[Network]:
        """Return the random networks to begin with. After that, only the favourite is scored, for the history."""
        if self.generation >= 0:
            return [self._network(self._picks[0])]
        if not self._candidates:
            random = self._reseed()
            self._candidates = [self._grow(index, random) for index in range(_CANDIDATES)]
        return self._candidates

    def tell(self, evaluations: Sequence[Evaluation]) -> None:
        """Keep the best of the first networks, or else breed from the picks."""
        if self.generation < 0:
            best = np.argsort([evaluation.loss for evaluation in evaluations], kind="stable")[:SHOWN]
            for array in self.state.genomes:
                array[:SHOWN] = array[best]
            self._candidates = []
        else:
            self._breed()
        self.generation += 1

    def retune(self, settings: InteractiveSettings) -> None:
        """Take the next picks, the pool and the strength of mutation."""
        self._picks = [number - 1 for number in settings.picks]
        set_rules(self.state.context.rules, settings.engine)

    def networks(self) -> tuple[Network, ...]:
        """Return the networks to pick from, in their places."""
        return tuple(map(self._network, range(SHOWN)))

    def champion(self) -> Network:
        """Return the network that was picked first in the last generation."""
        return self._network(self._favourite)

    def stats(self) -> PopulationStats:
        """Return the population's functions."""
        counts = np.zeros(len(ACTIVATIONS), np.int64)
        count_functions(self.state, counts)
        return PopulationStats(counts)

    def pack(self) -> Arrays:
        """Return the networks to pick from."""
        counters = self.state.context.counters
        numbers = {name: counters[name] for name in ("next_innovation", "next_node")}
        return pack_genomes(self.state) | pack(generation=self.generation, champion=self._favourite, **numbers)

    def _reseed(self) -> np.random.Generator:
        """Each generation draws from the seed and its own number, so no generator has to be stored."""
        random = np.random.default_rng([self._seed, self.generation + 1])
        self.state.context.random[:] = random.integers(2**63)
        return random

    def _grow(self, index: int, random: np.random.Generator) -> Network:
        genomes, context = self.state.genomes, self.state.context
        n_nodes = int(random.integers(*_FIRST_NODES))
        vary(genomes, context, (index, index, index), (n_nodes, 2 * n_nodes, 0))
        genes = genes_of(genomes, index)
        first_node = context.counters["first_node"]
        reads_input, feeds_output = genes["source"] < first_node, genes["target"] >= first_node + n_nodes
        # An input that goes straight to an output only adds a gradient. Large weights into nodes make patterns.
        spreads = np.select([reads_input & feeds_output, feeds_output, genes["source"] == BIAS], [0.3, 1.2, 1.0], 3.5)
        limit = context.rules["weight_limit"]
        genes["weight"] = random.normal(0, spreads).clip(-limit, limit)
        return self._network(index)

    def _breed(self) -> None:
        random, picks = self._reseed(), self._picks
        self._favourite = picks[0]
        for birth, child in enumerate(place for place in range(SHOWN) if place not in picks):
            parent = picks[birth % len(picks)]
            mate = picks[random.integers(len(picks))] if random.random() < _MATING_SHARE else parent
            vary(self.state.genomes, self.state.context, (parent, mate, child), (0, 0, int(random.integers(1, 4))))

    def _network(self, index: int) -> Network:
        return network_of(self.state.genomes, self.objective, index)
