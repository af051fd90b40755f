"""A fitted genome, with the statistics that guide its mutations. Each part is worked out when a move first needs it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neuro.algorithms.memetic.fitting import Fitted, Fitter
from neuro.algorithms.memetic.genome import Genome
from neuro.algorithms.memetic.posterior import Posterior
from neuro.algorithms.memetic.screening import Probe, estimate_links, probe_genome
from neuro.jit.lanes import allocate
from neuro.network.evaluator import Wiring, record_last_nodes, slot_values
from neuro.network.rows import BIAS, Rows, first_rows, untile

PROBED_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Parent:
    """A fitted genome from which children can be made."""

    fitted: Fitted
    posterior: Posterior
    fitter: Fitter

    @property
    def genome(self) -> Genome:
        """The genome, with its fitted weights."""
        return self.fitted.genome

    @cached_property
    def rows(self) -> Rows:
        """The rows on which possible changes are screened."""
        return first_rows(self.fitter.rows, PROBED_ROWS)

    @cached_property
    def probe(self) -> Probe:
        """The network's values and its loss's derivatives on those rows."""
        return probe_genome(self.genome, self.rows, self.fitter.tape)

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
        """Per node and slot, how far a new connection should lower the loss. It is 0 where there cannot be one."""
        genome = self.genome
        n_nodes = len(genome.ids)
        gains = estimate_links(self.probe, range(n_nodes), self.probe.values, self.fitted.prior.noise).gain
        gains[:, BIAS] = gains.max(axis=1) / 2
        gains[genome.fed_nodes, genome.sources] = 0
        limits = genome.first_node + np.minimum(np.arange(n_nodes), genome.n_hidden)
        return np.where((np.arange(gains.shape[1]) < limits[:, None]) & np.isfinite(gains), gains, 0)

    @cached_property
    def source_chances(self) -> np.ndarray:
        """Per slot, its relative chance to feed a new node. The inputs in use get at least as much as the unused."""
        genome = self.genome
        chances = np.ones(len(self.deviations))
        unused = np.bincount(genome.sources, minlength=len(chances))[: genome.first_node] == 0
        chances[: genome.first_node][unused] = min(0.5, (~unused).sum() / max(unused.sum(), 1) / 2 + 1e-3)
        chances[genome.first_node :] = min(1, 0.5 * chances[1 : genome.first_node].sum() / max(genome.n_hidden, 1))
        chances[BIAS] = 0
        return np.where(self.deviations > 1e-4, chances, 0)

    @property
    def screening_work(self) -> int:
        """The work that screening the candidates for one move takes."""
        n_tiles, n_slots, _ = self.probe.values.shape
        return n_tiles * (4 * n_slots * len(self.genome.ids) + 1000)

    def candidates(self, function: int, sources: np.ndarray, weights: np.ndarray) -> Wiring:
        """Return possible new nodes that read this network's slots, one for each row of sources and weights."""
        count, fan_in = sources.shape
        return Wiring(
            functions=np.full(count, function, np.uint32),
            first_link=np.arange(count + 1, dtype=np.uint32) * np.uint32(fan_in),
            sources=sources.astype(np.uint32).ravel(),
            weights=weights.astype(np.float32).ravel(),
            needed=np.ones(self.probe.values.shape[1] + count, np.bool_),
        )

    def outputs_of(self, candidates: Wiring) -> np.ndarray:
        """Return the outputs of candidate nodes, in tiles."""
        values = allocate(len(self.rows.inputs), len(candidates.functions))
        record_last_nodes(candidates, self.rows._replace(inputs=self.probe.values), slot_values(candidates), values)
        return values
