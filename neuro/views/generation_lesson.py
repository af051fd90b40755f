"""Inside one generation: real genomes from a short run, and what the engine's operators make of them."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from neuro.algorithms.neat import operators
from neuro.algorithms.neat.algorithm import Neat
from neuro.algorithms.protocol import Individual
from neuro.data.choice import DataChoice
from neuro.network.pruning import prune
from neuro.network.rows import BIAS
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.views.text.gene_rows import gene_kinds

MUTATIONS = {
    "Weights": operators.WEIGHTS,
    "New connection": operators.NEW_CONNECTION,
    "New node": operators.NEW_NODE,
    "New function": operators.NEW_FUNCTION,
}
GENERATIONS = 60
CHILDREN = 100
_CANDIDATES = 30
_VISIBLE_DIFFERENCE = 1.0
_MOST_COLUMNS = 13
"""So many genes fit side by side on a small screen."""

Edges = dict[tuple[int, int], float]


class Species(NamedTuple):
    """One species, with the number of children that it gets."""

    id: int
    members: int
    best_score: float
    offspring: int


class Generation(NamedTuple):
    """Two parents from a run's last generation, children of theirs, and the species."""

    run: Run
    parent: Individual
    weaker: Individual
    mutants: dict[str, list[Individual]]
    """By mutation, children that differ from the parent. Those whose diagram differs most come first."""
    crossed: list[Individual]
    """Children that took something from the weaker parent, in the same order."""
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

    The parents are chosen so that every step has something to show.
    """
    # Genomes stay small, so that all of their genes fit on the page.
    settings = {"add_node": 0.01, "add_connection": 0.05, "threshold": 3, "max_added_connections": 12}
    recipe = Recipe.create(DataChoice("gaussian-sigmoid"), "ha-neat", settings, seed)
    run = Run(replace(recipe, generations=GENERATIONS))
    run.finish()
    neat = run.algorithm
    assert isinstance(neat, Neat)
    losses = neat.state.genomes.members["loss"]
    members = {index: neat.individual(index) for index in sorted(neat.state.ranking.tolist(), key=losses.__getitem__)}
    parent, weaker = _parents(neat, members)
    mutants = {}
    for name, operator in MUTATIONS.items():
        children = (operators.child_of(neat, operator, parent) for _ in range(CHILDREN))
        mutants[name] = _most_changed_first(children, members[parent])
    children = (operators.child_of(neat, operators.CROSSOVER, parent, weaker) for _ in range(CHILDREN))
    crossed = _most_changed_first(children, members[parent])
    species = []
    for record in neat.state.species[: neat.state.context.counters["n_species"]]:
        best = members[neat.state.ranking[record["first_rank"]]]
        score = run.task.evaluate(best.network).score
        species.append(Species(int(record["id"]), int(record["size"]), score, int(record["offspring"])))
    return Generation(run, members[parent], members[weaker], mutants, crossed, species)


def _parents(neat: Neat, members: dict[int, Individual]) -> tuple[int, int]:
    """The fitter and the weaker parent. Of equally good examples, the fittest come first in `members` and win."""
    losses = neat.state.genomes.members["loss"]
    suitability = {index: _parent_suitability(neat, index) for index in members}
    candidates = sorted(members, key=suitability.__getitem__, reverse=True)[:_CANDIDATES]

    def pair_suitability(pair: tuple[int, int]) -> tuple[int, ...]:
        fitter, weaker = pair
        is_weaker = losses[weaker] > losses[fitter]
        return is_weaker, *suitability[fitter], *_crossover_suitability(members[fitter], members[weaker])

    return max(itertools.product(candidates, members), key=pair_suitability)


def _parent_suitability(neat: Neat, index: int) -> tuple[bool, bool, bool]:
    """What makes a parent a good example for the mutations, most important first."""
    parent = neat.individual(index)
    network = parent.network
    growths = (operators.NEW_CONNECTION, operators.NEW_NODE)
    has_room = all(_differs(operators.child_of(neat, growth, index), parent) for growth in growths)
    has_no_idle_nodes = not prune(network).reasons
    return network.n_hidden > 0, has_room, has_no_idle_nodes


def _crossover_suitability(fitter: Individual, weaker: Individual) -> tuple[bool, int, bool]:
    """Whether a child can look unlike the fitter parent, how many kinds of gene there are, and whether they fit."""
    kinds = gene_kinds(fitter.genes, weaker.genes)
    shows = _weight_difference(_edges(fitter), _edges(weaker)) > _VISIBLE_DIFFERENCE
    return shows, len(set(kinds.values())), len(kinds) <= _MOST_COLUMNS


def _most_changed_first(children: Iterable[Individual], parent: Individual) -> list[Individual]:
    """The children that differ from the parent, by how many edges come or go, and then by how far weights move."""
    parent_edges = _edges(parent)

    def change(child: Individual) -> tuple[int, float]:
        edges = _edges(child)
        return len(edges.keys() ^ parent_edges.keys()), _weight_difference(edges, parent_edges)

    return sorted((child for child in children if _differs(child, parent)), key=change, reverse=True)


def _edges(individual: Individual) -> Edges:
    """The weights that a diagram draws as lines, by their ends. A bias is only a dot."""
    drawn = (gene for gene in individual.genes if gene.enabled and gene.source != BIAS)
    return {(gene.source, gene.target): gene.weight for gene in drawn}


def _weight_difference(edges: Edges, others: Edges) -> float:
    return sum(abs(edges[ends] - others[ends]) for ends in edges.keys() & others.keys())


def _differs(child: Individual, parent: Individual) -> bool:
    if len(child.network.functions) != len(parent.network.functions) or len(child.genes) != len(parent.genes):
        return True
    if [gene.innovation for gene in child.genes] == [gene.innovation for gene in parent.genes]:
        return child.genes != parent.genes
    return not np.array_equal(child.network.functions, parent.network.functions)


def most_changed_edge(parent: Individual, child: Individual) -> tuple[int, int] | None:
    """Return the ends of the child's edge whose weight differs most from the parent's, if any differs."""
    parent_edges = _edges(parent)
    changes = {ends: abs(weight - parent_edges.get(ends, 0)) for ends, weight in _edges(child).items()}
    return max(filter(changes.__getitem__, changes), key=changes.__getitem__, default=None)


def hidden_names(*individuals: Individual) -> dict[int, str]:
    """Return names such as h1 by id, so that a node has the same name in every one of these networks."""
    networks = [individual.network for individual in individuals]
    ids = dict.fromkeys(node for network in networks for node in network.node_ids[: -network.n_outputs].tolist())
    return {node: f"h{place}" for place, node in enumerate(ids, 1)}
