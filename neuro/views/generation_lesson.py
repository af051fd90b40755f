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
GENERATIONS = 60
CHILDREN = 100


class Species(NamedTuple):
    """One species, with the number of children that it gets."""

    members: int
    best_score: float
    offspring: int


class Generation(NamedTuple):
    """Two parents from a run's last generation, children of theirs, and the species."""

    run: Run
    parent: Individual
    weaker: Individual
    mutants: dict[str, list[Individual]]
    """By mutation, children that differ from the parent."""
    crossed: list[Individual]
    species: list[Species]

    def score(self, individual: Individual) -> float:
        """Return an individual's training score."""
        return self.run.task.evaluate(individual.network).score

    def n_worse(self, mutation: str) -> int:
        """Return how many of a mutation's children score worse than their parent."""
        metric = self.run.task.metric
        parent_loss = metric.loss(self.score(self.parent))
        return sum(metric.loss(self.score(child)) > parent_loss for child in self.mutants[mutation])


@lru_cache(maxsize=8)
def one_generation(seed: int) -> Generation:
    """Return the examples from a short run with this seed.

    The parent is the fittest network on which every mutation shows. Its mate is its closest unequal relative.
    """
    settings = {"add_node": 0.04, "add_connection": 0.1, "threshold": 4}
    recipe = Recipe.create(DataChoice("gaussian-sigmoid"), "ha-neat", settings, seed)
    run = Run(replace(recipe, generations=GENERATIONS))
    run.finish()
    neat = run.algorithm
    assert isinstance(neat, Neat)
    losses = neat.state.genomes.members["loss"]
    members = {index: neat.individual(index) for index in sorted(neat.state.ranking.tolist(), key=losses.__getitem__)}
    parent = max(members, key=lambda index: _suitability(neat, index))
    weaker = _mate(parent, members, losses)
    mutants = {}
    for name, operator in MUTATIONS.items():
        children = (operators.child_of(neat, operator, parent) for _ in range(CHILDREN))
        mutants[name] = [child for child in children if _differs(child, members[parent])]
    crossed = [operators.child_of(neat, operators.CROSSOVER, parent, weaker) for _ in range(CHILDREN)]
    species = []
    for record in neat.state.species[: neat.state.context.counters["n_species"]]:
        best = members[neat.state.ranking[record["first_rank"]]]
        species.append(Species(int(record["size"]), run.task.evaluate(best.network).score, int(record["offspring"])))
    return Generation(run, members[parent], members[weaker], mutants, crossed, species)


def _suitability(neat: Neat, index: int) -> tuple[bool, bool, bool]:
    """What makes a parent a good example, most important first."""
    parent = neat.individual(index)
    network = parent.network
    has_room = _differs(operators.child_of(neat, operators.NEW_CONNECTION, index), parent)
    has_no_dead_ends = network.n_hidden == len(network.functions) - network.n_outputs
    return network.n_hidden > 0, has_room, has_no_dead_ends


def _mate(parent: int, members: dict[int, Individual], losses: np.ndarray) -> int:
    """The member that is weaker than the parent and has other genes, but shares as many as possible."""
    numbers = {index: {gene.innovation for gene in member.genes} for index, member in members.items()}

    def suitability(index: int) -> tuple[bool, bool, int]:
        return losses[index] > losses[parent], numbers[index] != numbers[parent], len(numbers[index] & numbers[parent])

    return max(members, key=suitability)


def _differs(child: Individual, parent: Individual) -> bool:
    if len(child.network.functions) != len(parent.network.functions) or len(child.genes) != len(parent.genes):
        return True
    if [gene.innovation for gene in child.genes] == [gene.innovation for gene in parent.genes]:
        return child.genes != parent.genes
    return not np.array_equal(child.network.functions, parent.network.functions)


def lined_up(*individuals: Individual) -> list[list[Gene | None]]:
    """Return a row for each genome, with a column for each innovation number that any of them has."""
    by_number = [{gene.innovation or 0: gene for gene in individual.genes} for individual in individuals]
    return [[genes.get(number) for number in sorted(set().union(*by_number))] for genes in by_number]
