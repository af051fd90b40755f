import numpy as np
import pytest

from neuro.network.brain_surgeon import remove_link, zero_weight
from neuro.network.cholesky import damped_step, invert
from neuro.network.gradients import empty_tape
from neuro.network.levenberg_marquardt import LevenbergMarquardt, StopRule
from neuro.network.rows import tile_rows
from neuro.network.work import complete
from tests.builders import make_network


def test_the_step_and_the_inverse_match_numpy():
    random = np.random.default_rng(0)
    columns = random.normal(size=(40, 8))
    ridge = random.uniform(0.1, 1, 7)
    weights = random.normal(size=7)
    equations = columns.T @ columns
    curvature = equations[:7, :7] + np.diag(ridge)
    factor, inverse = np.empty((2, 7, 7))
    step = np.empty(7)
    damped_step(np.tril(equations), ridge, weights, 0.0, factor, step)
    assert step == pytest.approx(np.linalg.solve(curvature, equations[7, :7] - ridge * weights))
    log_ratio = invert(np.tril(equations), ridge, 0.0, factor, inverse)
    assert log_ratio == pytest.approx(np.linalg.slogdet(curvature)[1] - np.log(ridge).sum())
    assert inverse == pytest.approx(np.linalg.inv(curvature))


def test_removing_links_gives_the_least_squares_fit_without_them():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(40, 7))
    targets = random.normal(size=40)
    weights = np.linalg.lstsq(inputs, targets)[0]
    inverse = np.linalg.inv(inputs.T @ inputs)
    kept = np.ones(7, bool)
    for link in (4, 1):
        zero_weight(weights, inverse, kept, link)
        remove_link(inverse, kept, link)
    assert weights[[1, 4]].tolist() == [0, 0]
    assert weights[kept] == pytest.approx(np.linalg.lstsq(inputs[:, kept], targets)[0])


def fit_tanh(stop):
    inputs = np.linspace(-1, 1, 200)[:, None]
    optimiser = LevenbergMarquardt(tile_rows(inputs, 0.7 * np.tanh(2 * inputs)), empty_tape(1, 1, 2, 2))
    network = make_network({2: ("tanh", {1: 1.0}), 3: ("identity", {2: 1.0})}, n_inputs=1)
    return complete(optimiser.fit(network.wiring, np.ones(2), np.full(2, 1e-9), stop))


def test_levenberg_marquardt_finds_the_weights_that_made_the_targets():
    assert fit_tanh(StopRule(max_steps=20, min_gain=0)).weights == pytest.approx([2, 0.7], rel=1e-4)


def test_a_fit_that_cannot_reach_its_cutoff_is_abandoned():
    assert fit_tanh(StopRule(max_steps=20, min_gain=0, cutoff=-1)) is None
