"""A slow, obvious evaluator in float64, and random networks to try it on."""

import math

import numpy as np
from hypothesis import strategies as st

from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network, Node

ALL_CODES = range(len(ACTIVATIONS))


def clamp(x, low, high):
    """Return x, limited to the range from `low` to `high`."""
    return max(low, min(x, high))


def divide(dividend, divisor):
    """Divide, keeping the divisor away from zero."""
    return dividend / (1e-6 if abs(divisor) < 1e-6 else divisor)


def logistic(x):
    """Return the logistic function of x."""
    return 1 / (1 + math.exp(clamp(-x, -40, 40)))


FUNCTIONS = {
    "step": lambda x: float(x > 0),
    "heaviside": lambda x: float(x >= 0),
    "relu": lambda x: max(x, 0),
    "leaky_relu": lambda x: x if x >= 0 else 0.01 * x,
    "softplus": lambda x: x if x > 40 else math.log1p(math.exp(x)),
    "bent_identity": lambda x: (math.sqrt(x * x + 1) - 1) / 2 + x,
    "exp": lambda x: math.exp(clamp(x, -40, 14)),
    "sigmoid": lambda x: logistic(4.9 * x),
    "logistic": logistic,
    "tanh": math.tanh,
    "arctan": math.atan,
    "softsign": lambda x: x / (1 + abs(x)),
    "gaussian": lambda x: math.exp(max(-x * x / 2, -40)),
    "scaled_gaussian": lambda x: math.exp(max(-x * x, -40)),
    "sinc": lambda x: math.sin(x) / x if x else 1,
    "sin": math.sin,
    "cos": math.cos,
    "arcsin": lambda x: math.asin(clamp(x, -1, 1)),
    "arccos": lambda x: math.acos(clamp(x, -1, 1)),
    "tan": lambda x: divide(math.sin(x), math.cos(x)),
    "cot": lambda x: divide(math.cos(x), math.sin(x)),
    "sec": lambda x: divide(1, math.cos(x)),
    "csc": lambda x: divide(1, math.sin(x)),
    "identity": lambda x: x,
    "zero": lambda x: 0,
}


def evaluate(functions, links, output_ids, inputs):
    """Return the outputs for each row of inputs.

    `functions` maps a node's id to its code, and `links` are (source id, target id, weight) in any order. The rows
    are consecutive steps: the source -id is that node's value at the row before, and 0 at the first.
    """

    def value(node, known):
        if node not in known:
            total = sum(weight * value(source, known) for source, target, weight in links if target == node)
            known[node] = FUNCTIONS[ACTIVATIONS[functions[node]].name](clamp(total, -1e6, 1e6))
        return known[node]

    memory = {source: 0.0 for source, _, _ in links if source < 0}
    outputs = []
    for row in np.asarray(inputs, np.float32).tolist():
        known = dict(enumerate([1.0, *row])) | memory
        outputs.append([value(node, known) for node in output_ids])
        memory = {source: value(-source, known) for source in memory}
    return np.array(outputs)


def evaluate_network(network, inputs):
    """Return a `Network`'s outputs for each row of inputs."""
    nodes = network.nodes()
    links = [(source, node.id, weight) for node in nodes for source, weight in node.links]
    output_ids = [node.id for node in nodes[-network.n_outputs :]]
    return evaluate({node.id: node.function for node in nodes}, links, output_ids, inputs)


def share_that_agrees(first, second):
    """Return the share of values that agree to four digits."""
    return np.mean(abs(first - second) <= 1e-4 * np.maximum(1, abs(second)))


@st.composite
def networks(draw, functions=ALL_CODES, recurrent=False):
    """Draw a network that is sparse enough to have dead ends and constant nodes."""
    n_inputs, n_hidden, n_outputs = draw(st.integers(1, 3)), draw(st.integers(0, 8)), draw(st.integers(1, 3))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    ids, nodes = list(range(1 + n_inputs)), []
    for index in range(n_hidden + n_outputs):
        sources = draw(st.lists(st.sampled_from(ids), unique=True, max_size=4))
        if recurrent:
            sources += draw(st.lists(st.integers(-100, n_hidden + n_outputs - 101), unique=True, max_size=2))
        links = [(source, random.uniform(-2, 2)) for source in sources]
        nodes.append(Node(100 - index, draw(st.sampled_from(functions)), links))
        if index < n_hidden:
            ids.append(100 - index)
    return Network.from_nodes(nodes, n_inputs=n_inputs, n_outputs=n_outputs, rule="value")
