"""NEAT's mutations. Each changes a genome in place."""

from neuro.algorithms.neat.innovation import connection_innovation, fresh_innovation, fresh_node_id, splitting_node_id
from neuro.algorithms.neat.sketch import flip_in_sketch
from neuro.algorithms.neat.state import Context, Genome
from neuro.algorithms.neat.topology import insert_node, move_after, pick_open_pair, pick_recurrent_pair
from neuro.jit.bits import lowest_bit, without_lowest_bit
from neuro.jit.decorators import compiled, inlined
from neuro.jit.random import COINS, below, normal, signed_uniform, toss_coins, uniform

RECURRENT_SHARE = 0.3
"""The chance that a new connection is recurrent, where that is allowed. It always is once no other kind is left."""


@inlined
def mutate(genome: Genome, context: Context) -> None:
    """Apply each kind of mutation with its chance."""
    rules = context.rules
    random = context.random
    mutate_genes(genome, context)
    if uniform(random) < rules.add_node:
        add_node(genome, context)
    if uniform(random) < rules.add_connection:
        add_connection(genome, context)
    if rules.pool_size > 1 and uniform(random) < rules.mutate_activation:
        mutate_activation(genome, context)


@inlined
def mutate_genes(genome: Genome, context: Context) -> None:
    """Enable and disable connections, and change their weights."""
    rules = context.rules
    random = context.random
    # Genes are first chosen at the larger of the two rates, and then accepted at the rate that applies to each.
    toggle_rate = max(rules.enable_connection, rules.disable_connection)
    for first in range(0, genome.member.n_genes, COINS):
        chosen = toss_coins(random, toggle_rate, genome.member.n_genes - first)
        while chosen:
            gene = genome.genes[first + lowest_bit(chosen)]
            chosen = without_lowest_bit(chosen)
            rate = rules.disable_connection if gene.enabled else rules.enable_connection
            if uniform(random) * toggle_rate < rate:
                gene.enabled = not gene.enabled
                genome.member.has_changed = True
        chosen = toss_coins(random, rules.mutate_weight, genome.member.n_genes - first)
        while chosen:
            gene = genome.genes[first + lowest_bit(chosen)]
            chosen = without_lowest_bit(chosen)
            if uniform(random) < rules.redraw_weight:
                gene.weight = signed_uniform(random)
            else:
                weight = gene.weight + rules.weight_step * normal(random)
                gene.weight = min(max(weight, -rules.weight_limit), rules.weight_limit)


@compiled
def add_node(genome: Genome, context: Context) -> None:
    """Split an enabled connection: weight 1 into the new node, and the old weight out of it.

    If the connection is recurrent, so is the one into the new node, which keeps the delay at one step.
    """
    member = genome.member
    counters = context.counters
    if member.n_nodes == len(genome.nodes) or member.n_genes + 2 > len(genome.genes):
        return
    index = _pick_enabled_gene(genome, context)
    if index < 0:
        return
    split = genome.genes[index]
    split.enabled = False
    function = _draw_function(context)
    slot = min(int(split.target), counters.first_node + member.n_nodes - counters.n_outputs)
    node = insert_node(genome, slot, counters.first_node)
    node.id = splitting_node_id(split.innovation, function, context)
    node.function = function
    source = split.source * (-1 if split.recurrent else 1)
    target = int(split.target)
    weight = float(split.weight)
    _connect(genome, (source, slot), 1.0, context)
    _connect(genome, (slot, target), weight, context)


@compiled
def add_connection(genome: Genome, context: Context) -> None:
    """Add a random connection that is recurrent or makes no cycle, if there is one and the genome has room."""
    if genome.member.n_genes == len(genome.genes):
        return
    source, target = pick_open_pair(genome, context)
    if context.rules.recurrent and (source < 0 or uniform(context.random) < RECURRENT_SHARE):
        source, target = pick_recurrent_pair(genome, context)
        if source >= 0:
            _connect(genome, (-source, target), signed_uniform(context.random), context)
        return
    if source < 0:
        return
    _connect(genome, (source, target), signed_uniform(context.random), context)
    if source > target:
        move_after(genome, target, source, context)


@compiled
def mutate_activation(genome: Genome, context: Context) -> None:
    """Redraw one hidden node's function. New numbers for it and its genes let a species protect the change."""
    member = genome.member
    counters = context.counters
    genes = genome.genes
    n_hidden = member.n_nodes - counters.n_outputs
    if n_hidden == 0:
        return
    position = below(context.random, n_hidden)
    node = genome.nodes[position]
    slot = counters.first_node + position
    node.id = fresh_node_id(counters)
    function = _draw_function(context)
    member.has_changed |= function != node.function
    node.function = function
    # The renumbered genes move to the end, where their new numbers belong.
    n_kept = n_moved = 0
    for index in range(member.n_genes):
        if genes[index].source == slot or genes[index].target == slot:
            context.spare_genes[n_moved] = genes[index]
            flip_in_sketch(member, genes[index].innovation)
            n_moved += 1
        else:
            genes[n_kept] = genes[index]
            n_kept += 1
    for index in range(n_moved):
        genes[n_kept + index] = context.spare_genes[index]
        genes[n_kept + index].innovation = fresh_innovation(counters)
        flip_in_sketch(member, genes[n_kept + index].innovation)


@inlined
def _draw_function(context: Context) -> int:
    return int(context.rules.pool[below(context.random, context.rules.pool_size)])


@inlined
def _pick_enabled_gene(genome: Genome, context: Context) -> int:
    """Return the index of a random enabled gene, or -1 if none is enabled."""
    chosen = -1
    seen = 0
    for index in range(genome.member.n_genes):
        if genome.genes[index].enabled:
            seen += 1
            if below(context.random, seen) == 0:
                chosen = index
    return chosen


@compiled
def _connect(genome: Genome, slots: tuple[int, int], weight: float, context: Context) -> None:
    """Add a gene from one slot to another, keeping the genes sorted. A negated source makes it recurrent."""
    innovation = connection_innovation(genome, slots[0], slots[1], context)
    index = genome.member.n_genes
    while index > 0 and genome.genes[index - 1].innovation > innovation:
        genome.genes[index] = genome.genes[index - 1]
        index -= 1
    gene = genome.genes[index]
    gene.innovation = innovation
    gene.source = abs(slots[0])
    gene.target = slots[1]
    gene.recurrent = slots[0] < 0
    gene.weight = weight
    gene.enabled = True
    genome.member.n_genes += 1
    genome.member.has_changed = True
    flip_in_sketch(genome.member, innovation)
