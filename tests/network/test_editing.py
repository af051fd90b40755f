import numpy as np
import pytest
from hypothesis import given

from neuro.network.editing import knocked_out, shared_nodes, subnetwork, with_weight
from neuro.network.rows import tile_rows
from tests.builders import make_network
from tests.oracle import networks

X = np.random.default_rng(0).uniform(-1, 1, (300, 3))


@given(networks())
def test_a_sub_network_gives_its_output_unchanged(network):
    rows = tile_rows(X[:, : network.n_inputs])
    for output in range(network.n_outputs):
        assert np.array_equal(subnetwork(network, output).outputs(rows)[:, 0], network.outputs(rows)[:, output])


def test_shared_nodes_and_edits():
    nodes = {5: ("sin", {1: 1}), 6: ("relu", {2: 1}), 3: ("identity", {5: 1, 6: 1}), 4: ("identity", {5: 2})}
    network, rows = make_network(nodes, n_outputs=2), tile_rows(X[:, :2])
    assert (shared_nodes(network), subnetwork(network, 1).node_ids.tolist()) == ({5}, [5, 4])
    edited = with_weight(knocked_out(network, 5), 0, 4, 0.25)
    assert edited.outputs(rows) == pytest.approx(np.column_stack([X[:, 1].clip(0), np.full(300, 0.25)]))
    assert network.n_hidden == 2
