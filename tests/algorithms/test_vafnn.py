import numpy as np
import pytest

from neuro.network.activations import CODES, VAFNN_POOL, ZERO
from neuro.network.pruning import prune
from tests.builders import finished_run, make_run


def fitness(run):
    return run.algorithm.stats().gauges["fitness"]


def test_one_hidden_neuron_solves_xor_and_the_stop_rule_ends_the_run():
    runs = [finished_run("xor", "vafnn", None, seed, hidden=1) for seed in range(20)]
    assert sum(fitness(run) == 1 for run in runs) >= 18
    assert all(run.generation == run.champion.generation + 200_000 for run in runs)


@pytest.mark.parametrize("data", ["concrete", "two-sines", "iris"])
def test_fitness_is_one_minus_the_mean_absolute_error_and_only_rises(data):
    run = finished_run(data, "vafnn", 3000, hidden="3,2")
    misses = abs(run.champion.network.outputs(run.table_task.training_rows) - run.problem.training.targets)
    assert fitness(run) == pytest.approx(1 - misses.mean(), abs=1e-5)
    history = [stats.gauges for _, stats in run.population_stats.items]
    assert np.all(np.diff([gauges["fitness"] for gauges in history]) > 0)
    assert all(gauges["mutation rate"] == pytest.approx(min(1.09 - gauges["fitness"], 1)) for gauges in history)


@pytest.mark.parametrize(("hidden", "n_weights"), [("0", 3), ("1", 5), ("3,2", 9 + 8 + 3)])
def test_layers_are_fully_connected(hidden, n_weights):
    assert len(make_run("xor", "vafnn", hidden=hidden).champion.network.weights) == n_weights


def test_the_flag_fixes_every_neuron_or_lets_all_22_functions_in():
    fixed = finished_run("xor", "vafnn", 2000, activation="sin")
    assert {code for kept in fixed.champions.items for code in kept.network.functions} == {CODES["sin"]}
    variable = make_run("xor", "vafnn", hidden="100,100")
    assert set(variable.champion.network.functions) == {CODES[name] for name in VAFNN_POOL}


def test_preferring_zero_nodes_gives_xor_something_to_prune():
    def with_zero(prefer):
        runs = [finished_run("xor", "vafnn", None, seed, prefer_zero=prefer) for seed in range(12)]
        return [run for run in runs if ZERO in run.champion.network.functions and fitness(run) == 1]

    preferring = with_zero(True)
    assert len(preferring) >= 11
    assert len(with_zero(False)) <= 3
    assert all(prune(run.champion.network).network.error(run.table_task.training_rows) == 0 for run in preferring)
