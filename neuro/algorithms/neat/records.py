"""NEAT's state as it is shown: a generation, the champion's ancestors and the species' lives."""

from functools import partial
from typing import get_args

import numpy as np

from neuro.algorithms.neat.expression import count_connections, network_of
from neuro.algorithms.neat.state import MEMBER, NO_ANCESTOR, Genomes, State
from neuro.algorithms.population import Ancestor, Cause, Population, SpeciesLife
from neuro.network.packing import spans
from neuro.tasks.task import Objective


def population_of(state: State, objective: Objective) -> Population:
    """Return the last scored generation. Until the next is bred, the one before it is still there too."""
    counters = state.context.counters
    generation = int(counters["generation"])
    previous = None
    if not counters["scoring"] and state.genomes.members["n_genes"][counters["children"]]:
        previous = _population_at(state, objective, int(counters["children"]), generation - 1, None)
    return _population_at(state, objective, int(counters["parents"]), generation, previous)


def _population_at(
    state: State, objective: Objective, first: int, generation: int, previous: Population | None
) -> Population:
    rows = slice(first, first + int(state.context.counters["population"]))
    members = state.genomes.members[rows].copy()
    nodes = state.genomes.nodes[rows, : members["n_nodes"].max()]
    genes = state.genomes.genes[rows, : members["n_genes"].max()]
    connections = np.zeros(len(members), np.int64)
    count_connections(state, first, connections)
    parents = np.column_stack([members["parent"], members["mate"]])
    return Population(
        generation=generation,
        network_at=partial(network_of, Genomes(members, _copied(nodes), _copied(genes)), objective),
        scores=members["score"],
        connections=connections,
        species=members["species_id"],
        behaviours=members["behaviour"],
        ranking=np.lexsort((members["selection_loss"], members["species_id"])),
        parents=parents if previous else np.full_like(parents, -1),
        is_copy=members["born"] < generation,
        previous=previous,
    )


def _copied(records: np.ndarray) -> np.ndarray:
    """NumPy copies records field by field, and plain bytes many times faster."""
    return records.view(np.uint8).copy().view(records.dtype)


def ancestors_of_champion(state: State, objective: Objective) -> tuple[Ancestor, ...]:
    """Return the champion's stored ancestors, oldest first, and then the champion."""
    ancestry, champion = state.ancestry, int(state.context.counters["champion"])
    records = ancestry.records[: ancestry.counts["n_records"]]
    node_spans, gene_spans = spans(records["n_nodes"]), spans(records["n_genes"])
    member = state.genomes.members[champion]
    line = []
    index = int(member["ancestor"])
    if index == NO_ANCESTOR or records["born"][index] < member["born"]:
        line.append(_ancestor(member, state.genomes, champion, objective, 0))
    while index != NO_ANCESTOR:
        record = records[index]
        sizes = np.zeros(1, MEMBER)
        sizes["n_nodes"], sizes["n_genes"] = record["n_nodes"], record["n_genes"]
        genomes = Genomes(sizes, ancestry.nodes[None, node_spans[index]], ancestry.genes[None, gene_spans[index]])
        line.append(_ancestor(record, genomes, 0, objective, int(record["sheltered_rank"])))
        index = int(record["parent"])
    return tuple(reversed(line))


def _ancestor(record: np.void, genomes: Genomes, index: int, objective: Objective, sheltered_rank: int) -> Ancestor:
    return Ancestor(
        generation=int(record["born"]),
        network=network_of(genomes, objective, index),
        score=float(record["score"]),
        parent_score=float(record["parent_score"]) if record["born"] else None,
        species=int(record["species_id"]),
        sheltered_rank=sheltered_rank or None,
    )


def species_lives(state: State) -> tuple[SpeciesLife, ...]:
    """Return the living species and the dead ones that are remembered, oldest first."""
    counters = state.context.counters
    fields = ["id", "parent", "born", "died", "cause", "largest_size", "total_size"]
    champions_species = int(state.genomes.members["species_id"][counters["champion"]])
    dead, living = state.dead_species[: counters["n_dead"]], state.species[: counters["n_species"]]
    lives = [
        SpeciesLife(number, parent, born, died, get_args(Cause)[cause], largest, total)
        for number, parent, born, died, cause, largest, total in dead[fields].tolist()
    ]
    lives += [
        SpeciesLife(number, parent, born, None, None, largest, total, number == champions_species)
        for number, parent, born, _, _, largest, total in living[fields].tolist()
    ]
    return tuple(sorted(lives))
