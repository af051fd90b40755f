"""Inside one generation: real genomes from a short run, and what the engine's operators make of them."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from neuro.algorithms.neat import operators
from neuro.algorithms.neat.algorithm import Neat
from neuro.algorithms.protocol import Gene, Individual
from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run

MUTATIONS = {
    "Weights": operators.WEIGHTS,
    "New connection": operators.NEW_CONNECTION,
    "New node": operators.NEW_NODE,
    "New function": operators.NEW_FUNCTION,
}
GENERATIONS, CHILDREN = 60, 100


class Species(NamedTuple):
    members: int
    best_error: float
    offspring: int


class Generation(NamedTuple):
    run: Run
    parent: Individual
    weaker: Individual
    mutants: dict[str, list[Individual]]
    """By mutation, children that differ from the parent."""
    crossed: list[Individual]
    species: list[Species]

    def error(self, individual: Individual) -> float:
        return individual.network.error(self.run.table_task.training_rows)

    def n_worse(self, mutation: str) -> int:
        return sum(self.error(child) > self.error(self.parent) for child in self.mutants[mutation])


@lru_cache(maxsize=8)
def one_generation(seed: int) -> Generation:
    """The parent is the fittest network on which every mutation shows. Its mate is its closest unequal relative."""
    settings = {"add_node": 0.04, "add_connection": 0.1, "threshold": 4}
    run = Run(
        replace(Recipe.create(DataChoice("gaussian-sigmoid"), "ha-neat", settings, seed), generations=GENERATIONS)
    )
    run.finish()
    neat = run.algorithm
    assert isinstance(neat, Neat)
    losses = neat.state.genomes.members["loss"]
    members = {index: neat.individual(index) for index in sorted(neat.state.ranking.tolist(), key=losses.__getitem__)}
    parent = max(members, key=lambda index: _is_showy(neat, index))
    numbers = {index: {gene.innovation for gene in own.genes} for index, own in members.items()}
    weaker = max(
        members,
        key=lambda index: (
            losses[index] > losses[parent],
            numbers[index] != numbers[parent],
            len(numbers[index] & numbers[parent]),
        ),
    )
    mutants = {
        name: [
            child for _ in range(CHILDREN) if _differs(child := operators.child_of(neat, code, parent), members[parent])
        ]
        for name, code in MUTATIONS.items()
    }
    crossed = [operators.child_of(neat, operators.CROSSOVER, parent, weaker) for _ in range(CHILDREN)]
    species = [
        Species(int(own["size"]), float(losses[neat.state.ranking[own["first_rank"]]]), int(own["offspring"]))
        for own in neat.state.species[: neat.state.context.counters["n_species"]]
    ]
    return Generation(run, members[parent], members[weaker], mutants, crossed, species)


def _is_showy(neat: Neat, index: int) -> tuple[bool, bool, bool]:
    """It has hidden nodes, room for another connection, and no dead ends."""
    parent, child = neat.individual(index), operators.child_of(neat, operators.NEW_CONNECTION, index)
    network = parent.network
    return network.n_hidden > 0, _differs(child, parent), network.n_hidden == len(network.functions) - network.n_outputs


def _differs(child: Individual, parent: Individual) -> bool:
    if len(child.network.functions) == len(parent.network.functions) and len(child.genes) == len(parent.genes):
        same_numbers = [gene.innovation for gene in child.genes] == [gene.innovation for gene in parent.genes]
        return (
            child.genes != parent.genes
            if same_numbers
            else not np.array_equal(child.network.functions, parent.network.functions)
        )
    return True


def lined_up(*individuals: Individual) -> list[list[Gene | None]]:
    """A row for each genome, and a column for each innovation number that any of them has."""
    by_number = [{gene.innovation or 0: gene for gene in individual.genes} for individual in individuals]
    return [[genes.get(number) for number in sorted(set().union(*by_number))] for genes in by_number]
