"""CMA-ES behind the `AskAndTell` protocol."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuro.algorithms.cma_es.distribution import Distribution, State
from neuro.algorithms.cma_es.settings import CmaEsSettings
from neuro.algorithms.layered import layered_network
from neuro.algorithms.population import Population, score_quartiles
from neuro.algorithms.protocol import Inspectable, Origin, PopulationStats
from neuro.network.activations import CODES, LIMIT
from neuro.network.editing import with_weight
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Unpacker, pack, pack_networks, within
from neuro.network.rows import BIAS
from neuro.tasks.metric import WORST_LOSS
from neuro.tasks.task import Evaluation, Objective

_REFINING_SHARE = 0.1
"""The share of the first step size that is used around a given network, so that what it has learned is not lost."""


class CmaEs(Inspectable):
    """A search for the weights of one network. It restarts when it has converged or makes no progress."""

    stalled = False

    def __init__(self, objective: Objective, settings: CmaEsSettings, seed: int, origin: Origin = None) -> None:
        self.generation = -1
        self.improvements = 0
        self._settings = settings
        self._seed = seed
        self._champion_loss = np.inf
        self._drawn = np.empty(0)
        self._asked: list[Network] = []
        self._population: Population | None = None
        if isinstance(origin, Unpacker):
            self._unpack(origin)
        elif origin:
            self._champion = _with_a_weight(origin)
            self._asked = [self._champion]
            self._start(State.around(self._champion.weights, _REFINING_SHARE * settings.step_size))
        else:
            self._champion = layered_network(objective, settings.hidden, CODES[settings.activation], settings.recurrent)
            self._start_afresh()

    @property
    def mid_generation(self) -> bool:
        """Whether networks are drawn, and not yet scored."""
        return bool(self._asked)

    def ask(self) -> list[Network]:
        """Return the drawn networks. If a network was given to go on from, generation 0 is that one alone."""
        if not self._asked:
            # Each generation has its own seed, so no random generator has to be stored.
            seed = np.random.SeedSequence([self._seed, self.generation + 1]).generate_state(1)
            self._drawn = self._distribution.draw(int(seed[0]))
            rows = self._drawn.clip(-LIMIT, LIMIT)
            self._asked = [replace(self._champion, weights=row.astype(np.float32)) for row in rows]
        return list(self._asked)

    def tell(self, evaluations: Sequence[Evaluation]) -> None:
        """Finish the generation with the networks' evaluations, and adapt the distribution to them."""
        losses = np.nan_to_num([evaluation.loss for evaluation in evaluations], nan=WORST_LOSS).clip(
            -WORST_LOSS, WORST_LOSS
        )
        self.generation += 1
        best = int(losses.argmin())
        if losses[best] < self._champion_loss:
            self._champion = self._asked[best]
            self._champion_loss = float(losses[best])
            self.improvements += 1
        count = len(losses)
        self._population = Population(
            generation=self.generation,
            network_at=self._asked.__getitem__,
            scores=np.array([evaluation.score for evaluation in evaluations]),
            connections=np.full(count, self._champion.n_connections),
            species=np.zeros(count, int),
            behaviours=np.array([evaluation.behaviour or (0.0, 0.0) for evaluation in evaluations]),
            ranking=losses.argsort(kind="stable"),
            parents=np.full((count, 2), -1),
            is_copy=np.zeros(count, bool),
        )
        self._asked = []
        if len(self._drawn):
            self._adapt(losses)

    def retune(self, settings: CmaEsSettings) -> None:
        """Take a new rule for restarting."""
        self._settings = settings

    def champion(self) -> Network:
        """Return the best network so far, over all restarts."""
        return self._champion

    def stats(self) -> PopulationStats:
        """Return the functions, how widely weights are drawn, and the narrowest deviation as a share of the widest."""
        deviations = self._distribution.state.deviations
        usual = float(deviations.mean())
        gauges = {"spread": usual / (1 + usual), "evenness": float(deviations.min() / deviations.max())}
        quartiles = score_quartiles(self._population.scores) if self._population else ()
        counts = self._champion.function_counts * self._settings.population
        return PopulationStats(counts, gauges=gauges, score_quartiles=quartiles)

    def population(self) -> Population | None:
        """Return the last networks drawn. A run file does not keep them."""
        return self._population

    def pack(self) -> Arrays:
        """Return the champion and the distribution. A generation that is under way will be drawn again."""
        progress = pack(
            generation=self.generation,
            improvements=self.improvements,
            champion_loss=self._champion_loss,
            loss_since_restart=self._loss_since_restart,
            progress_at=self._progress_at,
        )
        distribution = pack(**self._distribution.state._asdict())
        return progress | within("champion", pack_networks([self._champion])) | within("distribution", distribution)

    def _unpack(self, saved: Unpacker) -> None:
        self._champion = saved.within("champion").networks(1)[0]
        count = len(self._champion.weights)
        saved.require(count > 0, "champion/weights")
        self.generation = saved.whole("generation")
        self.improvements = saved.whole("improvements")
        self._champion_loss = saved.real("champion_loss", -WORST_LOSS, WORST_LOSS)
        self._start(State.unpack(saved.within("distribution"), count))
        self._loss_since_restart = saved.real("loss_since_restart", -WORST_LOSS, WORST_LOSS)
        self._progress_at = saved.whole("progress_at", high=self.generation)

    def _adapt(self, losses: np.ndarray) -> None:
        self._distribution.update(self._drawn, losses)
        if losses.min() < self._loss_since_restart:
            self._loss_since_restart = float(losses.min())
            self._progress_at = self.generation
        is_stuck = self.generation - self._progress_at >= self._settings.restart_after
        if is_stuck or not self._distribution.state.is_usable:
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._start(State.around(np.zeros(len(self._champion.weights)), self._settings.step_size))

    def _start(self, state: State) -> None:
        self._distribution = Distribution(state, self._settings.population)
        self._loss_since_restart = WORST_LOSS
        self._progress_at = max(self.generation, 0)


def _with_a_weight(network: Network) -> Network:
    """Return the network, with a bias for its last output if pruning has left nothing to search for."""
    if len(network.weights):
        return network
    return with_weight(network, BIAS, int(network.node_ids[-1]), 0.0)
