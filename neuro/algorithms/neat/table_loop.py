"""NEAT's generations on a table, compiled together with the table's scoring."""

from neuro.algorithms.neat.ancestry import is_full
from neuro.algorithms.neat.expression import express
from neuro.algorithms.neat.generation import begin_generation, end_generation
from neuro.algorithms.neat.state import MOST_DEAD_SPECIES, SMALLEST_LOSS, State, genome_at
from neuro.jit.decorators import entry_point, expanded
from neuro.network.evaluator import CHUNK_TILES, sum_errors
from neuro.network.rows import Rows
from neuro.tasks.table.scoring import selection_loss

_NODE_WORK = 6
_GENE_WORK = 10
"""What evaluating a node for one tile, and breeding a gene, cost in connections evaluated for one tile."""


@entry_point
def evolve(state: State, rows: Rows, generations: int, work: int) -> bool:
    """Evolve at most this many generations. Return sooner on a new champion, or once the work is spent.

    It also returns when its records of the past are full, and says whether they are.
    """
    counters = state.context.counters
    last_generation = counters.generation + generations
    improvements = counters.improvements
    n_chunks = -(-len(rows.inputs) // CHUNK_TILES)
    while counters.generation < last_generation and counters.improvements == improvements and work > 0:
        if not counters.scoring:
            begin_generation(state)
        work = _score_children(state, rows, n_chunks, work)
        if counters.cursor == n_chunks * counters.population:
            end_generation(state)
            if is_full(state.ancestry) or counters.n_dead > 2 * MOST_DEAD_SPECIES:
                return True
    return False


@expanded
def _score_children(state: State, rows: Rows, n_chunks: int, work: int) -> int:
    """Score from the cursor on, and return the work that is left.

    Every child reads one chunk of rows before any reads the next, so that the chunk stays in cache. As a function of
    its own, this made a run a third slower whenever the evaluator had been compiled first.
    """
    counters, genomes, wiring = state.context.counters, state.genomes, state.wiring
    values, enabled = state.values, state.enabled
    while counters.cursor < n_chunks * counters.population and work > 0:
        chunk, child = divmod(counters.cursor, counters.population)
        counters.cursor += 1
        genome = genome_at(genomes, counters.children + child)
        member = genome.member
        if member.scored:
            continue
        if chunk == 0:
            member.squared = member.wrong = 0.0
        express(genome, wiring, (counters.first_node, counters.n_outputs), enabled)
        first_tile = chunk * CHUNK_TILES
        squared, _, wrong = sum_errors(wiring, member.n_nodes, rows, values, (first_tile, first_tile + CHUNK_TILES))
        member.squared += squared
        member.wrong += wrong
        member.loss = member.selection_loss = selection_loss(member.squared, member.wrong, rows)
        member.score = member.wrong / rows.n_rows if rows.are_classes else member.loss
        member.fitness = 1 / max(member.loss, SMALLEST_LOSS)
        n_tiles = min(CHUNK_TILES, len(rows.inputs) - first_tile)
        work -= n_tiles * (member.n_genes + _NODE_WORK * member.n_nodes) + _GENE_WORK * member.n_genes
    return work
