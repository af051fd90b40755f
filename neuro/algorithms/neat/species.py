"""Dividing a generation into species, and ranking the members of each."""

import numpy as np

from neuro.algorithms.neat.sketch import fewest_unshared
from neuro.algorithms.neat.state import (
    ABSORBED,
    FULLY_NOTED_GENERATIONS,
    MOST_DEAD_SPECIES,
    NOTED_SIZE,
    Genome,
    Genomes,
    State,
    genome_at,
)
from neuro.jit.bits import unsigned
from neuro.jit.decorators import Record, compiled, inlined

THRESHOLD_STEP = 0.3
THRESHOLD_FLOOR = 1.0


@inlined
def are_compatible(first: Genome, second: Genome, rules: Record, threshold: float) -> bool:
    """Return whether the compatibility distance of two genomes is under the threshold.

    It is a weighted sum of their excess genes, their disjoint genes and their mean weight difference.
    """
    if fewest_unshared(first.member, second.member) * min(rules.disjoint_weight, rules.excess_weight) >= threshold:
        return False
    left = right = matching = 0
    distance = difference = 0.0
    n_left, n_right = first.member.n_genes, second.member.n_genes
    while left < n_left and right < n_right:
        one, other = first.genes[unsigned(left)], second.genes[unsigned(right)]
        if one.innovation == other.innovation:
            difference += abs(one.weight - other.weight)
            left += 1
            right += 1
            matching += 1
        else:
            distance += rules.disjoint_weight
            # Step past the older gene. An `if` in this hot loop would often be mispredicted.
            is_older = one.innovation < other.innovation
            left += is_older
            right += not is_older
    distance += rules.excess_weight * (n_left - left + n_right - right)
    return distance + rules.difference_weight * difference / max(matching, 1) < threshold


@compiled
def speciate(state: State) -> None:
    """Put each child in the oldest species whose representative is close enough, or in a new one."""
    counters = state.context.counters
    _drop_childless_species(state)
    genomes, all_species, rules = state.genomes, state.species, state.context.rules
    for child in range(counters.children, counters.children + counters.population):
        _join_species(genomes, child, all_species, counters, rules)
    _rank_members(state)
    _drop_empty_species(state)


@inlined
def adapt_threshold(state: State) -> None:
    """Move the threshold toward the target number of species, counting those that have been allotted offspring."""
    counters = state.context.counters
    surplus = -state.context.rules.target_species
    for index in range(counters.n_species):
        if state.species[index].offspring > 0:
            surplus += 1
    if surplus != 0:
        step = THRESHOLD_STEP if surplus > 0 else -THRESHOLD_STEP
        counters.threshold = max(counters.threshold + step, THRESHOLD_FLOOR)


@inlined
def _drop_childless_species(state: State) -> None:
    counters = state.context.counters
    n_kept = 0
    for index in range(counters.n_species):
        if state.species[index].offspring > 0:
            state.species[n_kept] = state.species[index]
            state.species[n_kept].size = 0
            n_kept += 1
        else:
            _note_death(state.species[index], state.dead_species, counters)
    counters.n_species = n_kept


@inlined
def _note_death(species: Record, dead: np.ndarray, counters: Record) -> None:
    if counters.generation >= FULLY_NOTED_GENERATIONS and species.total_size < NOTED_SIZE:
        return
    species.died = counters.generation
    dead[counters.n_dead] = species
    counters.n_dead += 1


def forget_species(state: State) -> None:
    """Once too many species have died, remember only those that had the most members over their lives."""
    counters = state.context.counters
    if counters["n_dead"] > 2 * MOST_DEAD_SPECIES:
        dead = state.dead_species[: counters["n_dead"]]
        dead[:MOST_DEAD_SPECIES] = dead[np.argsort(-dead["total_size"], kind="stable")[:MOST_DEAD_SPECIES]]
        counters["n_dead"] = MOST_DEAD_SPECIES


@inlined
def _join_species(genomes: Genomes, child: int, all_species: np.ndarray, counters: Record, rules: Record) -> None:
    genome = genome_at(genomes, child)
    index = 0
    while index < counters.n_species:
        representative = genome_at(genomes, all_species[index].representative)
        if are_compatible(genome, representative, rules, counters.threshold):
            break
        index += 1
    species = all_species[index]
    if index == counters.n_species:
        counters.last_species += 1
        species.id = counters.last_species
        species.parent = genome.member.species_id
        species.born = counters.generation
        species.largest_size = species.total_size = 0
        species.size = 0
        species.representative = child
        species.best_loss = np.inf
        counters.n_species += 1
    if species.size == 0:
        species.first_member = child
    species.size += 1
    genome.member.species = index
    genome.member.species_id = species.id


@inlined
def _rank_members(state: State) -> None:
    """Sort the children into `state.ranking`, by species and then best first."""
    counters = state.context.counters
    members = state.genomes.members
    ranking = state.ranking
    first_rank = 0
    for index in range(counters.n_species):
        species = state.species[index]
        species.first_rank = first_rank
        first_rank += species.size
        species.size = 0
    for child in range(counters.children, counters.children + counters.population):
        species = state.species[members[child].species]
        rank = species.first_rank + species.size
        loss = members[child].selection_loss
        while rank > species.first_rank and members[ranking[rank - 1]].selection_loss > loss:
            ranking[rank] = ranking[rank - 1]
            rank -= 1
        ranking[rank] = child
        species.size += 1


@inlined
def _drop_empty_species(state: State) -> None:
    """Drop the species without members, and note each remaining one's progress and next representative."""
    counters = state.context.counters
    members = state.genomes.members
    n_kept = 0
    for index in range(counters.n_species):
        species = state.species[index]
        if species.size == 0:
            species.cause = ABSORBED
            _note_death(species, state.dead_species, counters)
            continue
        species.largest_size = max(species.largest_size, species.size)
        species.total_size += species.size
        species.representative = species.first_member
        best_loss = members[state.ranking[species.first_rank]].selection_loss
        if best_loss < species.best_loss:
            species.best_loss = best_loss
            species.improved_at = counters.generation
        for rank in range(species.first_rank, species.first_rank + species.size):
            members[state.ranking[rank]].species = n_kept
        state.species[n_kept] = species
        n_kept += 1
    counters.n_species = n_kept
