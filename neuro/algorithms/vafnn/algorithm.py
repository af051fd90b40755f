"""VAFNN behind the `Algorithm` protocol. A generation is one spawn."""

from collections.abc import Sequence

import numpy as np

from neuro.algorithms.layered import layered_network
from neuro.algorithms.protocol import SLICE_WORK, Inspectable, Origin, PopulationStats
from neuro.algorithms.vafnn.settings import VARIABLE, VafnnSettings
from neuro.algorithms.vafnn.spawning import COUNTERS, RULES, State, mutation_rate, select, spawn, spawn_unscored
from neuro.jit.decorators import new_record
from neuro.jit.random import generator
from neuro.network.activations import CODES
from neuro.network.evaluator import Wiring, slot_values
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Unpacker, pack, pack_networks, within
from neuro.network.rows import untile
from neuro.tasks.metric import WORST_LOSS
from neuro.tasks.task import Evaluation, Objective


class Vafnn(Inspectable):
    """One parent of fixed shape, which gives way to any child that is fitter."""

    def __init__(self, objective: Objective, settings: VafnnSettings, seed: int, origin: Origin = None) -> None:
        self.objective = objective
        start = origin.within("parent").networks(1)[0] if isinstance(origin, Unpacker) else origin
        shape = start or layered_network(objective, settings.hidden)
        parent = _writable_wiring(shape)
        child = _writable_wiring(shape)
        self._node_ids = shape.node_ids
        self._is_asked = False
        # With no fitness yet, every value mutates and any child is accepted: spawn 0 is the random first network.
        self._counters = new_record(COUNTERS, spawns=-1, accepted=-1, fitness=-np.inf)
        self.state = State(parent, child, new_record(RULES), self._counters, generator(seed), slot_values(child))
        self.retune(settings)
        if isinstance(origin, Unpacker):
            self._unpack(origin)
        elif origin and (rows := objective.rows):
            errors = abs(origin.outputs(rows) - untile(rows.targets, rows.n_rows))
            self._counters["spawns"] = self._counters["accepted"] = 0
            self._counters["fitness"] = 1 - errors.mean(dtype=float)
        elif origin:
            self._is_asked = True  # The first child is the given network itself.

    @property
    def generation(self) -> int:
        """The number of children that have been scored."""
        return int(self._counters["spawns"])

    @property
    def mid_generation(self) -> bool:
        """Whether a child is spawned, and not yet scored."""
        return self._is_asked or bool(self._counters["next_tile"])

    @property
    def improvements(self) -> int:
        """The number of accepted children."""
        return int(self._counters["accepted"])

    @property
    def stalled(self) -> bool:
        """Whether the patience has run out."""
        return bool(self._counters["spawns"] - self._counters["accepted_at"] >= self.state.rules["patience"])

    def advance(self, generations: int, work: int = SLICE_WORK) -> None:
        """Spawn children on the table's rows."""
        assert self.objective.rows is not None
        spawn(self.state, self.objective.rows, generations, work)

    def ask(self) -> list[Network]:
        """Return the one child."""
        if not self._is_asked:
            spawn_unscored(self.state)
            self._is_asked = True
        return [self._network(self.state.child)]

    def tell(self, evaluations: Sequence[Evaluation]) -> None:
        """Keep the child if its loss is lower than its parent's."""
        select(self.state, -evaluations[0].loss, self.objective.n_outputs)
        self._is_asked = False

    def retune(self, settings: VafnnSettings) -> None:
        """Take new rates and a new pool."""
        rules = self.state.rules
        for name in ("min_rate", "weight_range", "patience", "prefer_zero"):
            rules[name] = getattr(settings, name)
        pool = settings.pool if settings.activation == VARIABLE else (settings.activation,)
        rules["pool_size"] = len(pool)
        rules["pool"][: len(pool)] = [CODES[name] for name in pool]

    def champion(self) -> Network:
        """Return the parent."""
        return self._network(self.state.parent)

    def stats(self) -> PopulationStats:
        """Return the parent's functions. The paper's fitness and mutation rate exist only on a table."""
        if self.objective.rows is None:
            gauges = {"share accepted": self.improvements / max(self.generation, 1)}
        else:
            rate = mutation_rate(self.state.rules, self._counters)
            gauges = {"fitness": float(self._counters["fitness"]), "mutation rate": rate}
        return PopulationStats(self.champion().function_counts, gauges=gauges)

    def pack(self) -> Arrays:
        """Return the parent and the counters. A child that is under way will be spawned again."""
        random = self._counters["random_before"] if self.mid_generation else self.state.random
        progress = {name: self._counters[name] for name in ("spawns", "accepted", "accepted_at", "fitness")}
        return within("parent", pack_networks([self.champion()])) | pack(random=random, **progress)

    def _unpack(self, saved: Unpacker) -> None:
        counters = self._counters
        counters["spawns"] = saved.whole("spawns")
        counters["fitness"] = saved.real("fitness", high=1 if self.objective.rows else WORST_LOSS)
        for name in ("accepted", "accepted_at"):
            counters[name] = saved.whole(name, high=self.generation)
        self.state.random[:] = saved.bits("random", 1)

    def _network(self, wiring: Wiring) -> Network:
        objective = self.objective
        return Network.from_wiring(
            wiring, self._node_ids, n_inputs=objective.n_inputs, n_outputs=objective.n_outputs, rule=objective.rule
        )


def _writable_wiring(network: Network) -> Wiring:
    """Return a copy of a network's wiring. Every node counts as needed, because a mutation may connect it."""
    return Wiring(*(array.copy() for array in network.wiring))._replace(needed=np.ones_like(network.wiring.needed))
