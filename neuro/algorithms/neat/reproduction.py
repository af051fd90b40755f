"""Making the next generation: offspring per species, selection and crossover."""

import math

import numpy as np

from neuro.algorithms.neat.ancestry import note_parents
from neuro.algorithms.neat.mutation import mutate
from neuro.algorithms.neat.state import STAGNATION, UNFIT, Context, Genome, Genomes, State, genome_at
from neuro.jit.bits import lowest_bit, unsigned, without_lowest_bit
from neuro.jit.decorators import Record, compiled, inlined
from neuro.jit.random import COINS, below, toss_coins, uniform

ELITE_OFFSPRING = 5
"""A species with at least this many offspring keeps its best member unchanged."""


@compiled
def breed(state: State) -> None:
    """Make every species' offspring."""
    context, genomes, ranking = state.context, state.genomes, state.ranking
    counters = context.counters
    counters.n_inventions = 0
    child = counters.children
    for index in range(counters.n_species):
        species = state.species[index]
        holds_champion = genomes.members[counters.champion].species == index
        if holds_champion:
            counters.champions_copy = child
        for birth in range(species.offspring):
            if birth == 0 and (holds_champion or species.offspring >= ELITE_OFFSPRING):
                elite = counters.champion if holds_champion else ranking[species.first_rank]
                _inherit(genomes, elite, child, counters)
                genomes.members[child].scored = True
            else:
                _make_child(genomes, ranking, context, species, child)
            child += 1
    note_parents(state)


@inlined
def allot_offspring(state: State) -> None:
    """Share out exactly the population, by mean fitness and largest remainders. Stagnant species get none."""
    counters, members = state.context.counters, state.genomes.members
    best_species = members[counters.champion].species
    total = 0.0
    for index in range(counters.n_species):
        species = state.species[index]
        species.share = 0.0
        species.cause = STAGNATION
        # Novelty falls as the archive fills, so there it is no sign of stagnation.
        is_improving = counters.generation - species.improved_at < state.context.rules.stagnation
        if index == best_species or is_improving or state.context.rules.seeks_novelty:
            species.cause = UNFIT
            for rank in range(species.first_rank, species.first_rank + species.size):
                species.share += members[state.ranking[rank]].fitness / species.size
        total += species.share
    unallotted = counters.population
    for index in range(counters.n_species):
        species = state.species[index]
        quota = species.share / total * counters.population
        species.offspring = int(quota)
        species.share = quota - species.offspring
        unallotted -= species.offspring
    for _ in range(unallotted):
        neediest = _largest_share(state.species, counters.n_species)
        neediest.offspring += 1
        neediest.share = -1.0
    if state.species[best_species].offspring == 0:
        # The champion has to live on, so the species with the most offspring gives one up.
        for index in range(counters.n_species):
            state.species[index].share = state.species[index].offspring
        _largest_share(state.species, counters.n_species).offspring -= 1
        state.species[best_species].offspring = 1


@inlined
def _largest_share(species: np.ndarray, count: int) -> Record:
    best = 0
    for index in range(count):
        if species[index].share > species[best].share:
            best = index
    return species[best]


@inlined
def _make_child(genomes: Genomes, ranking: np.ndarray, context: Context, species: Record, index: int) -> None:
    child = genome_at(genomes, index)
    first = _tournament(species, context)
    second = _tournament(species, context) if uniform(context.random) < context.rules.crossover else first
    _inherit(genomes, ranking[min(first, second)], index, context.counters)
    member = child.member
    if first != second:
        weaker = ranking[max(first, second)]
        member.mate = weaker - context.counters.parents
        cross_over(child, genome_at(genomes, weaker), context)
    mutate(child, context)
    member.scored = False
    member.born = context.counters.generation + 1
    member.parent_loss, member.parent_score = member.loss, member.score


@inlined
def _inherit(genomes: Genomes, parent: int, child: int, counters: Record) -> None:
    copy_genome(genomes, parent, child)
    member = genomes.members[child]
    member.parent = parent - counters.parents
    member.mate = -1
    member.has_changed = False


@inlined
def _tournament(species: Record, context: Context) -> int:
    """The rank of a parent."""
    survivors = max(1, species.size - math.floor(species.size * context.rules.cull))
    winner = survivors
    for _ in range(context.rules.tournament):
        winner = min(winner, below(context.random, survivors))
    return species.first_rank + winner


@inlined
def copy_genome(genomes: Genomes, parent: int, child: int) -> None:
    """Make a child a copy of a parent."""
    genomes.members[child] = genomes.members[parent]
    nodes, genes = genomes.nodes, genomes.genes
    # A slice assignment may allocate, which compiled code here cannot do.
    for index in range(genomes.members[parent].n_nodes):
        nodes[child, index] = nodes[parent, index]
    for index in range(genomes.members[parent].n_genes):
        genes[child, index] = genes[parent, index]


@inlined
def cross_over(child: Genome, weaker: Genome, context: Context) -> None:
    """The child is a copy of its fitter parent. Take some of the matching genes from the weaker one."""
    offset, n_others = 0, weaker.member.n_genes
    if n_others == 0:
        return
    for first in range(0, child.member.n_genes, COINS):
        chosen = toss_coins(context.random, context.rules.weaker_parent_share, child.member.n_genes - first)
        while chosen:
            index, chosen = first + lowest_bit(chosen), without_lowest_bit(chosen)
            gene = child.genes[unsigned(index)]
            # Relatives share long runs of genes, so the match is usually at the same offset as the last one.
            other = min(index + offset, n_others - 1)
            if weaker.genes[unsigned(other)].innovation != gene.innovation:
                while other > 0 and weaker.genes[other].innovation > gene.innovation:
                    other -= 1
                while other < n_others - 1 and weaker.genes[other].innovation < gene.innovation:
                    other += 1
                offset = other - index
                if weaker.genes[other].innovation != gene.innovation:
                    continue
            match = weaker.genes[unsigned(other)]
            gene.weight, gene.enabled = match.weight, match.enabled
