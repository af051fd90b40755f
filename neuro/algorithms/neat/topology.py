"""Keeping a genome's nodes in evaluation order, so that it never needs sorting and never has a cycle."""

from neuro.algorithms.neat.state import Context, Genome
from neuro.jit.decorators import Record, inlined
from neuro.jit.random import below


@inlined
def insert_node(genome: Genome, slot: int, first_node: int) -> Record:
    """Make room for a node at this slot, and return it to be filled in."""
    for position in range(genome.member.n_nodes, slot - first_node, -1):
        genome.nodes[position] = genome.nodes[position - 1]
    genome.member.n_nodes += 1
    for index in range(genome.member.n_genes):
        gene = genome.genes[index]
        if gene.source >= slot:
            gene.source += 1
        if gene.target >= slot:
            gene.target += 1
    return genome.nodes[slot - first_node]


@inlined
def pick_open_pair(genome: Genome, context: Context) -> tuple[int, int]:
    """Return the slots (source, target) of a random new connection that makes no cycle, or (-1, -1) if none does."""
    first_node = context.counters.first_node
    n_nodes = genome.member.n_nodes
    n_sources = first_node + n_nodes - context.counters.n_outputs
    if _block_pairs(genome, context, n_sources) < n_nodes * n_sources:
        while True:
            node = below(context.random, n_nodes)
            source = below(context.random, n_sources)
            if not context.blocked[node, source]:
                return source, first_node + node
    return -1, -1


@inlined
def _block_pairs(genome: Genome, context: Context, n_sources: int) -> int:
    """Block the connections that exist and those that would close a cycle. Return how many they are.

    Afterwards `blocked[node, slot]`, for a slot at or after the node's own, says whether the node reaches that slot.
    """
    first_node = context.counters.first_node
    blocked = context.blocked
    for node in range(genome.member.n_nodes):
        for slot in range(n_sources):
            blocked[node, slot] = slot == first_node + node
    n_blocked = 0
    for index in range(genome.member.n_genes):
        gene = genome.genes[index]
        if not gene.recurrent:
            blocked[gene.target - first_node, gene.source] = True
            n_blocked += 1
    n_hidden = n_sources - first_node
    for node in range(n_hidden - 1, -1, -1):
        for later in range(node + 1, n_hidden):
            if blocked[later, first_node + node] and not blocked[node, first_node + later]:
                for slot in range(first_node + later, n_sources):
                    blocked[node, slot] |= blocked[later, slot]
        for slot in range(first_node + node, n_sources):
            if blocked[node, slot]:
                n_blocked += 1
    return n_blocked


@inlined
def pick_recurrent_pair(genome: Genome, context: Context) -> tuple[int, int]:
    """Return the slots (source, target) of a random new recurrent connection, or (-1, -1) if the genome has all."""
    first_node = context.counters.first_node
    n_nodes = genome.member.n_nodes
    blocked = context.blocked
    for node in range(n_nodes):
        for slot in range(first_node, first_node + n_nodes):
            blocked[node, slot] = False
    n_open = n_nodes * n_nodes
    for index in range(genome.member.n_genes):
        gene = genome.genes[index]
        if gene.recurrent:
            blocked[gene.target - first_node, gene.source] = True
            n_open -= 1
    while n_open > 0:
        node = below(context.random, n_nodes)
        source = first_node + below(context.random, n_nodes)
        if not blocked[node, source]:
            return source, first_node + node
    return -1, -1


@inlined
def move_after(genome: Genome, early: int, late: int, context: Context) -> None:
    """Move the node at slot `early`, and what it reaches, behind slot `late`. Call it after `pick_open_pair`."""
    first_node = context.counters.first_node
    new_slot = context.new_slot
    next_slot = early
    for reached in (False, True):
        for slot in range(early, late + 1):
            if context.blocked[early - first_node, slot] == reached:
                new_slot[slot] = next_slot
                context.spare_nodes[next_slot - first_node] = genome.nodes[slot - first_node]
                next_slot += 1
    for position in range(early - first_node, late - first_node + 1):
        genome.nodes[position] = context.spare_nodes[position]
    for index in range(genome.member.n_genes):
        gene = genome.genes[index]
        if early <= gene.source <= late:
            gene.source = new_slot[gene.source]
        if early <= gene.target <= late:
            gene.target = new_slot[gene.target]
