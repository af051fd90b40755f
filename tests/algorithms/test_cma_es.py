import math
from dataclasses import replace

import numpy as np
import pytest

from neuro.algorithms.cma_es.algorithm import CmaEs
from neuro.algorithms.cma_es.distribution import Distribution, State
from neuro.algorithms.cma_es.settings import CmaEsSettings
from neuro.errors import UserError
from neuro.network.activations import CODES
from neuro.network.editing import with_function
from neuro.network.packing import Unpacker
from neuro.runs.run import Run
from neuro.tasks.task import Evaluation, Objective
from tests.builders import finished_run, make_network, reopened, story

OBJECTIVE = Objective(2, 1, "value")
FULL_AND_SEPARABLE = pytest.mark.parametrize("hidden", ["3", "10,10"])


def search(origin=None, **settings):
    return CmaEs(OBJECTIVE, CmaEsSettings.parse(settings), 0, origin)


def evolve(algorithm, loss, generations):
    for _ in range(generations):
        algorithm.tell([Evaluation(0, float(loss(network.weights))) for network in algorithm.ask()])


def stored(arrays):
    return Unpacker(arrays, np.arange(len(CODES)), 2, 1, "value")


@pytest.mark.parametrize("count", [5, 150])
def test_the_state_holds_all_that_the_library_learns(count):
    kept = Distribution(State.around(np.ones(count), 0.5), 10)
    for seed in range(20):
        rebuilt = Distribution(kept.state, 10)
        for distribution in (kept, rebuilt):
            drawn = distribution.draw(seed)
            distribution.update(drawn, (drawn**2).sum(axis=1))
        assert all(np.array_equal(*pair) for pair in zip(kept.state, rebuilt.state, strict=True))


def test_it_finds_the_lowest_point_of_a_bowl_and_keeps_it_when_it_restarts():
    algorithm = search(hidden=0)
    evolve(algorithm, lambda weights: ((weights - [1, -2, 3]) ** 2).sum(), 120)
    assert algorithm.champion().weights == pytest.approx([1, -2, 3], abs=1e-5)
    assert algorithm.pack()["distribution/updates"] < 100


@FULL_AND_SEPARABLE
@pytest.mark.parametrize("loss", [lambda weights: 1, lambda weights: math.nan, lambda weights: -abs(weights).sum()])
def test_a_flat_missing_or_unbounded_loss_leaves_a_state_that_can_be_opened(hidden, loss):
    algorithm = search(hidden=hidden, population=8, restart_after=40, step_size=100)
    for _ in range(10):
        evolve(algorithm, loss, 10)
        assert all(0 <= value <= 1 for value in algorithm.stats().gauges.values())
        assert search(stored(algorithm.pack())).champion().nodes() == algorithm.champion().nodes()


@FULL_AND_SEPARABLE
def test_a_saved_run_goes_on_as_if_it_had_not_stopped_across_restarts(hidden):
    whole, half = (finished_run("moons", "cma-es", last, hidden=hidden, restart_after=3) for last in (40, 17))
    half.ask()
    resumed = reopened(half).run()
    resumed.recipe = replace(resumed.recipe, generations=40)
    resumed.finish()
    assert story(resumed) == story(whole)
    assert resumed.algorithm.stats().gauges == whole.algorithm.stats().gauges


@pytest.mark.parametrize("name", ["mean", "step_size", "covariance", "step_path", "covariance_path"])
@pytest.mark.parametrize("damage", [lambda array: array[1:], lambda array: array * np.nan, lambda array: array + 1e99])
def test_a_damaged_distribution_is_refused(name, damage):
    algorithm = search()
    evolve(algorithm, np.sum, 2)
    arrays = algorithm.pack()
    arrays[f"distribution/{name}"] = damage(arrays[f"distribution/{name}"])
    with pytest.raises(UserError, match="damaged"):
        search(stored(arrays))


def test_a_large_network_stores_no_matrix():
    algorithm = search(hidden="50,50")
    evolve(algorithm, np.sum, 1)
    assert max(map(len, algorithm.pack().values())) == len(algorithm.champion().weights)


def test_it_goes_on_from_an_edited_network():
    first = finished_run("sine", "cma-es", 50)
    network = first.champion.network
    edited = with_function(network, network.node_ids[0], CODES["gaussian"])
    run = Run(replace(first.recipe, start=edited))
    assert run.champion.train_score == run.task.evaluate(edited).score
    run.finish()
    assert run.champion.train_score < run.champions.items[0].train_score
    assert run.champion.network.functions.tolist() == edited.functions.tolist()


def test_it_goes_on_from_a_network_without_weights():
    algorithm = search(make_network({3: ("identity", {})}))
    evolve(algorithm, lambda weights: abs(weights[0] - 1), 30)
    assert algorithm.champion().weights == pytest.approx([1], abs=0.01)
