"""The engine's own operators, outside its generations: for showing what they do, and for breeding by hand."""

from neuro.algorithms.neat.algorithm import Neat
from neuro.algorithms.neat.mutation import add_connection, add_node, mutate, mutate_activation, mutate_genes
from neuro.algorithms.neat.reproduction import allot_offspring, copy_genome, cross_over
from neuro.algorithms.neat.state import Context, Genomes, State, genome_at
from neuro.algorithms.protocol import Individual
from neuro.jit.decorators import entry_point

WEIGHTS, NEW_CONNECTION, NEW_NODE, NEW_FUNCTION, CROSSOVER = range(5)


@entry_point
def _apply(state: State, operator: int, parent: int, weaker: int) -> None:
    context = state.context
    index = state.context.counters.children
    context.counters.n_inventions = 0
    allot_offspring(state)
    copy_genome(state.genomes, parent, index)
    child = genome_at(state.genomes, index)
    if operator == WEIGHTS:
        mutate_genes(child, context)
    elif operator == NEW_CONNECTION:
        add_connection(child, context)
    elif operator == NEW_NODE:
        add_node(child, context)
    elif operator == NEW_FUNCTION:
        mutate_activation(child, context)
    else:
        cross_over(child, genome_at(state.genomes, weaker), context)


def child_of(neat: Neat, operator: int, parent: int, weaker: int = 0) -> Individual:
    """Return the child that one operator makes of a parent. `weaker` is the second parent, for crossover.

    Call it between generations. It also allots each species its offspring.
    """
    _apply(neat.state, operator, parent, weaker)
    return neat.individual(int(neat.state.context.counters["children"]))


@entry_point
def vary(genomes: Genomes, context: Context, family: tuple[int, int, int], counts: tuple[int, int, int]) -> None:
    """Make one child. `family` holds the indices of its parent, of that one's mate and of the child.

    `counts` says how many nodes and how many connections it gains, and how often it then mutates.
    """
    parent, mate, index = family
    n_nodes, n_connections, n_mutations = counts
    copy_genome(genomes, parent, index)
    child = genome_at(genomes, index)
    if mate != parent:
        cross_over(child, genome_at(genomes, mate), context)
    for step in range(n_nodes + n_connections + n_mutations):
        context.counters.n_inventions = 0  # There is room for only a few of them.
        if step < n_nodes:
            add_node(child, context)
        elif step < n_nodes + n_connections:
            add_connection(child, context)
        else:
            mutate(child, context)
