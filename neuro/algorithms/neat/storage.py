"""NEAT's population between two generations, out of its state and back in."""

import numpy as np

from neuro.algorithms.neat.sketch import SKETCH_WORDS
from neuro.algorithms.neat.state import Genomes, State
from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Graph, Unpacker, graph_of, pack, pack_graphs, spans, within
from neuro.network.rows import BIAS
from neuro.tasks.metric import WORST_LOSS


def genes_of(genomes: Genomes, index: int) -> np.ndarray:
    return genomes.genes[index, : genomes.members["n_genes"][index]]


def pack_state(state: State) -> Arrays:
    """A generation that is under way is left out. It will be bred again, from the same random numbers."""
    counters, genomes = state.context.counters, state.genomes
    parents = range(counters["parents"], counters["parents"] + counters["population"])
    genes = [genes_of(genomes, index) for index in parents]
    nodes = [genomes.nodes[index, : genomes.members["n_nodes"][index]] for index in parents]
    graphs = [
        Graph(own_nodes["id"], own_nodes["function"], own["source"], own["target"], own["weight"])
        for own_nodes, own in zip(nodes, genes, strict=True)
    ]
    members, species = genomes.members[parents.start : parents.stop], state.species[: counters["n_species"]]
    before = "_before" * bool(counters["scoring"])
    return within("population", pack_graphs(graphs)) | pack(
        innovations=np.concatenate([own["innovation"] for own in genes]),
        enabled=np.concatenate([own["enabled"] for own in genes]),
        losses=members["loss"],
        species=members["species"],
        species_best_losses=species["best_loss"],
        species_improved_at=species["improved_at"],
        champion=counters["champion"] - parents.start,
        generation=counters["generation"],
        improvements=counters["improvements"],
        random=counters["random_before"] if before else state.context.random,
        **{name: counters[name + before] for name in ("threshold", "next_innovation", "next_node")},
    )


def unpack_state(saved: Unpacker, state: State) -> None:
    counters, genomes = state.context.counters, state.genomes
    population, (max_nodes, max_genes) = int(counters["population"]), (genomes.nodes.shape[1], genomes.genes.shape[1])
    graphs = list(saved.within("population").graphs(population, max_nodes, max_genes))
    n_genes = np.array([len(graph.weights) for graph in graphs])
    counters["next_innovation"], counters["next_node"] = saved.whole("next_innovation"), saved.whole("next_node")
    innovations = saved.wholes("innovations", n_genes.sum(), 0, counters["next_innovation"] - 1)
    enabled = saved.wholes("enabled", n_genes.sum(), 0, 1)
    for index, (graph, genes) in enumerate(zip(graphs, spans(n_genes), strict=True)):
        saved.require(n_genes[index] > 0 and (np.diff(innovations[genes]) > 0).all(), "innovations")
        saved.require(graph.node_ids < counters["next_node"], "next_node")
        _write_genome(genomes, index, graph, innovations[genes], enabled[genes])
    _unpack_species(saved, state, saved.reals("losses", population, -WORST_LOSS, WORST_LOSS))
    counters["parents"], counters["children"], counters["scoring"] = 0, population, False
    counters["champion"] = saved.whole("champion", 0, population - 1)
    counters["generation"], counters["improvements"] = saved.whole("generation"), saved.whole("improvements")
    counters["threshold"] = saved.real("threshold", 0)
    state.context.random[:] = saved.bits("random", 1)


def _unpack_species(saved: Unpacker, state: State, losses: np.ndarray) -> None:
    best_losses = saved.reals("species_best_losses", None, -WORST_LOSS, WORST_LOSS)
    memberships = saved.wholes("species", len(losses), 0, len(best_losses) - 1)
    _, first_members, sizes = np.unique(memberships, return_index=True, return_counts=True)
    saved.require(len(sizes) == len(best_losses), "species")
    species, members = state.species[: len(sizes)], state.genomes.members[: len(losses)]
    species["best_loss"], species["improved_at"] = best_losses, saved.wholes("species_improved_at", len(sizes))
    species["size"], species["first_rank"], species["representative"] = sizes, sizes.cumsum() - sizes, first_members
    members["loss"], members["species"], members["scored"] = losses, memberships, True
    state.ranking[:], state.context.counters["n_species"] = np.lexsort((losses, memberships)), len(sizes)


def start_from(network: Network, state: State) -> None:
    """Every member of the first generation is this network."""
    counters, genomes, graph = state.context.counters, state.genomes, graph_of(network)
    if not len(graph.weights):
        graph = graph._replace(
            sources=np.array([BIAS]), targets=network.slot_ids.size - np.ones(1), weights=np.zeros(1)
        )
    if len(graph.node_ids) > genomes.nodes.shape[1] or len(graph.weights) > genomes.genes.shape[1]:
        raise UserError("This network is larger than max_hidden or max_added_connections allows.")
    for index in range(counters["population"]):
        _write_genome(genomes, index, graph, np.arange(len(graph.weights)), np.ones(len(graph.weights), np.bool_))
    counters["next_innovation"], counters["next_node"] = len(graph.weights), graph.node_ids.max() + 1


def _write_genome(genomes: Genomes, index: int, graph: Graph, innovations: np.ndarray, enabled: np.ndarray) -> None:
    nodes, genes = genomes.nodes[index, : len(graph.node_ids)], genomes.genes[index, : len(graph.weights)]
    nodes["id"], nodes["function"] = graph.node_ids, graph.functions
    genes["innovation"], genes["enabled"] = innovations, enabled
    genes["source"], genes["target"], genes["weight"] = graph.sources, graph.targets, graph.weights
    genomes.members["n_nodes"][index], genomes.members["n_genes"][index] = len(nodes), len(genes)
    # Flipping a bit for every gene differs from the engine's sketches by the same bits in every genome.
    flips = np.bincount(innovations % (64 * SKETCH_WORDS), minlength=64 * SKETCH_WORDS) % 2
    genomes.members["sketch"][index] = np.packbits(flips, bitorder="little").view("<u8")
