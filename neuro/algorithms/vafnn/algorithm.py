"""VAFNN behind the `Algorithm` protocol. A generation is one spawn."""

import numpy as np

from neuro.algorithms.protocol import SLICE_WORK, Individual, Origin, PopulationStats
from neuro.algorithms.vafnn.settings import VARIABLE, VafnnSettings
from neuro.algorithms.vafnn.spawning import COUNTERS, RULES, State, mutation_rate, spawn
from neuro.jit.decorators import new_record
from neuro.jit.random import generator
from neuro.network.activations import CODES, IDENTITY
from neuro.network.evaluator import Wiring, slot_values
from neuro.network.graph import Network, Node, rule_for
from neuro.network.packing import Arrays, Unpacker, pack, pack_networks, within
from neuro.network.rows import BIAS, Rows, untile


class Vafnn:
    def __init__(self, rows: Rows, settings: VafnnSettings, seed: int, origin: Origin = None) -> None:
        self.rows = rows
        start = origin.within("parent").networks(1)[0] if isinstance(origin, Unpacker) else origin
        shape = start or _layered_network(rows, settings.hidden)
        parent, child = (_own_wiring(shape) for _ in range(2))
        self._node_ids = shape.node_ids
        # With no fitness yet, every value mutates and any child is accepted: spawn 0 is the random first network.
        self._counters = new_record(COUNTERS, spawns=-1, accepted=-1, fitness=-np.inf)
        self.state = State(parent, child, new_record(RULES), self._counters, generator(seed), slot_values(child))
        self.retune(settings)
        if isinstance(origin, Unpacker):
            self._unpack(origin)
        elif origin:
            self._counters["spawns"] = self._counters["accepted"] = 0
            self._counters["fitness"] = 1 - abs(origin.outputs(rows) - untile(rows.targets, rows.n_rows)).mean(
                dtype=float
            )
        while self.generation < 0:
            self.advance(1)

    @property
    def generation(self) -> int:
        return int(self._counters["spawns"])

    @property
    def mid_generation(self) -> bool:
        return bool(self._counters["next_tile"])

    @property
    def improvements(self) -> int:
        return int(self._counters["accepted"])

    @property
    def stalled(self) -> bool:
        return bool(self._counters["spawns"] - self._counters["accepted_at"] >= self.state.rules["patience"])

    def advance(self, generations: int, work: int = SLICE_WORK) -> None:
        spawn(self.state, self.rows, generations, work)

    def retune(self, settings: VafnnSettings) -> None:
        rules = self.state.rules
        for name in ("min_rate", "weight_range", "patience", "prefer_zero"):
            rules[name] = getattr(settings, name)
        pool = settings.pool if settings.activation == VARIABLE else (settings.activation,)
        rules["pool_size"] = len(pool)
        rules["pool"][: len(pool)] = [CODES[name] for name in pool]

    def champion(self) -> Network:
        rows, parent = self.rows, self.state.parent
        return Network.from_wiring(
            parent, self._node_ids, n_inputs=rows.n_inputs, n_outputs=rows.n_outputs, rule=rule_for(rows)
        )

    def front(self) -> tuple[Network, ...]:
        return ()

    def stats(self) -> PopulationStats:
        gauges = {
            "fitness": float(self._counters["fitness"]),
            "mutation rate": mutation_rate(self.state.rules, self._counters),
        }
        return PopulationStats(self.champion().function_counts, gauges=gauges)

    def individuals(self) -> tuple[Individual, ...]:
        return ()

    def pack(self) -> Arrays:
        random = self._counters["random_before"] if self.mid_generation else self.state.random
        progress = {name: self._counters[name] for name in ("spawns", "accepted", "accepted_at", "fitness")}
        return within("parent", pack_networks([self.champion()])) | pack(random=random, **progress)

    def _unpack(self, saved: Unpacker) -> None:
        counters = self._counters
        counters["spawns"], counters["fitness"] = saved.whole("spawns"), saved.real("fitness", high=1)
        counters["accepted"], counters["accepted_at"] = (
            saved.whole(name, high=self.generation) for name in ("accepted", "accepted_at")
        )
        self.state.random[:] = saved.bits("random", 1)


def _own_wiring(network: Network) -> Wiring:
    """Every node counts as needed, because a mutation may wake it."""
    return Wiring(*(array.copy() for array in network.wiring))._replace(needed=np.ones_like(network.wiring.needed))


def _layered_network(rows: Rows, hidden: tuple[int, ...]) -> Network:
    """Every neuron has a bias and reads the whole layer before it."""
    nodes: list[Node] = []
    previous = range(1, 1 + rows.n_inputs)
    for size in (*hidden, rows.n_outputs):
        links = [(source, 0.0) for source in (BIAS, *previous)]
        previous = range(previous.stop, previous.stop + size)
        nodes += [Node(node_id, IDENTITY, links) for node_id in previous]
    return Network.from_nodes(nodes, n_inputs=rows.n_inputs, n_outputs=rows.n_outputs, rule=rule_for(rows))
