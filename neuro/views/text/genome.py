"""A genome as tables of genes, and the champion's history as a list of changes."""

from collections.abc import Sequence

import pandas as pd

from neuro.algorithms.protocol import Gene
from neuro.data.encoder import Encoder
from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.runs.history import Champion
from neuro.tasks.metric import Metric
from neuro.views.text.naming import slot_labels
from neuro.words import counted

_MOST_NAMED = 3


def node_genes(network: Network, encoder: Encoder) -> pd.DataFrame:
    """Return a row for the bias, each input and each node."""
    labels = slot_labels(network, encoder)
    ids = network.slot_ids.tolist()
    n_hidden = len(network.functions) - network.n_outputs
    kinds = ["bias", *["input"] * network.n_inputs, *["hidden"] * n_hidden, *["output"] * network.n_outputs]
    functions = [""] * network.first_node + [ACTIVATIONS[code].label for code in network.functions]
    columns = {"Id": ids, "Node": [labels[node] for node in ids], "Kind": kinds, "Function": functions}
    return pd.DataFrame(columns | {"In use": network.live_slots})


def connection_genes(genes: Sequence[Gene], network: Network, encoder: Encoder) -> pd.DataFrame:
    """Return a row for each connection gene. Only an algorithm with innovation numbers can disable a gene."""
    labels = slot_labels(network, encoder)
    rows = [(gene.innovation, labels[gene.source], labels[gene.target], gene.weight, gene.enabled) for gene in genes]
    table = pd.DataFrame(rows, columns=["Innovation", "From", "To", "Weight", "Enabled"])
    return table if genes and genes[0].innovation is not None else table.drop(columns=["Innovation", "Enabled"])


def history(champions: Sequence[Champion], metric: Metric) -> pd.DataFrame:
    """Return a row for each champion, latest first, with how it differs from the one before."""
    parts = [_Parts(champion.network) for champion in champions]
    changes = ["the first network", *map(_what_changed, parts, parts[1:])]
    rows = [
        (kept.generation, change, kept.train_score, kept.test_score, kept.network.n_hidden, kept.network.n_connections)
        for kept, change in zip(champions, changes, strict=True)
    ]
    columns = [
        "Generation",
        "What changed",
        f"Training {metric.name}",
        f"Test {metric.name}",
        "Hidden nodes",
        "Connections",
    ]
    return pd.DataFrame(rows[::-1], columns=columns).dropna(axis=1)


class _Parts:
    def __init__(self, network: Network) -> None:
        self.functions = dict(zip(network.node_ids.tolist(), network.functions.tolist(), strict=True))
        ends = zip(network.source_ids.tolist(), network.slot_ids[network.targets].tolist(), strict=True)
        self.weights = dict(zip(ends, network.weights.tolist(), strict=True))


def _what_changed(old: _Parts, new: _Parts) -> str:
    swaps = [
        f"{ACTIVATIONS[old.functions[node]].label} → {ACTIVATIONS[code].label}"
        for node, code in new.functions.items()
        if old.functions.get(node, code) != code
    ]
    changes = swaps if len(swaps) <= _MOST_NAMED else [f"{len(swaps)} functions swapped"]
    for sign, one, other in (("+", new, old), ("−", old, new)):
        nodes = [ACTIVATIONS[code].label for node, code in one.functions.items() if node not in other.functions]
        if len(nodes) <= _MOST_NAMED:
            changes += [f"{sign} {label}" for label in nodes]
        else:
            changes.append(f"{sign} {len(nodes)} nodes")
        if n_links := len(one.weights.keys() - other.weights.keys()):
            changes.append(f"{sign} {counted(n_links, 'connection')}")
    if n_moved := sum(old.weights.get(ends, weight) != weight for ends, weight in new.weights.items()):
        changes.append(f"{counted(n_moved, 'weight')} moved")
    return ", ".join(changes)
