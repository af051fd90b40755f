"""The layered network that algorithms of fixed shape start from."""

from neuro.network.activations import IDENTITY
from neuro.network.graph import Network, Node
from neuro.network.rows import BIAS
from neuro.tasks.task import Objective


def layered_network(
    objective: Objective, hidden: tuple[int, ...], hidden_function: int = IDENTITY, recurrent: bool = False
) -> Network:
    """Return a network in which every neuron has a bias and reads the whole layer before it. Its weights are 0.

    If it is `recurrent`, each hidden layer also reads its own memory. With no hidden layer, the outputs do.
    """
    layers = [(size, hidden_function) for size in hidden]
    layers.append((objective.n_outputs, IDENTITY))
    nodes: list[Node] = []
    previous = range(1, 1 + objective.n_inputs)
    for depth, (size, function) in enumerate(layers):
        links = [(source, 0.0) for source in (BIAS, *previous)]
        previous = range(previous.stop, previous.stop + size)
        if recurrent and depth < max(len(hidden), 1):
            links += [(-node_id, 0.0) for node_id in previous]
        nodes += [Node(node_id, function, links) for node_id in previous]
    return Network.from_nodes(nodes, n_inputs=objective.n_inputs, n_outputs=objective.n_outputs, rule=objective.rule)
