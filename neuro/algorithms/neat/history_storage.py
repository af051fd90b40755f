"""NEAT's ancestors and its species' lives, out of its state and back in."""

import numpy as np

from neuro.algorithms.neat.state import ABSORBED, NO_ANCESTOR, State
from neuro.network.packing import LARGEST_COUNT, Arrays, Graph, Unpacker, pack, spans, within
from neuro.tasks.metric import WORST_LOSS

_LIFE = ("parent", "born", "largest_size", "total_size")
_DEATH = ("id", "died", "cause")
_MEMBER = ("born", "has_changed", "score", "parent_score", "parent_loss", "selection_loss")
_ANCESTOR = ("born", "species_id", "sheltered_rank", "loss", "score", "parent_score")


def pack_history(state: State, members: np.ndarray) -> Arrays:
    """Return what is known of the past of these members and of the species."""
    counters, ancestry = state.context.counters, state.ancestry
    counts = ancestry.counts
    records = ancestry.records[: counts["n_records"]]
    nodes, genes = ancestry.nodes[: counts["n_nodes"]], ancestry.genes[: counts["n_genes"]]
    graphs = pack(
        n_nodes=records["n_nodes"],
        n_links=records["n_genes"],
        node_ids=nodes["id"],
        functions=nodes["function"],
        sources=genes["source"] + records["n_nodes"].repeat(records["n_genes"]) * genes["recurrent"],
        targets=genes["target"],
        weights=genes["weight"],
    )
    return (
        within("members", _pack_fields(members, (*_MEMBER, "ancestor", "behaviour")))
        | within("ancestors", graphs | _pack_fields(records, (*_ANCESTOR, "parent")))
        | within("living", _pack_fields(state.species[: counters["n_species"]], _LIFE))
        | within("dead", _pack_fields(state.dead_species[: counters["n_dead"]], (*_LIFE, *_DEATH)))
    )


def unpack_history(saved: Unpacker, state: State, members: np.ndarray) -> None:
    """Check what `pack_history` stored, and write it into a state that already has its members and species."""
    counters = state.context.counters
    _unpack_ancestors(saved.within("ancestors"), state)
    of_members = saved.within("members")
    _unpack_fields(of_members, members, _MEMBER)
    n_records = state.ancestry.counts["n_records"]
    members["ancestor"] = of_members.wholes("ancestor", len(members), NO_ANCESTOR, n_records - 1)
    members["behaviour"] = of_members.reals("behaviour", 2 * len(members), 0, 1).reshape(-1, 2)
    # A generation that was under way has already noted some of its parents.
    n_unnoted = int(members["has_changed"].sum())
    saved.require(n_records + n_unnoted <= len(state.ancestry.records), "ancestors/n_nodes")
    for part, size in (("nodes", "n_nodes"), ("genes", "n_genes")):
        needed = state.ancestry.counts[size] + members[size][members["has_changed"]].sum()
        saved.require(needed <= len(getattr(state.ancestry, part)), "ancestors/n_links")
    _unpack_fields(saved.within("living"), state.species[: counters["n_species"]], _LIFE)
    causes = saved.wholes("dead/cause", None, 0, ABSORBED)
    saved.require(len(causes) + len(members) <= len(state.dead_species), "dead/cause")
    counters["n_dead"] = len(causes)
    _unpack_fields(saved.within("dead"), state.dead_species[: len(causes)], (*_LIFE, *_DEATH))


def _unpack_ancestors(saved: Unpacker, state: State) -> None:
    ancestry = state.ancestry
    graphs = list(saved.graphs(None, state.genomes.nodes.shape[1], state.genomes.genes.shape[1]))
    n_nodes, n_genes = saved.wholes("n_nodes"), saved.wholes("n_links")
    has_room = len(graphs) <= len(ancestry.records) and n_nodes.sum() <= len(ancestry.nodes)
    saved.require(has_room and n_genes.sum() <= len(ancestry.genes), "n_nodes")
    records = ancestry.records[: len(graphs)]
    _unpack_fields(saved, records, _ANCESTOR)
    records["n_nodes"], records["n_genes"] = n_nodes, n_genes
    records["parent"] = saved.wholes("parent", len(graphs), NO_ANCESTOR)
    saved.require(records["parent"] < np.arange(len(graphs)), "parent")
    for graph, nodes, genes in zip(graphs, spans(n_nodes), spans(n_genes), strict=True):
        write_graph(graph, ancestry.nodes[nodes], ancestry.genes[genes], 1 + saved.n_inputs)
    ancestry.genes["enabled"][: n_genes.sum()] = True
    counts = ancestry.counts
    counts["n_records"], counts["n_nodes"], counts["n_genes"] = len(graphs), n_nodes.sum(), n_genes.sum()


def write_graph(graph: Graph, nodes: np.ndarray, genes: np.ndarray, first_node: int) -> None:
    """Write a graph's nodes and links into genes. Their innovation numbers and `enabled` stay as they are."""
    nodes["id"], nodes["function"] = graph.node_ids, graph.functions
    genes["recurrent"] = graph.sources >= first_node + len(nodes)
    genes["source"] = graph.sources - len(nodes) * genes["recurrent"]
    genes["target"], genes["weight"] = graph.targets, graph.weights


def _pack_fields(records: np.ndarray, names: tuple[str, ...]) -> Arrays:
    return pack(**{name: records[name] for name in names})


def _unpack_fields(saved: Unpacker, records: np.ndarray, names: tuple[str, ...]) -> None:
    for name in names:
        if records.dtype[name].kind == "f":
            records[name] = saved.reals(name, len(records), -WORST_LOSS, WORST_LOSS)
        else:
            records[name] = saved.wholes(name, len(records), 0, LARGEST_COUNT)
