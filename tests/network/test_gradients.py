import numpy as np
import pytest

from neuro.network.activations import ACTIVATIONS, CODES
from neuro.network.gradients import add_normal_equations, empty_tape
from neuro.network.rows import tile_rows
from tests.builders import make_network
from tests.oracle import FUNCTIONS, evaluate

STEP = 1e-6


def normal_equations(network, rows):
    size = len(network.weights)
    tape, sums = (
        empty_tape(network.n_inputs, network.n_outputs, len(network.functions), size),
        np.zeros((size + 1,) * 2),
    )
    wiring = network.wiring._replace(needed=np.ones_like(network.wiring.needed))
    return add_normal_equations(wiring, rows, 0, len(rows.inputs), tape, sums), sums


def plain_outputs(network, weights, inputs):
    links = list(zip(network.slot_ids[network.sources], network.slot_ids[network.targets], weights, strict=True))
    functions = dict(zip(network.node_ids, network.functions, strict=True))
    return evaluate(functions, links, network.node_ids[-network.n_outputs :], inputs)


def differences(function, weights):
    nudges = STEP * np.eye(len(weights))
    return np.array([(function(weights + nudge) - function(weights - nudge)) / (2 * STEP) for nudge in nudges])


@pytest.mark.parametrize("activation", ACTIVATIONS, ids=CODES)
def test_each_slope_matches_finite_differences(activation):
    x, function = np.linspace(-6, 6, 240), FUNCTIONS[activation.name]
    expected = [(function(point + STEP) - function(point - STEP)) / (2 * STEP) for point in x]
    assert activation.slope(np, x, activation.formula(np, x)) == pytest.approx(expected, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("name", CODES)
def test_the_compiled_gradient_through_each_function_matches_finite_differences(name):
    random = np.random.default_rng(0)
    inputs, targets = random.uniform(0.1, 0.5, (20, 2)), random.random((20, 1))
    nodes = {3: ("tanh", {1: 1.0}), 4: (name, {0: 0.2, 2: 0.7, 3: 0.5}), 5: ("identity", {3: 1.0, 4: -0.5})}
    network = make_network(nodes)
    _, sums = normal_equations(network, tile_rows(inputs, targets))
    expected = differences(
        lambda weights: -0.5 * np.sum((plain_outputs(network, weights, inputs) - targets) ** 2), network.weights
    )
    assert sums[-1, :-1] == pytest.approx(expected, rel=1e-3, abs=1e-4)


@pytest.mark.parametrize(("n_outputs", "are_classes"), [(2, False), (1, True), (3, True)])
def test_loss_gradient_and_curvature_match_their_definitions(n_outputs, are_classes):
    random = np.random.default_rng(1)
    inputs = random.normal(size=(530, 2))
    targets = np.eye(max(n_outputs, 2))[random.integers(max(n_outputs, 2), size=530)][:, -n_outputs:]
    outputs = {5 + k: ("identity", {0: 0.1 * k, 1: -0.4, 3 + k % 2: 1.0 + k}) for k in range(n_outputs)}
    network = make_network(
        {3: ("gaussian", {0: 0.3, 1: 1.0}), 4: ("sin", {2: 0.8, 3: -1.0}), **outputs}, n_outputs=n_outputs
    )
    loss, sums = normal_equations(network, tile_rows(inputs, targets, are_classes=are_classes))

    predicted = logits = plain_outputs(network, network.weights, inputs)
    bends, expected_loss = np.eye(n_outputs)[None], 0.5 * np.sum((logits - targets) ** 2)
    if are_classes:
        odds = np.exp(logits).sum(axis=1, keepdims=True) + (n_outputs == 1)
        predicted, expected_loss = np.exp(logits) / odds, np.log(odds).sum() - (logits * targets).sum()
        bends = predicted[:, :, None] * (np.eye(n_outputs) - predicted[:, None, :])
    jacobian = differences(lambda weights: plain_outputs(network, weights, inputs), network.weights)
    curvature = np.einsum("ark,rkl,brl->ab", jacobian, np.broadcast_to(bends, (530, n_outputs, n_outputs)), jacobian)
    assert loss == pytest.approx(expected_loss, rel=1e-5)
    assert sums[-1, :-1] == pytest.approx(np.einsum("ark,rk->a", jacobian, targets - predicted), rel=1e-3, abs=1e-3)
    assert np.tril(sums[:-1, :-1]) == pytest.approx(np.tril(curvature), rel=1e-3, abs=1e-3)
