"""The generation loop."""

from neuro.algorithms.neat.expression import express
from neuro.algorithms.neat.reproduction import allot_offspring, breed
from neuro.algorithms.neat.species import adapt_threshold, speciate
from neuro.algorithms.neat.state import State, genome_at
from neuro.jit.decorators import entry_point, inlined
from neuro.network.evaluator import CHUNK_TILES, sum_errors
from neuro.network.rows import Rows

_NODE_WORK = 6
_GENE_WORK = 10
"""What evaluating a node for one tile, and breeding a gene, cost in connections evaluated for one tile."""


@entry_point
def evolve(state: State, rows: Rows, generations: int, work: int) -> None:
    counters = state.context.counters
    last_generation, improvements = counters.generation + generations, counters.improvements
    while counters.generation < last_generation and counters.improvements == improvements and work > 0:
        if not counters.scoring:
            counters.next_innovation_before, counters.next_node_before = counters.next_innovation, counters.next_node
            counters.threshold_before, counters.random_before = counters.threshold, state.context.random[0]
            allot_offspring(state)
            adapt_threshold(state)
            breed(state)
            counters.scoring, counters.cursor = True, 0
        work = score_children(state, rows, work)
        if not counters.scoring:
            counters.generation += 1
            speciate(state)
            crown_champion(state)
            counters.parents, counters.children = counters.children, counters.parents


@inlined
def score_children(state: State, rows: Rows, work: int) -> int:
    """Go on from the cursor, every child on one chunk of rows before the next chunk. Return the work left."""
    counters = state.context.counters
    n_chunks = -(-len(rows.inputs) // CHUNK_TILES)
    while counters.cursor < n_chunks * counters.population:
        if work <= 0:
            return work
        chunk, child = counters.cursor // counters.population, counters.cursor % counters.population
        genome = genome_at(state.genomes, counters.children + child)
        member, first_tile = genome.member, chunk * CHUNK_TILES
        counters.cursor += 1
        if member.scored:
            continue
        if chunk == 0:
            member.squared = member.wrong = 0.0
        express(genome, state.wiring, counters, state.enabled)
        squared, _, wrong = sum_errors(
            state.wiring, member.n_nodes, rows, state.values, (first_tile, first_tile + CHUNK_TILES)
        )
        member.squared += squared
        member.wrong += wrong
        member.loss = _loss(member.squared / (rows.n_rows * counters.n_outputs), member.wrong, rows)
        n_tiles = min(CHUNK_TILES, len(rows.inputs) - first_tile)
        work -= n_tiles * (member.n_genes + _NODE_WORK * member.n_nodes) + _GENE_WORK * member.n_genes
    counters.scoring = False
    return work


@inlined
def _loss(mean_squared: float, wrong: float, rows: Rows) -> float:
    """The error. For classes, squared error adds less than one wrong label, so it only breaks ties."""
    return (wrong + mean_squared / (1 + mean_squared)) / rows.n_rows if rows.are_classes else mean_squared


@inlined
def crown_champion(state: State) -> None:
    """The champion was copied into this generation, and gives way only to a child that is strictly better."""
    counters, members = state.context.counters, state.genomes.members
    previous_loss = members[counters.champion].loss
    best = counters.champions_copy
    for child in range(counters.children, counters.children + counters.population):
        if members[child].loss < members[best].loss:
            best = child
    counters.champion = best
    counters.improvements += members[best].loss < previous_loss
