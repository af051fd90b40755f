import numpy as np
from hypothesis import given

from neuro.network.activations import CODES
from neuro.network.pruning import prune
from neuro.network.rows import tile_rows
from tests.builders import finished_run, make_network
from tests.oracle import networks, share_that_agrees

FUNCTIONS = [CODES[name] for name in ("zero", "zero", "step", "relu", "sigmoid", "gaussian", "cos", "identity")]


@given(networks(FUNCTIONS))
def test_pruning_keeps_predictions_and_leaves_nothing_to_prune(network):
    rows = tile_rows(np.random.default_rng(0).uniform(-1, 1, (1000, network.n_inputs)))
    pruned = prune(network).network
    assert share_that_agrees(pruned.outputs(rows), network.outputs(rows)) >= 0.999
    assert pruned.n_connections == len(pruned.weights) <= network.n_connections
    assert pruned.n_hidden == len(pruned.functions) - pruned.n_outputs
    assert prune(pruned).network.nodes() == pruned.nodes()


def test_each_removal_has_its_reason_and_constants_become_bias():
    pruning = prune(
        make_network(
            {
                3: ("relu", {1: 1.0}),
                4: ("zero", {3: 1.0}),
                5: ("sin", {2: 1.0}),
                6: ("gaussian", {4: 3.0}),
                7: ("tanh", {1: 1.0}),
                8: ("identity", {0: 0.5, 4: 1.0, 6: 2.0, 7: 1.0}),
            }
        )
    )
    assert pruning.reasons == {3: "feeds only zero", 4: "zero", 5: "dead end", 6: "constant"}
    assert pruning.network.nodes()[-1].links == [(0, 2.5), (7, 1.0)]
    assert pruning.removed_connections == 6


def test_evolved_networks_keep_their_error():
    run = finished_run("concrete", generations=400, add_node=0.2, pool="zero,step,gaussian,relu")
    prunings = [prune(champion.network) for champion in run.champions.items]
    assert any(pruning.reasons for pruning in prunings)
    errors = [pruning.network.error(run.table_task.training_rows) for pruning in prunings]
    np.testing.assert_allclose(errors, [champion.train_score for champion in run.champions.items], rtol=1e-4)
