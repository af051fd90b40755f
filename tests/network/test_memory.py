import numpy as np
from hypothesis import given

from neuro.network.activations import CODES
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
