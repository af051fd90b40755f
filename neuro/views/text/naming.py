"""What a network's parts are called, the same in the diagram, the tables, the formula and the exports."""

from neuro.data.encoder import Encoder
from neuro.network.graph import Network
from neuro.network.rows import BIAS


def node_names(network: Network) -> dict[int, str]:
    """Return names such as h1 and y1, by id. A node keeps its name through edits and pruning."""
    numbers = {node: number for number, node in enumerate(network.numbered_ids, 1)}
    ids = network.node_ids.tolist()
    names = {node: f"h{numbers[node]}" for node in ids[: -network.n_outputs]}
    return names | {node: f"y{place}" for place, node in enumerate(ids[-network.n_outputs :], 1)}


def slot_labels(network: Network, encoder: Encoder) -> dict[int, str]:
    """Return a name for every slot, by id, with the user's words for inputs and outputs. A memory's id is negated."""
    outputs = zip(network.node_ids[-network.n_outputs :].tolist(), encoder.targets.labels, strict=True)
    nodes = node_names(network) | dict(outputs)
    memories = {-node: f"{name}(t−1)" for node, name in nodes.items()}
    return {BIAS: "bias"} | dict(enumerate(encoder.input_labels, 1)) | nodes | memories
