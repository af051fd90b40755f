"""NEAT's state at the start of a run: its arrays, and networks without hidden nodes."""

import numpy as np

from neuro.algorithms.neat.settings import SharedSettings
from neuro.algorithms.neat.state import (
    ANCESTOR,
    ANCESTRY_COUNTS,
    COUNTERS,
    GENE,
    INNOVATION,
    MEMBER,
    MOST_ANCESTOR_GENES,
    MOST_ANCESTORS,
    MOST_DEAD_SPECIES,
    NO_ANCESTOR,
    NODE,
    RULES,
    SPECIES,
    Ancestry,
    Context,
    Genomes,
    State,
)
from neuro.jit.decorators import new_record
from neuro.jit.random import generator
from neuro.network.activations import IDENTITY
from neuro.network.evaluator import empty_wiring, slot_values
from neuro.tasks.task import Objective

_INVENTIONS_PER_CHILD = 4


def first_state(objective: Objective, settings: SharedSettings, seed: int) -> State:
    """Return the state just before the first networks are scored."""
    population = settings.population
    first_node = 1 + objective.n_inputs
    n_outputs = objective.n_outputs
    size = settings.largest_size(objective.n_inputs, n_outputs)
    max_nodes = size.hidden_nodes + n_outputs
    max_genes = size.connections
    counters = new_record(
        COUNTERS,
        population=population,
        first_node=first_node,
        n_outputs=n_outputs,
        generation=-1,
        scoring=True,
        parents=population,
        next_innovation=first_node * n_outputs,
        next_node=first_node + n_outputs,
        threshold=settings.threshold,
    )
    context = Context(
        rules=new_record(RULES),
        counters=counters,
        random=generator(seed),
        inventions=np.zeros(_INVENTIONS_PER_CHILD * population, INNOVATION),
        blocked=np.zeros((max_nodes, first_node + max_nodes), np.bool_),
        new_slot=np.zeros(first_node + max_nodes, np.uint32),
        spare_nodes=np.zeros(max_nodes, NODE),
        spare_genes=np.zeros(max_genes, GENE),
    )
    genomes = Genomes(
        members=np.zeros(2 * population, MEMBER),
        nodes=np.zeros((2 * population, max_nodes), NODE),
        genes=np.zeros((2 * population, max_genes), GENE),
    )
    _connect_inputs_to_outputs(Genomes(*(array[:population] for array in genomes)), first_node, n_outputs, seed)
    wiring = empty_wiring(objective.n_inputs, max_nodes, max_genes)
    # While children are assigned, the old species and a new one per child can all exist at once.
    species = np.zeros(2 * population, SPECIES)
    ranking = np.zeros(population, np.int64)
    enabled = np.zeros(max_genes, np.uint32)
    # One generation can add every parent to an ancestry that is nearly full, and end every species.
    ancestry = Ancestry(
        records=np.zeros(2 * MOST_ANCESTORS + population, ANCESTOR),
        nodes=np.zeros(2 * MOST_ANCESTOR_GENES + population * max_nodes, NODE),
        genes=np.zeros(2 * MOST_ANCESTOR_GENES + population * max_genes, GENE),
        counts=new_record(ANCESTRY_COUNTS),
    )
    dead_species = np.zeros(2 * MOST_DEAD_SPECIES + population, SPECIES)
    return State(genomes, species, ranking, context, ancestry, dead_species, wiring, slot_values(wiring), enabled)


def _connect_inputs_to_outputs(genomes: Genomes, first_node: int, n_outputs: int, seed: int) -> None:
    n_genes = first_node * n_outputs
    genomes.members["n_nodes"], genomes.members["n_genes"] = n_outputs, n_genes
    genomes.members["ancestor"], genomes.members["has_changed"] = NO_ANCESTOR, True
    outputs, genes = genomes.nodes[:, :n_outputs], genomes.genes[:, :n_genes]
    outputs["id"], outputs["function"] = first_node + np.arange(n_outputs), IDENTITY
    genes["innovation"] = np.arange(n_genes)
    genes["source"], genes["target"] = np.arange(n_genes) % first_node, first_node + np.arange(n_genes) // first_node
    genes["weight"] = np.random.default_rng(seed).normal(0, 0.5, genes.shape).clip(-1, 1)
    genes["enabled"] = True
