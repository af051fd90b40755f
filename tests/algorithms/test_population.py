"""What NEAT shows of its population, its champion's ancestors and its species, and novelty search."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from neuro.algorithms.neat.novelty import novelty_of
from neuro.algorithms.neat.state import MOST_ANCESTORS, MOST_DEAD_SPECIES
from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.storage.run_file import portable_file, read_run_file
from neuro.tasks.choice import TaskChoice
from neuro.tasks.worlds.task import world_task

MAZE = TaskChoice.of(world_task("maze"))
CIRCLES = DataChoice("circles")


def run_of(data, generations, seed=0, algorithm="ha-neat", **settings):
    return Run(replace(Recipe.create(data, algorithm, settings, seed), generations=generations))


def generations_of(run):
    """Yield the population of every generation."""
    yield run.algorithm.population()
    while not run.finished:
        generation = run.generation
        run.advance(1)
        if run.generation > generation:
            yield run.algorithm.population()


def lineage(run):
    return [ancestor._replace(network=ancestor.network.digest) for ancestor in run.algorithm.ancestry()]


@pytest.mark.parametrize(
    ("data", "algorithm", "settings"),
    [
        (CIRCLES, "ha-neat", {"pool": "zero,sin", "add_node": 0.5}),
        (MAZE, "ha-neat", {"recurrent": True, "pool": "zero,sin", "add_node": 0.5}),
        (MAZE, "cma-es", {}),
    ],
)
def test_a_population_has_each_networks_own_score_and_size_and_stays_as_it_was(data, algorithm, settings):
    run = run_of(data, 25, algorithm=algorithm, population=30, **settings)
    population = list(generations_of(run))[20]
    networks = list(map(population.network_at, range(30)))
    evaluations = list(map(run.task.evaluate, networks))
    assert population.scores == pytest.approx([evaluation.score for evaluation in evaluations])
    assert population.connections.tolist() == [network.n_connections for network in networks]
    np.testing.assert_allclose(population.behaviours, [each.behaviour or (0, 0) for each in evaluations], atol=1e-6)
    quartiles = dict(run.population_stats.items)[20].score_quartiles
    assert quartiles[1] == pytest.approx(np.sort(population.scores)[15])


def test_the_ancestry_is_the_line_of_fitter_parents_wherever_the_shape_changed():
    run = run_of(CIRCLES, 90, population=40, add_node=0.3, add_connection=0.5)
    populations = list(generations_of(run))
    champion = run.champion.network.digest
    index = next(index for index in range(40) if populations[-1].network_at(index).digest == champion)
    line = {}
    for population in reversed(populations):
        parent = population.parents[index, 0]
        if not population.is_copy[index]:
            parent_score = population.previous.scores[parent] if population.generation else None
            line[population.generation] = (population.network_at(index), population.scores[index], parent_score)
        index = parent
    ancestry = run.algorithm.ancestry()
    assert (ancestry[0].generation, ancestry[-1].network.digest) == (0, champion) and len(ancestry) > 4
    for ancestor in ancestry:
        network, score, parent_score = line[ancestor.generation]
        assert (ancestor.network.digest, ancestor.score, ancestor.parent_score) == (network.digest, score, parent_score)
    for older, newer in pairwise(sorted(line)):
        if len(line[older][0].functions) != len(line[newer][0].functions):
            assert newer in [ancestor.generation for ancestor in ancestry]


def test_a_sheltered_ancestor_did_worse_than_its_parent_and_than_most_of_its_generation():
    n_sheltered = 0
    for seed in range(4):
        run = run_of(CIRCLES, 80, seed, population=60, threshold=2, add_node=0.1)
        populations = list(generations_of(run))
        for ancestor in run.algorithm.ancestry():
            if ancestor.sheltered_rank:
                n_sheltered += 1
                scores = populations[ancestor.generation].scores
                assert ancestor.score > ancestor.parent_score and ancestor.sheltered_rank > 36
                assert (scores < ancestor.score).sum() < ancestor.sheltered_rank <= (scores <= ancestor.score).sum()
    assert n_sheltered


def test_each_species_lives_from_its_split_to_its_death():
    run = run_of(CIRCLES, 45, population=60, threshold=3, stagnation=4)
    populations = list(generations_of(run))
    lives = run.algorithm.species_lives()
    assert {life.id for life in lives} == {number for population in populations for number in population.species}
    for life in lives:
        sizes = [int((population.species == life.id).sum()) for population in populations]
        assert np.flatnonzero(sizes).tolist() == list(range(life.born, life.died or 46))
        assert max(sizes) == life.largest_size
        if life.born:
            first = populations[life.born]
            founder = np.flatnonzero(first.species == life.id)[0]
            assert first.previous.species[first.parents[founder, 0]] == life.parent
        if life.died:
            last = populations[life.died]
            had_children = (last.previous.species[last.parents[:, 0]] == life.id).any()
            assert had_children == (life.cause == "absorbed")
    assert {"stagnation", "absorbed"} <= {life.cause for life in lives}


@pytest.mark.parametrize(("data", "settings", "stop"), [(CIRCLES, {}, 900), (MAZE, {"selection": "novelty"}, 30)])
def test_the_records_stay_bounded_and_are_the_same_after_saving_in_mid_generation(data, settings, stop):
    straight, broken = (run_of(data, 2 * stop, **settings) for _ in range(2))
    straight.finish()
    while broken.generation < stop:
        broken.advance(1)
    while not broken.algorithm.mid_generation:
        broken.advance(1, work=1) if data is CIRCLES else broken.ask()
    resumed = read_run_file(portable_file(broken.checkpoint(), broken.task), "run").run()
    resumed.finish()
    assert lineage(resumed) == lineage(straight) and lineage(straight)[0].generation == 0
    assert resumed.algorithm.species_lives() == straight.algorithm.species_lives()
    assert np.array_equal(resumed.visits.places, straight.visits.places)
    state = straight.algorithm.state
    assert state.ancestry.counts["n_records"] <= 2 * MOST_ANCESTORS
    assert state.context.counters["n_dead"] <= 2 * MOST_DEAD_SPECIES


def test_thinning_keeps_a_true_line_on_a_run_in_which_every_child_changes():
    run = run_of(CIRCLES, 199, population=200, add_node=0.5, add_connection=1, threshold=1, target_species=100)
    run.finish()
    ancestry = run.algorithm.ancestry()
    assert all(older.generation < newer.generation for older, newer in pairwise(ancestry)) and len(ancestry) > 2
    assert [run.task.evaluate(ancestor.network).score for ancestor in ancestry] == [each.score for each in ancestry]


def test_novelty_is_the_mean_distance_to_the_fifteen_nearest_others():
    behaviours, archive = np.split(np.random.default_rng(0).random((60, 2)), [20])
    everyone = np.concatenate([behaviours, archive])
    expected = [np.sort(np.linalg.norm(everyone - place, axis=1))[1:16].mean() for place in behaviours]
    assert novelty_of(behaviours, archive) == pytest.approx(expected)


def test_novelty_leaves_the_dead_end_that_holds_fitness_and_still_keeps_the_best_score():
    fitness, novelty = (run_of(MAZE, 80, selection=selection) for selection in ("fitness", "novelty"))
    fitness.finish()
    best = max(population.scores.max() for population in generations_of(novelty))
    assert fitness.totals.solved_at is None and novelty.totals.solved_at is not None
    assert novelty.champion.train_score == best
    assert len(novelty.visits.places) > 2 * len(fitness.visits.places)
    with pytest.raises(UserError, match="selection=novelty needs a world"):
        run_of(CIRCLES, 1, selection="novelty")
