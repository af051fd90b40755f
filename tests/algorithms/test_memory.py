from dataclasses import replace

import numpy as np
import pytest

import neuro
from neuro.algorithms.neat.settings import HaNeatSettings
from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.experiments.plan import Contestant, make_plan
from neuro.network.single_row import ActiveNetwork
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server.links import link_of, recipe_of
from neuro.server.recipes import FIRST_RECIPE, with_data
from neuro.storage.run_file import portable_file, read_run_file
from neuro.tasks.choice import TaskChoice
from tests.algorithms.test_neat import FROZEN
from tests.builders import finished_run, make_network, make_run, reopened, story
from tests.oracle import evaluate

BITS = np.random.default_rng(0).integers(0, 2, 40).tolist()
FRANTIC = {"add_node": 0.3, "add_connection": 0.9, "mutate_activation": 0.3, "population": 20}


def echo(network):
    """1 less the mean squared difference between the output and the bit before."""
    said = [network.activate([bit])[0] for bit in BITS]
    return 1 - np.mean(np.subtract(said[1:], BITS[:-1]) ** 2)


ECHO = neuro.FitnessTask(echo, inputs=1, outputs=1)


def echo_run(algorithm, generations, **settings):
    return Run(replace(Recipe.create(TaskChoice.of(ECHO), algorithm, settings), generations=generations))


def finished(run):
    run.finish()
    return run


@pytest.mark.parametrize(
    ("algorithm", "settings"), [("neat", {"add_node": 0.1}), ("ha-neat", {"add_node": 0.1}), ("cma-es", {"hidden": 2})]
)
def test_repeating_the_bit_before_is_solved_only_with_memory(algorithm, settings):
    remembering = finished(echo_run(algorithm, 100, recurrent=True, **settings))
    assert remembering.champion.train_score > 0.97
    assert remembering.champion.network.is_recurrent
    forgetting = finished(echo_run(algorithm, 100, **settings))
    assert forgetting.champion.train_score < 0.8
    assert not any(member.network.is_recurrent for member in forgetting.algorithm.population().sample(100))


def test_recurrent_genomes_stay_well_formed_and_run_as_their_genes_say():
    run = echo_run("ha-neat", 60, recurrent=True, pool="tanh,gaussian", weight_limit=1, **FRANTIC)
    meanings = {}
    while not run.finished:
        run.advance(1)
        for network, genes, _ in run.algorithm.individuals() if run.is_scored else ():
            pairs = [(gene.source, gene.target) for gene in genes]
            order = network.slot_ids.tolist()
            assert len(set(pairs)) == len(pairs)
            assert all(-source in order[2:] or order.index(source) < order.index(target) for source, target in pairs)
            assert all(meanings.setdefault(gene.innovation, gene[1:3]) == gene[1:3] for gene in genes)
    assert {np.sign(-source - target) for source, target in meanings.values() if source < 0} == {-1, 0, 1}
    for network, genes, _ in run.algorithm.individuals():
        functions = {node.id: node.function for node in network.nodes()}
        steps = [[bit] for bit in BITS[:6]]
        expected = evaluate(functions, [gene[1:4] for gene in genes if gene.enabled], [2], steps)
        np.testing.assert_allclose(list(map(ActiveNetwork(network).activate, steps)), expected, atol=1e-3)


def test_splitting_a_recurrent_gene_keeps_its_delay():
    frozen = FROZEN | {"add_node": 1, "pool": "identity"}
    start = make_network({2: ("identity", {1: 1.0, -2: 0.5})}, n_inputs=1)
    recipe = Recipe.create(TaskChoice.of(ECHO), "ha-neat", frozen | {"recurrent": True})
    members = finished(Run(replace(recipe, start=start, generations=3))).algorithm.population().sample(100)
    assert any(-2 not in dict(network.nodes()[-1].links) for network, _ in members)
    for network, _ in members:
        assert list(map(ActiveNetwork(network).activate, [[8], [0], [0]])) == [[8], [4], [2]]


