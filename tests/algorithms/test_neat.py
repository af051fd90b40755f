from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from neuro.algorithms.neat.settings import HaNeatSettings
from neuro.algorithms.neat.storage import genes_of
from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.network.activations import CODES
from tests.builders import finished_run, make_run, story
from tests.oracle import evaluate, share_that_agrees

FRANTIC = {"add_node": 0.3, "add_connection": 0.9, "mutate_activation": 0.6, "enable_connection": 0.05}
FROZEN = dict.fromkeys(
    ["add_node", "add_connection", "mutate_activation", "mutate_weight", "enable_connection", "disable_connection"], 0
) | {"crossover": 0}


def population(run):
    """Each member of the last generation as (its record, {node id: function}, [(innovation, source id, ...)])."""
    state = run.algorithm.state
    counters, members = state.context.counters, []
    for index in range(counters["parents"], counters["parents"] + counters["population"]):
        member = state.genomes.members[index].copy()
        nodes = state.genomes.nodes[index, : member["n_nodes"]]
        ids = [*range(counters["first_node"]), *nodes["id"].tolist()]
        genes = [
            (innovation, -ids[source] if recurrent else ids[source], ids[target], weight, enabled)
            for innovation, source, target, weight, enabled, recurrent in genes_of(state.genomes, index).tolist()
        ]
        members.append((member, dict(nodes.tolist()), genes))
    return members


def step(run, **changes):
    run.change(HaNeatSettings.parse(dict(run.recipe.latest_settings) | changes))
    goal = run.generation + 1
    while run.generation < goal:
        run.advance(1)


def distance(first, second):
    weights = [{gene[0]: gene[3] for gene in genes} for genes in (first, second)]
    shared = weights[0].keys() & weights[1].keys()
    difference = np.mean([abs(weights[0][number] - weights[1][number]) for number in shared] or [0])
    return len(weights[0].keys() ^ weights[1].keys()) + 0.2 * difference


@pytest.mark.parametrize("pool", ["step,relu,sigmoid,gaussian", ",".join(CODES)], ids=["paper", "all"])
def test_long_evolved_genomes_score_as_the_plain_evaluator_does(pool):
    run = finished_run(DataChoice("two-sines", size=40), generations=1500, add_node=0.05, pool=pool)
    inputs, targets = run.problem.training
    members = population(run)[::4]
    assert max(len(genes) for _, _, genes in members) > 40
    expected = []
    for _, functions, genes in members:
        links = [(source, target, weight) for _, source, target, weight, enabled in genes if enabled]
        expected.append(np.mean((evaluate(functions, links, [2, 3], inputs) - targets) ** 2))
    # Rounding can flip a step or be amplified near a pole.
    assert share_that_agrees(np.array([member["loss"] for member, _, _ in members]), np.array(expected)) >= 0.9


def test_genomes_stay_well_formed_and_ids_never_collide():
    run = make_run(generations=150, population=40, **FRANTIC)
    meaning_of_innovation, function_of_node = {}, {}
    while not run.finished:
        step(run)
        for _, functions, genes in population(run):
            numbers, pairs = [gene[0] for gene in genes], [gene[1:3] for gene in genes]
            assert numbers == sorted(set(numbers))
            assert len(set(pairs)) == len(pairs)
            order = [0, 1, 2, *functions]
            assert all(order.index(source) < order.index(target) and source != 3 for source, target in pairs)
            assert all(target > 2 and abs(weight) <= 5 for _, _, target, weight, _ in genes)
            assert all(meaning_of_innovation.setdefault(gene[0], gene[1:3]) == gene[1:3] for gene in genes)
            assert all(function_of_node.setdefault(node, code) == code for node, code in functions.items())
    assert len(function_of_node) > 1000


def test_a_new_connection_can_be_any_that_makes_no_cycle():
    run = finished_run(generations=4, population=600, **FROZEN | {"add_node": 1, "target_species": 1})
    run.recipe = replace(run.recipe, generations=None)
    for _ in range(40):
        step(run, add_node=0, add_connection=1, tournament=1, cull=0)
    _, functions, genes = max(population(run), key=lambda member: len(member[2]))
    graph = nx.DiGraph([gene[1:3] for gene in genes])
    assert nx.is_directed_acyclic_graph(graph)
    assert len(functions) == 5
    assert len(genes) == 3 * 5 + 4 + 6


def test_add_node_splits_a_connection_and_the_same_split_shares_its_numbers():
    run = make_run(**FROZEN | {"add_node": 1, "pool": "relu"})
    step(run)
    grown = [(functions, genes) for _, functions, genes in population(run) if len(functions) == 2]
    assert len(grown) == 99
    for functions, genes in grown:
        [split], (into, out_of) = [gene for gene in genes if not gene[4]], genes[3:]
        hidden = next(iter(functions))
        assert (into[1:4], out_of[1:4]) == ((split[1], hidden, 1), (hidden, 3, split[3]))
    assert len({tuple(gene[0] for gene in genes) for _, genes in grown}) == 3


