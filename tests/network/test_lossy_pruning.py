import numpy as np
import pytest

from neuro.network.lossy_pruning import lossy_pruning_path
from neuro.network.rows import tile_rows
from tests.builders import finished_run, make_network

X = np.random.default_rng(0).uniform(-1, 1, (300, 3))


def test_it_drops_twins_and_noise_first_and_fits_what_is_left():
    nodes = {
        5: ("tanh", {1: 2}),
        6: ("tanh", {1: 2}),
        7: ("step", {2: 1}),
        4: ("identity", {5: 0.2, 6: 0.3, 7: 0.4, 3: 0.002}),
    }
    rows = tile_rows(X, 0.5 * np.tanh(2 * X[:, :1]) + 0.4 * (X[:, 1:2] > 0))
    errors = {
        network.n_connections: network.error(rows)
        for network in lossy_pruning_path(make_network(nodes, n_inputs=3), rows)
    }
    assert errors[4] < 1e-8 < errors[7]


@pytest.mark.parametrize(
    ("data", "algorithm"), [("iris", "memetic"), ("moons", "memetic"), ("moons", "ha-neat"), ("two-sines", "vafnn")]
)
def test_the_path_shrinks_to_the_end_for_every_kind_of_network(data, algorithm):
    run = finished_run(data, algorithm, 100)
    path = list(lossy_pruning_path(run.champion.network, run.table_task.training_rows))
    sizes = [len(network.weights) for network in path]
    assert sizes == sorted(set(sizes), reverse=True)
    assert sizes[-1] <= path[0].n_outputs
    assert path[0].error(run.table_task.training_rows) == pytest.approx(run.champion.train_score, rel=1e-3)
