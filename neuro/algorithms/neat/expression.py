"""From a genome to the wiring that the evaluator runs."""

import numpy as np

from neuro.algorithms.neat.state import Genome, State, genome_at
from neuro.jit.bits import unsigned
from neuro.jit.decorators import Record, compiled, entry_point
from neuro.network.activations import ZERO
from neuro.network.evaluator import Wiring, mark_needed


@compiled
def express(genome: Genome, wiring: Wiring, counters: Record, enabled: np.ndarray) -> None:
    """Group the enabled genes by the node that they feed, with a counting sort."""
    first_node = counters.first_node
    n_nodes = genome.member.n_nodes
    first_link = wiring.first_link
    for node in range(n_nodes + 1):
        first_link[node] = 0
    # Most genes of an old genome are disabled. Listing the others without a branch keeps the later loops short.
    n_enabled = 0
    for index in range(genome.member.n_genes):
        enabled[n_enabled] = index
        n_enabled += genome.genes[index].enabled
    for rank in range(n_enabled):
        first_link[unsigned(genome.genes[enabled[rank]].target - first_node)] += 1
    for node in range(n_nodes):
        wiring.functions[node] = genome.nodes[node].function
        first_link[node + 1] += first_link[node]
    for rank in range(n_enabled):
        gene = genome.genes[enabled[rank]]
        fed = unsigned(gene.target - first_node)
        link = unsigned(first_link[fed] - 1)
        first_link[fed] = link
        wiring.sources[link] = gene.source + n_nodes * gene.recurrent
        wiring.weights[link] = gene.weight
    mark_needed(wiring, first_node, n_nodes, counters.n_outputs)


@entry_point
def express_member(state: State, index: int) -> None:
    """Write the genome at this index into the state's wiring."""
    express(genome_at(state.genomes, index), state.wiring, state.context.counters, state.enabled)


@entry_point
def count_functions(state: State, counts: np.ndarray) -> None:
    """Add the whole population's hidden nodes that can affect an output."""
    counters, wiring = state.context.counters, state.wiring
    for parent in range(counters.parents, counters.parents + counters.population):
        genome = genome_at(state.genomes, parent)
        express(genome, wiring, counters, state.enabled)
        for node in range(genome.member.n_nodes - counters.n_outputs):
            if wiring.needed[counters.first_node + node] and wiring.functions[node] != ZERO:
                counts[wiring.functions[node]] += 1
