import numpy as np
import pytest
from hypothesis import given

from neuro.network.activations import ACTIVATIONS, CODES, HA_NEAT_POOL, VAFNN_POOL
from neuro.network.rows import tile_rows
from tests.builders import make_network
from tests.oracle import FUNCTIONS, evaluate_network, networks, share_that_agrees

POINTS = np.concatenate([np.linspace(-30, 30, 1201), [0, 1, -1, 1e-9, np.pi, np.pi / 2, 777.7, 1e6, -1e6]])
POINTS = POINTS.astype(np.float32)
WELL_CONDITIONED = [CODES[name] for name in ("relu", "tanh", "sin", "gaussian", "softplus", "zero", "identity")]


def test_the_table_is_the_two_papers_functions():
    assert (len(ACTIVATIONS), len(VAFNN_POOL), len(HA_NEAT_POOL)) == (25, 22, 4)
    assert {*VAFNN_POOL, *HA_NEAT_POOL} == set(CODES) == set(FUNCTIONS)


@pytest.mark.parametrize("activation", ACTIVATIONS, ids=CODES)
def test_each_function_matches_its_definition_compiled_and_in_numpy(activation):
    expected = [FUNCTIONS[activation.name](x) for x in POINTS.tolist()]
    network = make_network({2: (activation.name, {1: 1.0})}, n_inputs=1)
    assert network.outputs(tile_rows(POINTS[:, None]))[:, 0] == pytest.approx(expected, rel=2e-6, abs=1e-6)
    assert activation.formula(np, POINTS.astype(float)) == pytest.approx(expected, rel=1e-9, abs=1e-9)


@given(networks(WELL_CONDITIONED))
def test_networks_match_the_plain_evaluator(network):
    inputs = np.random.default_rng(0).uniform(-1, 1, (70, network.n_inputs))
    assert share_that_agrees(network.outputs(tile_rows(inputs)), evaluate_network(network, inputs)) == 1


@given(networks())
def test_no_input_gives_nan_or_infinity(network):
    extremes = np.random.default_rng(0).choice([0, 1, -1, 1e-30, 1e38, -np.inf, np.inf], (200, network.n_inputs))
    assert np.isfinite(network.node_outputs(tile_rows(extremes))).all()


@pytest.mark.parametrize("n_rows", [1, 63, 64, 65, 2048, 2049, 5000])
def test_the_error_is_the_mean_over_exactly_the_rows_given(n_rows):
    random = np.random.default_rng(n_rows)
    inputs, targets = random.normal(size=(n_rows, 2)), random.random((n_rows, 2))
    nodes = {3: ("gaussian", {1: 1.0}), 4: ("identity", {0: 0.3, 3: 2.0}), 5: ("identity", {2: -1.0})}
    network = make_network(nodes, n_outputs=2)
    expected = np.mean((evaluate_network(network, inputs) - targets) ** 2)
    assert network.error(tile_rows(inputs, targets)) == pytest.approx(expected, rel=1e-5)


def test_wrong_labels_agree_with_predict_even_on_ties():
    random = np.random.default_rng(0)
    inputs, labels = random.normal(size=(300, 2)), random.integers(3, size=300)
    nodes = {3: ("step", {1: 1.0}), 4: ("step", {2: 1.0}), 5: ("step", {1: -1.0, 2: 1.0})}
    network = make_network(nodes, n_outputs=3, rule="largest")
    rows = tile_rows(inputs, np.eye(3)[labels], are_classes=True)
    assert network.error(rows) == np.mean(network.predict(rows) != labels)


def test_a_node_without_inputs_still_feeds_its_constant_on():
    network = make_network({3: ("gaussian", {}), 4: ("identity", {3: 2.0, 1: 1.0})})
    assert network.outputs(tile_rows(np.array([[0.5, 9]]))).tolist() == [[2.5]]


def test_size_counts_only_what_can_affect_an_output():
    network = make_network(
        {
            3: ("sin", {0: 1.0, 1: 1.0}),
            4: ("relu", {2: 1.0}),
            5: ("zero", {4: 1.0}),
            6: ("tanh", {1: 1.0}),
            7: ("identity", {0: 1.0, 3: 1.0, 5: 1.0}),
        }
    )
    assert (network.n_hidden, network.n_connections) == (1, 4)


def test_a_network_cannot_be_changed_or_given_rows_of_another_width():
    network = make_network({3: ("identity", {1: 1.0})})
    with pytest.raises(ValueError, match="read-only"):
        network.weights[0] = 2
    with pytest.raises(ValueError, match="another network"):
        network.outputs(tile_rows(np.zeros((3, 1))))
