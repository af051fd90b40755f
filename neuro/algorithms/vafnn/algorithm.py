"""VAFNN behind the `Algorithm` protocol. A generation is one spawn."""

import numpy as np

from neuro.algorithms.chance import generator
from neuro.algorithms.protocol import SLICE_WORK, Census
from neuro.algorithms.vafnn.settings import VARIABLE, VafnnSettings
from neuro.algorithms.vafnn.spawning import LEDGER, RULES, State, mutation_rate, spawn
from neuro.network.activations import CODES
from neuro.network.compiling import new_record
from neuro.network.evaluator import Wiring, empty_wiring, slot_values
from neuro.network.graph import Network, rule_for
from neuro.network.rows import BIAS, Rows


class Vafnn:
    def __init__(self, rows: Rows, settings: VafnnSettings, seed: int) -> None:
        self.rows = rows
        parent, child = (_layered_wiring(rows.n_inputs, (*settings.hidden, rows.n_outputs)) for _ in range(2))
        # With no fitness yet, every value mutates and any child is accepted: spawn 0 is the random first network.
        self._ledger = new_record(LEDGER, spawns=-1, accepted=-1, fitness=-np.inf)
        self.state = State(parent, child, new_record(RULES), self._ledger, generator(seed), slot_values(child))
        self.retune(settings)
        while self.generation < 0:
            self.advance(1)

    @property
    def generation(self) -> int:
        return int(self._ledger["spawns"])

    @property
    def mid_generation(self) -> bool:
        return bool(self._ledger["next_tile"])

    @property
    def improvements(self) -> int:
        return int(self._ledger["accepted"])

    @property
    def stalled(self) -> bool:
        return bool(self._ledger["spawns"] - self._ledger["accepted_at"] >= self.state.rules["patience"])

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
        node_ids = 1 + rows.n_inputs + np.arange(len(parent.functions))
        return Network.from_wiring(
            parent, node_ids, n_inputs=rows.n_inputs, n_outputs=rows.n_outputs, rule=rule_for(rows)
        )

    def front(self) -> tuple[Network, ...]:
        return ()

    def census(self) -> Census:
        gauges = {
            "fitness": float(self._ledger["fitness"]),
            "mutation rate": mutation_rate(self.state.rules, self._ledger),
        }
        return Census(self.champion().function_counts, gauges=gauges)


def _layered_wiring(n_inputs: int, layer_sizes: tuple[int, ...]) -> Wiring:
    """Every neuron has a bias and reads the whole layer before it."""
    sources_by_node: list[list[int]] = []
    previous = range(1, 1 + n_inputs)
    for size in layer_sizes:
        sources_by_node += [[BIAS, *previous]] * size
        previous = range(previous.stop, previous.stop + size)
    sources = np.concatenate(sources_by_node)
    wiring = empty_wiring(n_inputs, len(sources_by_node), len(sources))
    wiring.sources[:] = sources
    wiring.first_link[1:] = np.cumsum([len(node_sources) for node_sources in sources_by_node])
    return wiring
