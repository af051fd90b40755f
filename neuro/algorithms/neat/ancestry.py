"""The ancestors of the living genomes: noting them as they breed, and forgetting those whose lines have died out.

A genome is noted when it has children, if its shape differs from that of its last noted ancestor.
"""

import math

import numpy as np

from neuro.algorithms.neat.state import (
    FULLY_NOTED_GENERATIONS,
    MOST_ANCESTOR_GENES,
    MOST_ANCESTORS,
    NO_ANCESTOR,
    NOTED_SIZE,
    Ancestry,
    Context,
    Genome,
    State,
    genome_at,
)
from neuro.jit.bits import unsigned
from neuro.jit.decorators import Record, compiled, entry_point, inlined

_KEPT_SHARE = 0.75
"""Of the limits, after thinning, so that it is not needed again at once."""


@compiled
def note_parents(state: State) -> None:
    """Note the parents of the children that were just bred, and give each child its latest noted ancestor."""
    counters, members, all_species, ranking = (
        state.context.counters,
        state.genomes.members,
        state.species,
        state.ranking,
    )
    notes_all = counters.generation < FULLY_NOTED_GENERATIONS
    for child in members[counters.children : counters.children + counters.population]:
        index = counters.parents + child.parent
        parent = members[index]
        if parent.has_changed:
            species = all_species[parent.species]
            leads_large_species = species.size >= NOTED_SIZE and ranking[species.first_rank] == index
            if notes_all or leads_large_species or index == counters.champion:
                _note(state.ancestry, genome_at(state.genomes, index), _sheltered_rank(members, parent, state.context))
        child.ancestor = parent.ancestor
        child.has_changed |= parent.has_changed


@inlined
def _note(ancestry: Ancestry, genome: Genome, sheltered_rank: int) -> None:
    """Store a genome with its enabled genes."""
    member, nodes, genes = genome
    counts = ancestry.counts
    record = ancestry.records[counts.n_records]
    record.parent = member.ancestor
    record.born = member.born
    record.species_id = member.species_id
    record.loss = member.loss
    record.score = member.score
    record.parent_score = member.parent_score
    record.sheltered_rank = sheltered_rank
    record.n_nodes = member.n_nodes
    first_node, end = counts.n_nodes, counts.n_genes
    for node in range(member.n_nodes):
        ancestry.nodes[unsigned(first_node + node)] = nodes[node]
    for gene in range(member.n_genes):
        ancestry.genes[unsigned(end)] = genes[gene]
        end += genes[gene].enabled
    record.n_genes = end - counts.n_genes
    member.ancestor = counts.n_records
    member.has_changed = False
    counts.n_records += 1
    counts.n_nodes += member.n_nodes
    counts.n_genes = end


@inlined
def _sheltered_rank(members: np.ndarray, member: Record, context: Context) -> int:
    """Return the rank of a member that did worse than its parent and that one species would have culled, or 0."""
    counters = context.counters
    if member.loss <= member.parent_loss or member.score == member.parent_score or member.born == 0:
        return 0
    rank = 1
    for other in range(counters.parents, counters.parents + counters.population):
        rank += members[unsigned(other)].selection_loss < member.selection_loss
    survivors = counters.population - math.floor(counters.population * context.rules.cull)
    return rank if rank > survivors else 0


@inlined
def is_full(ancestry: Ancestry) -> bool:
    """Return whether `forget_ancestors` has to be called before the next generation."""
    counts = ancestry.counts
    return counts.n_records > 2 * MOST_ANCESTORS or max(counts.n_genes, counts.n_nodes) > 2 * MOST_ANCESTOR_GENES


def forget_ancestors(ancestry: Ancestry, living: np.ndarray) -> None:
    """Once it is full, keep only the ancestors of these members and, if they are too many, those that mattered most."""
    new_index = np.empty(len(ancestry.records), np.int64)
    if not _keep_ancestors_of(ancestry, living, new_index):
        return
    counts = ancestry.counts
    if counts["n_records"] > MOST_ANCESTORS or max(counts["n_genes"], counts["n_nodes"]) > MOST_ANCESTOR_GENES:
        records = ancestry.records[: counts["n_records"]]
        order = np.argsort(-_importance(records), kind="stable")
        sizes = np.maximum(records["n_genes"], records["n_nodes"])[order].cumsum()
        n_kept = min(int(_KEPT_SHARE * MOST_ANCESTORS), sizes.searchsorted(_KEPT_SHARE * MOST_ANCESTOR_GENES))
        records["is_kept"] = False
        records["is_kept"][order[:n_kept]] = True
        _compact(ancestry, living, new_index)


def _importance(records: np.ndarray) -> np.ndarray:
    """The first ancestors come first, and then those that gained a node, were sheltered or changed the loss most."""
    before = records[records["parent"]]
    change = abs(records["loss"] - before["loss"]) / (abs(records["loss"]) + abs(before["loss"]) + 1e-300)
    bonus = (records["n_nodes"] != before["n_nodes"]) + 0.01 * (records["sheltered_rank"] > 0)
    return np.where(records["parent"] == NO_ANCESTOR, np.inf, change + bonus)


@entry_point
def _keep_ancestors_of(ancestry: Ancestry, living: np.ndarray, new_index: np.ndarray) -> bool:
    if not is_full(ancestry):
        return False
    records = ancestry.records
    for index in range(ancestry.counts.n_records):
        records[index].is_kept = False
    for member in living:
        index = member.ancestor
        while index != NO_ANCESTOR and not records[index].is_kept:
            records[index].is_kept = True
            index = records[index].parent
    _compact(ancestry, living, new_index)
    return True


@entry_point
def _compact(ancestry: Ancestry, living: np.ndarray, new_index: np.ndarray) -> None:
    """Close up the kept records. What pointed to a dropped one points to its latest kept ancestor instead."""
    counts, records = ancestry.counts, ancestry.records
    n_old = counts.n_records
    counts.n_records = counts.n_nodes = counts.n_genes = first_node = first_gene = 0
    for index in range(n_old):
        record = records[index]
        if record.parent != NO_ANCESTOR:
            record.parent = new_index[record.parent]
        new_index[index] = record.parent
        if record.is_kept:
            for node in range(record.n_nodes):
                ancestry.nodes[counts.n_nodes + node] = ancestry.nodes[first_node + node]
            for gene in range(record.n_genes):
                ancestry.genes[counts.n_genes + gene] = ancestry.genes[first_gene + gene]
            new_index[index] = counts.n_records
            records[counts.n_records] = record
            counts.n_records += 1
            counts.n_nodes += record.n_nodes
            counts.n_genes += record.n_genes
        first_node += record.n_nodes
        first_gene += record.n_genes
    for member in living:
        if member.ancestor != NO_ANCESTOR:
            member.ancestor = new_index[member.ancestor]
