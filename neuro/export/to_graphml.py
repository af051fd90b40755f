"""The graph as GraphML. A bias is an attribute of its node."""

import io

import networkx as nx

from neuro.network.activations import ACTIVATIONS
from neuro.network.rows import BIAS
from neuro.runs.model import Model
from neuro.views.text.naming import slot_labels
from neuro.words import printable


def write(model: Model) -> bytes:
    """Return the model's graph as a GraphML file."""
    network = model.network
    # Two nodes may be joined by both an ordinary and a recurrent link.
    graph = nx.MultiDiGraph() if network.is_recurrent else nx.DiGraph()
    labels = {node: printable(label) for node, label in slot_labels(network, model.encoder).items()}
    graph.add_nodes_from((slot, {"label": labels[slot], "kind": "input"}) for slot in range(1, network.first_node))
    for index, node in enumerate(network.nodes(), -len(network.functions)):
        kind = "output" if index >= -network.n_outputs else "hidden"
        links = dict(node.links)
        function = ACTIVATIONS[node.function].name
        graph.add_node(node.id, label=labels[node.id], kind=kind, function=function, bias=links.pop(BIAS, 0.0))
        for source, weight in links.items():
            graph.add_edge(abs(source), node.id, weight=weight, recurrent=source < 0)
    buffer = io.BytesIO()
    nx.write_graphml(graph, buffer)
    return buffer.getvalue()
