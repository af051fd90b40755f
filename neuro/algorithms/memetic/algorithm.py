"""The memetic search behind the `Algorithm` protocol. A generation is as many children as a fixed work allows."""

from collections import deque
from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from neuro.algorithms.memetic.fitting import Fitted
from neuro.algorithms.memetic.genome import Genome
from neuro.algorithms.memetic.search import Search
from neuro.algorithms.memetic.settings import MemeticSettings
from neuro.algorithms.memetic.storage import pack_search, unpack_search
from neuro.algorithms.protocol import SLICE_WORK, Inspectable, Origin, PopulationStats
from neuro.errors import UserError
from neuro.network.activations import CODES, IDENTITY
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Unpacker, graph_of, pack
from neuro.network.pruning import prune
from neuro.network.rows import BIAS, Rows
from neuro.tasks.task import Objective

_USUAL_WORK = 3_000_000


def generation_work(rows: Rows) -> float:
    """Return the work of one generation, about ten milliseconds. A tiny table gets less, and a long one more."""
    cells = rows.n_rows * (rows.n_inputs + rows.n_outputs)
    return _USUAL_WORK * float(np.clip(cells / 2000, 0.15, 1) * np.clip(rows.n_rows / 2000, 1, 25) ** 0.5)


class Memetic(Inspectable):
    """A search that changes a network's shape, and fits each child's weights by gradients."""

    stalled = False

    def __init__(self, objective: Objective, settings: MemeticSettings, seed: int, origin: Origin = None) -> None:
        assert objective.rows is not None
        self.rows = rows = objective.rows
        self.search = Search(rows, settings, np.random.default_rng(seed))
        self.generation = self.improvements = 0
        self.work_left = 0.0
        self._allowance = generation_work(rows)
        self._front_networks: tuple[Network, ...] = ()
        self._move: Iterator[int] | None = None
        """The child under way. It must not refer to this object, or a dropped run would not be freed at once."""
        self._networks: WeakKeyDictionary[Fitted, Network] = WeakKeyDictionary()
        deque(self.search.begin(), maxlen=0)
        if isinstance(origin, Unpacker):
            unpack_search(origin, self.search)
            self.generation, self.improvements = origin.whole("generation"), origin.whole("improvements")
            self.work_left = origin.real("work_left", -1e15, 0)
        elif origin:
            with np.errstate(all="ignore"):
                deque(self.search.begin_again_with(_genome_of(origin)), maxlen=0)
        self._publish()

    @property
    def mid_generation(self) -> bool:
        """Whether a child is under way."""
        return self._move is not None

    def advance(self, generations: int, work: int = SLICE_WORK) -> None:
        """Breed and fit children on the table's rows."""
        last_generation = self.generation + generations
        champion = self._best
        with np.errstate(all="ignore"):  # A child that overflows gets no finite score, and is dropped.
            while self.generation < last_generation and self._best is champion and work > 0:
                work -= self._step()
        if self._best is not champion:
            self.improvements += 1

    def retune(self, settings: MemeticSettings) -> None:
        """Take a new pool, temperature and number of fitting steps."""
        self.search.fitter.settings = settings

    def champion(self) -> Network:
        """Return the network with the best balance of fit and size."""
        return self._network(self._best)

    def front(self) -> tuple[Network, ...]:
        """Return the best network of each size, smallest first."""
        self._front_networks = self._front_networks or tuple(map(self._network, self._front))
        return self._front_networks

    def stats(self) -> PopulationStats:
        """Return the functions of the networks on the front."""
        return PopulationStats(np.sum([network.function_counts for network in self.front()], axis=0))

    def pack(self) -> Arrays:
        """Return the search after the last whole generation."""
        search, work_left = self._at_rest
        return pack_search(search) | pack(
            generation=self.generation, improvements=self.improvements, work_left=work_left
        )

    def _step(self) -> int:
        """Do a little work, and return how much. Work past a generation's allowance comes out of the next ones."""
        if self._move is None:
            self.work_left += self._allowance
        elif (spent := next(self._move, None)) is not None:
            self.work_left -= spent
            return spent
        self._move = self.search.move() if self.work_left > 0 else None
        if self._move is None:
            self.generation += 1
            self._publish()
        return 0

    def _publish(self) -> None:
        """Note the state that is shown until the next generation ends. The front keeps only sizes that fit better."""
        self._best = self.search.best
        self._at_rest = (self.search.copy(), float(self.work_left))
        self._front: list[Fitted] = []
        self._front_networks = ()
        for _, fitted in sorted(self.search.front.items()):
            if not self._front or fitted.loss < self._front[-1].loss or fitted is self._best:
                self._front.append(fitted)

    def _network(self, fitted: Fitted) -> Network:
        if fitted not in self._networks:
            self._networks[fitted] = fitted.genome.network(self.rows)
        return self._networks[fitted]


def _genome_of(network: Network) -> Genome:
    """Return a network as a genome. Every output gets a bias, because a genome needs at least one weight."""
    expected = CODES["logistic"] if network.rule == "logistic" else IDENTITY
    if (network.functions[-network.n_outputs :] != expected).any():
        raise UserError("The memetic algorithm cannot go on from a network whose outputs have other functions.")
    graph = graph_of(prune(network).network)
    outputs = np.arange(network.n_outputs)
    functions = np.append(graph.functions[: -network.n_outputs], np.full(network.n_outputs, IDENTITY, np.uint32))
    genome = Genome.of(graph._replace(functions=functions), network.n_inputs, network.n_outputs)
    return genome.plus_links(genome.n_hidden + outputs, BIAS, np.zeros(network.n_outputs))
