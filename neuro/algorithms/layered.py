"""The layered network that algorithms of fixed shape start from."""

from neuro.network.activations import IDENTITY
from neuro.network.graph import Network, Node
from neuro.network.rows import BIAS
from neuro.tasks.task import Objective


def layered_network(objective: Objective, hidden: tuple[int, ...], hidden_function: int = IDENTITY) -> Network:
    """Return a network in which every neuron has a bias and reads the whole layer before it. Its weights are 0."""
    layers = [(size, hidden_function) for size in hidden]
    layers.append((objective.n_outputs, IDENTITY))
    nodes: list[Node] = []
    previous = range(1, 1 + objective.n_inputs)
    for size, function in layers:
        links = [(source, 0.0) for source in (BIAS, *previous)]
        previous = range(previous.stop, previous.stop + size)
        nodes += [Node(node_id, function, links) for node_id in previous]
    return Network.from_nodes(nodes, n_inputs=objective.n_inputs, n_outputs=objective.n_outputs, rule=objective.rule)