def test_activation_mutation_renumbers_one_node_and_exactly_its_genes():
    run = make_run(**FROZEN | {"add_node": 1})
    for _ in range(3):
        step(run)
    old_nodes = {node for _, functions, _ in population(run) for node in functions}
    old_numbers = {gene[0] for _, _, genes in population(run) for gene in genes}
    step(run, add_node=0, mutate_activation=1)
    renumbered = Counter()
    for _, functions, genes in population(run):
        new_nodes = functions.keys() - old_nodes
        assert len(new_nodes) <= 1
        assert all((gene[0] not in old_numbers) == bool(new_nodes & set(gene[1:3])) for gene in genes)
        renumbered.update(functions[node] for node in new_nodes)
    assert renumbered.total() > 80
    assert len(renumbered) == 4


def test_weights_mutate_and_genes_toggle_at_their_rates():
    run = make_run("cancer", population=2000, **FROZEN)
    old = {gene[3] for _, _, genes in population(run) for gene in genes}
    step(run, mutate_weight=0.2, disable_connection=0.05)
    genes = [gene for _, _, genes in population(run) for gene in genes]
    assert np.mean([gene[3] not in old for gene in genes]) == pytest.approx(0.2, abs=0.01)
    assert np.mean([not gene[4] for gene in genes]) == pytest.approx(0.05, abs=0.006)


def test_crossover_takes_its_share_of_matching_genes_from_the_weaker_parent():
    run = make_run("cancer", population=2000, **FROZEN)
    loss_of = {gene[::3]: member["loss"] for member, _, genes in population(run) for gene in genes if abs(gene[3]) < 1}
    step(run, crossover=1, weaker_parent_share=0.3, cull=0)
    donors = [[loss_of[gene[::3]] for gene in genes if abs(gene[3]) < 1] for _, _, genes in population(run)]
    assert max(len(set(losses)) for losses in donors) == 2
    assert np.mean([loss > min(losses) for losses in donors for loss in losses]) == pytest.approx(0.3, abs=0.02)


def test_each_child_joins_the_oldest_species_that_is_close_enough():
    run = finished_run(generations=120, **FRANTIC)
    run.recipe = replace(run.recipe, generations=None)
    before = {}
    for member, _, genes in population(run):
        before.setdefault(int(member["species"]), genes)
    step(run)
    threshold, species = run.algorithm.state.context.counters["threshold"], run.algorithm.state.species
    joined = {}
    for member, _, genes in population(run):
        joined.setdefault(int(member["species"]), []).append(genes)
    assert len(joined) > 3
    for index, members in joined.items():
        assert species[index]["size"] == len(members)
        candidates = [*before.values(), members[0]]
        assert any(all(distance(genes, seed) < threshold for genes in members) for seed in candidates)
    founders = [members[0] for members in joined.values()]
    strangers = [genes for genes in founders if all(distance(genes, old) >= threshold for old in before.values())]
    assert all(distance(one, other) >= threshold for one in strangers for other in strangers if one is not other)


def test_species_gather_around_the_target_and_the_population_never_drifts():
    run = finished_run(generations=1000, population=77)
    sizes = [stats.species_sizes for _, stats in run.population_stats.items]
    assert {sum(species) for species in sizes} == {77}
    assert 7 <= np.median([len(species) for species in sizes[-40:]]) <= 16


def test_the_best_network_survives_even_if_every_species_stagnates():
    run = finished_run("sine", generations=300, population=12, stagnation=1, weight_step=10, mutate_weight=1)
    errors = [champion.train_score for champion in run.champions.items]
    assert errors == sorted(errors, reverse=True)
    assert min(member["loss"] for member, _, _ in population(run)) == pytest.approx(errors[-1])


@pytest.mark.parametrize("end", [0, 1], ids=["lowest", "highest"])
def test_extreme_settings_give_finite_errors(end):
    settings = {name: entry.between[end] for name, entry in HaNeatSettings.descriptions().items() if entry.between}
    run = finished_run(
        "iris", generations=60, **settings | {"population": 2 + 20 * end, "pool": "exp,tan,csc,identity"}
    )
    assert np.isfinite([member["loss"] for member, _, _ in population(run)]).all()


def test_genomes_stop_growing_at_their_limits():
    run = finished_run(generations=200, max_hidden=6, max_added_connections=20, **FRANTIC)
    assert max(len(functions) for _, functions, _ in population(run)) <= 7
    assert max(len(genes) for _, _, genes in population(run)) == 23


def test_a_population_too_large_for_memory_is_refused():
    with pytest.raises(UserError, match="population can be at most 1,599"):
        make_run(population=2000, max_added_connections=5000)


def test_homogeneous_neat_is_ha_neat_with_one_function():
    homogeneous = finished_run(algorithm="neat", generations=300, activation="gaussian")
    assert story(homogeneous) == story(finished_run(generations=300, pool="gaussian"))
    assert np.flatnonzero(homogeneous.champion.network.function_counts).tolist() == [CODES["gaussian"]]


def test_it_matches_the_paper_on_the_engine_table(shared_data):
    engine = DataChoice(str(shared_data / "paper" / "engine.csv"), ("torque", "nox_emissions"))
    errors = [finished_run(engine, generations=3000, seed=seed).champion.test_score for seed in range(3)]
    assert np.median(errors) <= 0.0055
