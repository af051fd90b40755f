"""From a genome to the wiring that the evaluator runs."""

from typing import Any

import numpy as np

from neuro.algorithms.neat.state import Genome, Genomes, State, genome_at
from neuro.jit.bits import unsigned
from neuro.jit.decorators import compiled, entry_point
from neuro.network.activations import ZERO
from neuro.network.evaluator import Wiring, empty_wiring, mark_needed
from neuro.network.graph import Network
from neuro.tasks.task import Objective


@compiled
def express(genome: Genome, wiring: Wiring, shape: tuple[int, int], enabled: np.ndarray) -> None:
    """Group the enabled genes by the node that they feed, with a counting sort.

    `shape` is the slot of the first node, and the number of outputs.
    """
    first_node, n_outputs = shape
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
    mark_needed(wiring, first_node, n_nodes, n_outputs)


def network_of(genomes: Genomes, objective: Objective, index: int) -> Network:
    """Return the network of the genome at this index. Any thread may call this on genomes that do not change."""
    member = genomes.members[index]
    n_nodes, n_genes = int(member["n_nodes"]), int(member["n_genes"])
    wiring = empty_wiring(objective.n_inputs, n_nodes, n_genes)
    shape = (1 + objective.n_inputs, objective.n_outputs)
    _express_at(*genomes, index, *wiring, shape, np.empty(n_genes, np.uint32))
    return Network.from_wiring(
        wiring,
        genomes.nodes["id"][index, :n_nodes],
        n_inputs=objective.n_inputs,
        n_outputs=objective.n_outputs,
        rule=objective.rule,
    )


@entry_point
def _express_at(*arguments: Any) -> None:
    """numba takes plain arrays several times faster than named tuples of them."""
    members, nodes, genes, index, functions, first_link, sources, weights, needed, shape, enabled = arguments
    genome = Genome(members[index], nodes[index], genes[index])
    express(genome, Wiring(functions, first_link, sources, weights, needed), shape, enabled)


@entry_point
def count_connections(state: State, first: int, counts: np.ndarray) -> None:
    """Count what `Network.n_connections` counts, for each genome from this index on."""
    counters, wiring = state.context.counters, state.wiring
    first_node = counters.first_node
    for index in range(len(counts)):
        genome = genome_at(state.genomes, first + index)
        express(genome, wiring, (first_node, counters.n_outputs), state.enabled)
        n_nodes = genome.member.n_nodes
        for node in range(n_nodes):
            if wiring.needed[first_node + node] and wiring.functions[node] != ZERO:
                for link in range(wiring.first_link[node], wiring.first_link[node + 1]):
                    source = wiring.sources[link] - first_node
                    if source < 0 or wiring.functions[source % n_nodes] != ZERO:
                        counts[index] += 1


@entry_point
def count_functions(state: State, counts: np.ndarray) -> None:
    """Add the whole population's hidden nodes that can affect an output."""
    counters, wiring = state.context.counters, state.wiring
    for parent in range(counters.parents, counters.parents + counters.population):
        genome = genome_at(state.genomes, parent)
        express(genome, wiring, (counters.first_node, counters.n_outputs), state.enabled)
        for node in range(genome.member.n_nodes - counters.n_outputs):
            if wiring.needed[counters.first_node + node] and wiring.functions[node] != ZERO:
                counts[wiring.functions[node]] += 1
