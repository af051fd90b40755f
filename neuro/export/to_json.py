"""The network and its encoding as plain JSON."""

import json
from dataclasses import asdict

from neuro.network.activations import ACTIVATIONS, LIMIT
from neuro.runs.model import Model
from neuro.views.text.naming import node_names


def write(model: Model) -> str:
    """Return the model as JSON text."""
    network, encoder = model.network, model.encoder
    names = node_names(network)
    document = {
        "bias_id": 0,
        "inputs": [
            asdict(column) | {"kind": column.kind, "ids": list(slots), "format": asdict(model.formats[column.name])}
            for column, slots in encoder.slots
        ],
        "gap_codes": dict(encoder.gap_codes),
        "limit": LIMIT,
        "functions": {ACTIVATIONS[code].name: ACTIVATIONS[code].text for code in sorted(set(network.functions))},
        "nodes": [
            {
                "id": node.id,
                "name": names[node.id],
                "function": ACTIVATIONS[node.function].name,
                "links": [
                    {"source": abs(source), "weight": weight, "recurrent": source < 0} for source, weight in node.links
                ],
            }
            for node in network.nodes()
        ],
        "output_ids": network.node_ids[-network.n_outputs :].tolist(),
        "rule": network.rule,
        "targets": asdict(encoder.targets),
    }
    if encoder.actions:
        document["actions"] = asdict(encoder.actions)
    return json.dumps(document, indent=1) + "\n"
