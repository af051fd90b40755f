import numpy as np
import pytest
from hypothesis import given

from neuro.network.editing import knocked_out, serving, shared_nodes, with_weight
from neuro.network.lossy_pruning import thinning_path
from neuro.network.rows import tile_rows
from tests.builders import finished_run, make_network
from tests.oracle import networks

X = np.random.default_rng(0).uniform(-1, 1, (300, 3))


@given(networks())
def test_a_sub_network_gives_its_output_unchanged(network):
    rows = tile_rows(X[:, : network.n_inputs])
    for output in range(network.n_outputs):
        assert np.array_equal(serving(network, output).outputs(rows)[:, 0], network.outputs(rows)[:, output])


def test_shared_nodes_and_edits():
    nodes = {5: ("sin", {1: 1}), 6: ("relu", {2: 1}), 3: ("identity", {5: 1, 6: 1}), 4: ("identity", {5: 2})}
    network, rows = make_network(nodes, n_outputs=2), tile_rows(X[:, :2])
    assert (shared_nodes(network), serving(network, 1).node_ids.tolist()) == ({5}, [5, 4])
    edited = with_weight(knocked_out(network, 5), 0, 4, 0.25)
    assert edited.outputs(rows) == pytest.approx(np.column_stack([X[:, 1].clip(0), np.full(300, 0.25)]))
    assert network.n_hidden == 2


def test_thinning_drops_twins_and_noise_first_and_fits_what_is_left():
    nodes = {
        5: ("tanh", {1: 2}),
        6: ("tanh", {1: 2}),
        7: ("step", {2: 1}),
        4: ("identity", {5: 0.2, 6: 0.3, 7: 0.4, 3: 0.002}),
    }
    rows = tile_rows(X, 0.5 * np.tanh(2 * X[:, :1]) + 0.4 * (X[:, 1:2] > 0))
    errors = {own.n_connections: own.error(rows) for own in thinning_path(make_network(nodes, n_inputs=3), rows)}
    assert errors[4] < 1e-8 < errors[7]


@pytest.mark.parametrize(
    ("data", "algorithm"), [("iris", "memetic"), ("moons", "memetic"), ("moons", "ha-neat"), ("two-sines", "vafnn")]
)
def test_the_path_shrinks_to_the_end_for_every_kind_of_network(data, algorithm):
    run = finished_run(data, algorithm, 100)
    path = list(thinning_path(run.champion.network, run.table_task.training_rows))
    sizes = [len(network.weights) for network in path]
    assert sizes == sorted(set(sizes), reverse=True)
    assert sizes[-1] <= path[0].n_outputs
    assert path[0].error(run.table_task.training_rows) == pytest.approx(run.champion.train_score, rel=1e-3)
