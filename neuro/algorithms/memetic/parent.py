"""A fitted genome, with what its children are aimed by. Each part is worked out when a move first needs it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neuro.algorithms.memetic.algebra import Posterior
from neuro.algorithms.memetic.fitting import Fitted, Fitter
from neuro.algorithms.memetic.genome import Genome
from neuro.algorithms.memetic.screening import Probe, offers, probe
from neuro.jit.lanes import allocate
from neuro.network.evaluator import Wiring, record_last_nodes, slot_values
from neuro.network.rows import BIAS, Rows, first_rows, untile

PROBED_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Parent:
    fitted: Fitted
    posterior: Posterior
    fitter: Fitter

    @property
    def genome(self) -> Genome:
        return self.fitted.genome

    @cached_property
    def rows(self) -> Rows:
        return first_rows(self.fitter.rows, PROBED_ROWS)

    @cached_property
    def probe(self) -> Probe:
        return probe(self.genome, self.rows, self.fitter.tape)

    @cached_property
    def sample(self) -> np.ndarray:
        """Every slot's value on a few hundred rows."""
        return untile(self.probe.values[:4], self.rows.n_rows)

    @cached_property
    def deviations(self) -> np.ndarray:
        """Per slot, the standard deviation of its values."""
        return self.sample.std(axis=0)

    @cached_property
    def link_gains(self) -> np.ndarray:
        """Per node and slot, what a new connection promises. It is 0 where there cannot be one."""
        genome, n_nodes = self.genome, len(self.genome.ids)
        gains = offers(self.probe, range(n_nodes), self.probe.values, self.fitted.prior.noise).gain
        gains[:, BIAS] = gains.max(axis=1) / 2
        gains[genome.nodes, genome.sources] = 0
        limits = genome.first_node + np.minimum(np.arange(n_nodes), genome.n_hidden)
        return np.where((np.arange(gains.shape[1]) < limits[:, None]) & np.isfinite(gains), gains, 0)

    @cached_property
    def source_odds(self) -> np.ndarray:
        """Per slot, its chance to feed a new node. Inputs that are in use share at least as much as the unused."""
        genome, odds = self.genome, np.ones(len(self.deviations))
        unused = np.bincount(genome.sources, minlength=len(odds))[: genome.first_node] == 0
        odds[: genome.first_node][unused] = min(0.5, (~unused).sum() / max(unused.sum(), 1) / 2 + 1e-3)
        odds[genome.first_node :] = min(1, 0.5 * odds[1 : genome.first_node].sum() / max(genome.n_hidden, 1))
        odds[BIAS] = 0
        return np.where(self.deviations > 1e-4, odds, 0)

    @property
    def screening_work(self) -> int:
        n_tiles, n_slots, _ = self.probe.values.shape
        return n_tiles * (4 * n_slots * len(self.genome.ids) + 1000)

    def candidates(self, function: int, sources: np.ndarray, weights: np.ndarray) -> Wiring:
        """Possible new nodes, one for each row of sources and weights, that read this network's slots."""
        count, fan_in = sources.shape
        return Wiring(
            functions=np.full(count, function, np.uint32),
            first_link=np.arange(count + 1, dtype=np.uint32) * np.uint32(fan_in),
            sources=sources.astype(np.uint32).ravel(),
            weights=weights.astype(np.float32).ravel(),
            needed=np.ones(self.probe.values.shape[1] + count, np.bool_),
        )

    def outputs_of(self, candidates: Wiring) -> np.ndarray:
        values = allocate(len(self.rows.inputs), len(candidates.functions))
        record_last_nodes(candidates, self.rows._replace(inputs=self.probe.values), slot_values(candidates), values)
        return values