@pytest.mark.parametrize(("algorithm", "settings"), [("ha-neat", FRANTIC), ("cma-es", {"hidden": "2,2"})])
def test_a_resumed_run_with_memory_is_the_unbroken_run(algorithm, settings):
    resumed = reopened(finished(echo_run(algorithm, 15, recurrent=True, **settings))).run_with(ECHO)
    resumed.recipe = replace(resumed.recipe, generations=30)
    unbroken = finished(echo_run(algorithm, 30, recurrent=True, **settings))
    assert story(finished(resumed)) == story(unbroken)
    assert all(map(np.array_equal, resumed.algorithm.pack().values(), unbroken.algorithm.pack().values()))


def with_state(run, name, change):
    checkpoint = run.checkpoint()
    arrays = dict(checkpoint.state.arrays)
    arrays[name] = change(arrays[name].copy(), arrays)
    damaged = replace(checkpoint, state=replace(checkpoint.state, arrays=arrays))
    return read_run_file(portable_file(damaged, run.task), "damaged.neuro")


def test_a_file_is_refused_if_it_reads_past_memory_or_has_memory_on_a_table():
    def first_source(first_node, offset):
        return lambda sources, arrays: np.r_[first_node + 2 * arrays["population/n_nodes"][0] + offset, sources[1:]]

    run = finished(echo_run("ha-neat", 0, recurrent=True))
    with_state(run, "population/sources", first_source(2, -1)).run_with(ECHO)
    with pytest.raises(UserError, match="sources"):
        with_state(run, "population/sources", first_source(2, 0)).run_with(ECHO)
    with pytest.raises(UserError, match="species_ids"):
        with_state(run, "species_ids", lambda ids, _: ids + 1).run_with(ECHO)
    with pytest.raises(UserError, match="sources"):
        with_state(finished_run(generations=0), "population/sources", first_source(3, -1)).run()


@pytest.mark.parametrize("algorithm", ["neat", "ha-neat", "cma-es"])
def test_a_table_refuses_memory(algorithm):
    with pytest.raises(UserError, match="no order"):
        neuro.evolve("xor", algorithm=algorithm, settings={"recurrent": True})
    with pytest.raises(UserError, match="no order"):
        make_plan(DataChoice("iris"), [Contestant.of(algorithm)], sweep={"recurrent": ["false", "true"]})
    recipe, complaints = recipe_of({"algorithm": [algorithm], "recurrent": ["true"]}, FIRST_RECIPE, {})
    assert not recipe.settings.recurrent
    assert "no order" in complaints[0]


def test_memory_is_kept_by_a_link_and_dropped_on_the_way_to_a_table():
    recipe = Recipe.create(TaskChoice.of(ECHO), "ha-neat", {"recurrent": True, "population": 30})
    assert recipe_of(link_of(recipe), recipe, {}) == (recipe, [])
    assert with_data(recipe, DataChoice("iris"), keeps_algorithm=True).settings == HaNeatSettings(population=30)


def test_members_are_spread_over_species_which_keep_their_ids():
    run = make_run(generations=300, add_node=0.1)
    gone, alive = set(), set()
    while not run.finished:
        run.advance(1)
        ids = [member.species for member in run.algorithm.population().sample(100)]
        assert np.unique(ids, return_counts=True)[1].tolist() == list(run.algorithm.stats().species_sizes)
        assert not gone & set(ids)
        gone |= alive - set(ids)
        alive = set(ids)
    assert gone
    assert len(alive) > 3
    assert [member.species for member in run.algorithm.population().sample(20)] == ids[::5]
    resumed = reopened(run).run().algorithm.population().sample(20)
    assert [(network.digest, species) for network, species in resumed] == [
        (network.digest, species) for network, species in run.algorithm.population().sample(20)
    ]


@pytest.mark.parametrize("algorithm", ["ha-neat", "cma-es"])
def test_members_are_the_same_in_mid_generation_and_change_no_result(algorithm):
    run = make_run(algorithm=algorithm, generations=20)
    while not run.finished:
        before = [member.network.digest for member in run.algorithm.population().sample(7)]
        run.algorithm.ask()
        assert [member.network.digest for member in run.algorithm.population().sample(7)] == before
        assert len(before) == 7
        generation = run.generation
        while run.generation == generation:
            run.advance(1)
    assert run.champion.network.digest == finished_run(algorithm=algorithm, generations=20).champion.network.digest
