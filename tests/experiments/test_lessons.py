"""What each lesson's text says really happens, on more than one seed."""

import numpy as np
import pytest

from neuro.experiments.lessons import LESSONS
from neuro.network.activations import ACTIVATIONS, CODES
from neuro.network.editing import shared_nodes
from neuro.network.pruning import prune
from neuro.runs.run import Run
from neuro.views.generation_lesson import one_generation
from neuro.views.pictures.functions import neuron_curve

pytestmark = pytest.mark.parametrize("seed", range(2))


def race(name, seed, **controls):
    runs = [Run(entrant.recipe) for entrant in LESSONS[name].entrants(seed, **controls) if not entrant.is_pruned]
    for run in runs:
        run.finish()
    return [run.champion for run in runs]


def test_weights_squeeze_and_mirror_and_the_bias_slides(seed):
    bias = 0.05 * (seed + 1)
    for activation in ACTIVATIONS:
        curve = neuron_curve(activation, 1, 0.013)
        assert neuron_curve(activation, 2, 0.013)[40:121] == pytest.approx(curve[::2])
        assert neuron_curve(activation, -1, 0.013) == pytest.approx(curve[::-1])
        assert neuron_curve(activation, 1, 0.013 + bias)[: -1 - seed] == pytest.approx(curve[1 + seed :])
        assert np.ptp(neuron_curve(activation, 0, bias)) == 0


def test_one_neuron_fits_only_its_own_shape_and_two_sigmoids_come_close_to_a_bump(seed):
    sigmoid, gaussian = race("shapes", seed)
    assert gaussian.test_score < 1e-6 < 0.01 < sigmoid.test_score
    assert race("shapes", seed, neurons=2)[0].test_score < 0.001
    sigmoid, gaussian = race("shapes", seed, target="sigmoid")
    assert sigmoid.test_score < 1e-6 < 1e-4 < gaussian.test_score


def test_mixing_pays_and_uniform_networks_catch_up_only_with_more_neurons(seed):
    mixed, *uniform = race("mixing", seed)
    assert mixed.test_score < 1e-6
    assert np.flatnonzero(mixed.network.function_counts).tolist() == [CODES["sigmoid"], CODES["gaussian"]]
    for small, large in zip(uniform, race("mixing", seed, neurons=5)[1:], strict=True):
        assert small.test_score > max(100 * mixed.test_score, 5 * large.test_score)
        assert large.network.n_hidden > 2


def test_the_operators_do_what_the_lesson_says(seed):
    found = one_generation(seed)

    def numbers(individual):
        return [gene.innovation for gene in individual.genes]

    for name, n_new in (("Weights", 0), ("New connection", 1), ("New node", 2), ("New function", 0)):
        assert {len(child.genes) - len(found.parent.genes) for child in found.mutants[name]} == {n_new}
    assert all(max(numbers(child)) > max(numbers(found.parent)) for child in found.mutants["New function"])
    assert found.n_worse("New function") > len(found.mutants["New function"]) / 2
    assert all(numbers(child) == numbers(found.parent) for child in found.crossed)
    inherited = {gene.weight for child in found.crossed for gene in child.genes}
    assert (
        {gene.weight for gene in found.parent.genes}
        < inherited
        <= {gene.weight for gene in found.parent.genes + found.weaker.genes}
    )
    assert (
        sum(species.offspring > 0 for species in sorted(found.species, key=lambda species: species.best_score)[1:]) > 1
    )


def test_xor_ends_with_a_zero_node_and_prunes_to_two_neurons(seed):
    [champion] = race("xor", seed)
    pruning = prune(champion.network)
    assert (champion.train_score, list(pruning.reasons.values()), len(pruning.network.functions)) == (0, ["zero"], 2)
    assert pruning.network.functions[0] != CODES["heaviside"]


def test_one_sine_neuron_serves_both_outputs(seed):
    [champion], [without] = race("sharing", seed), race("sharing", seed, functions="without")
    network = champion.network
    assert set(network.node_ids[network.functions == CODES["sin"]]) & shared_nodes(network)
    assert without.test_score > 5 * champion.test_score


def test_the_network_that_fits_the_noise_does_worse_on_new_rows(seed):
    grown, frugal = race("overfitting", seed)
    assert grown.train_score < frugal.train_score
    assert grown.test_score > frugal.test_score
    assert grown.network.n_connections > 3 * frugal.network.n_connections
    informed = race("overfitting", seed, rows=200)[0]
    assert informed.test_score / informed.train_score < grown.test_score / grown.train_score / 2


def test_gradients_reach_a_tenth_of_the_error_in_a_tenth_of_the_generations(seed):
    guessed, fitted = LESSONS["gradients"].entrants(seed)
    assert guessed.recipe.generations == 10 * fitted.recipe.generations
    by_chance, by_gradients = race("gradients", seed)
    assert by_gradients.test_score < by_chance.test_score / 10
