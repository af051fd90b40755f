import numpy as np
from hypothesis import given

from neuro.network.activations import CODES
from neuro.network.editing import knocked_out, shared_nodes, subnetwork
from neuro.network.pruning import prune
from neuro.network.single_row import ActiveNetwork
from tests.builders import make_network
from tests.oracle import evaluate_network, networks

# Over many steps, a function with a jump or a pole would turn rounding into a real difference.
SMOOTH = [CODES[name] for name in ("tanh", "logistic", "gaussian", "softsign", "cos", "zero")]


def sequence(network, length=8):
    return np.random.default_rng(0).uniform(-1, 1, (length, network.n_inputs))


def stepped(network, steps):
    active = ActiveNetwork(network)
    return np.array([active.activate(step) for step in steps])


@given(networks(SMOOTH, recurrent=True))
def test_steps_agree_with_the_plain_evaluator(network):
    steps = sequence(network)
    np.testing.assert_allclose(stepped(network, steps), evaluate_network(network, steps), atol=1e-3)


def test_memory_lasts_one_step_for_each_link_and_reset_clears_it():
    # Node 4 is needed only through the memory of node 3, which comes before it.
    delay = make_network({3: ("identity", {-4: 1}), 4: ("identity", {1: 1}), 2: ("identity", {-3: 1})}, n_inputs=1)
    assert delay.is_recurrent
    assert (delay.n_hidden, delay.n_connections) == (2, 3)
    active = ActiveNetwork(delay)
    assert [active.activate([x])[0] for x in (1, 2, 3, 4)] == [0, 0, 1, 2]
    active.reset()
    assert [active.activate([x])[0] for x in (5, 6, 7)] == [0, 0, 5]


@given(networks(SMOOTH, recurrent=True))
def test_pruning_keeps_every_step_and_leaves_nothing_to_prune(network):
    steps = sequence(network)
    pruned = prune(network).network
    np.testing.assert_allclose(stepped(pruned, steps), evaluate_network(network, steps), atol=1e-3)
    assert pruned.n_connections == len(pruned.weights)
    assert pruned.n_hidden == len(pruned.functions) - pruned.n_outputs
    assert prune(pruned).network.nodes() == pruned.nodes()


def test_pruning_keeps_a_constant_whose_past_is_read_unless_it_is_zero():
    nodes = {
        3: ("gaussian", {}),
        4: ("tanh", {-4: 2.0}),
        5: ("tanh", {0: 1.0, -5: 1.0}),
        6: ("zero", {-7: 1.0}),
        7: ("tanh", {1: 1.0}),
        2: ("identity", {3: 2.0, -3: 1.0, -4: 1.0, 5: 1.0, -6: 1.0}),
    }
    pruning = prune(make_network(nodes, n_inputs=1))
    assert pruning.reasons == {4: "constant", 6: "zero", 7: "feeds only zero"}
    assert pruning.network.nodes()[-1].links == [(0, 2.0), (-3, 1.0), (5, 1.0)]


@given(networks(SMOOTH, recurrent=True))
def test_each_output_alone_and_a_knock_out_keep_their_memory(network):
    steps = sequence(network)
    alone = np.hstack([stepped(subnetwork(network, output), steps) for output in range(network.n_outputs)])
    np.testing.assert_array_equal(alone, stepped(network, steps))
    assert shared_nodes(network) <= set(network.node_ids[: -network.n_outputs].tolist())
    without = knocked_out(network, network.node_ids[0])
    np.testing.assert_allclose(stepped(without, steps), evaluate_network(without, steps), atol=1e-3)
