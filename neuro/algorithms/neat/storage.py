"""NEAT's population between two generations, out of its state and back in."""

from typing import Any

import numpy as np

from neuro.algorithms.neat.history_storage import pack_history, unpack_history, write_graph
from neuro.algorithms.neat.sketch import SKETCH_WORDS
from neuro.algorithms.neat.state import Genomes, State
from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.network.packing import Arrays, Graph, Unpacker, graph_of, pack, pack_graphs, spans, within
from neuro.network.rows import BIAS
from neuro.tasks.metric import WORST_LOSS


def genes_of(genomes: Genomes, index: int) -> np.ndarray:
    """Return the connection genes of the genome at this index."""
    return genomes.genes[index, : genomes.members["n_genes"][index]]


def pack_genomes(state: State) -> Arrays:
    """Return the parents' genomes."""
    counters, genomes = state.context.counters, state.genomes
    parents = range(counters["parents"], counters["parents"] + counters["population"])
    genes = np.concatenate([genes_of(genomes, index) for index in parents])
    graphs = pack_graphs([_graph_at(genomes, index) for index in parents])
    return within("population", graphs) | pack(innovations=genes["innovation"], enabled=genes["enabled"])


def pack_state(state: State) -> Arrays:
    """Return the parents. A generation that is under way is left out, and is bred again from the same numbers."""
    counters, genomes = state.context.counters, state.genomes
    parents = range(counters["parents"], counters["parents"] + counters["population"])
    members = genomes.members[parents.start : parents.stop]
    species = state.species[: counters["n_species"]]
    return (
        pack_genomes(state)
        | within("history", pack_history(state, members))
        | pack(
            losses=members["loss"],
            species=members["species"],
            species_ids=species["id"],
            last_species=counters["last_species"],
            species_best_losses=species["best_loss"],
            species_improved_at=species["improved_at"],
            champion=counters["champion"] - parents.start,
            generation=counters["generation"],
            improvements=counters["improvements"],
            **_before_breeding(state),
        )
    )


def _graph_at(genomes: Genomes, index: int) -> Graph:
    nodes = genomes.nodes[index, : genomes.members["n_nodes"][index]]
    genes = genes_of(genomes, index)
    sources = genes["source"] + len(nodes) * genes["recurrent"]
    return Graph(nodes["id"], nodes["function"], sources, genes["target"], genes["weight"])


def _before_breeding(state: State) -> dict[str, Any]:
    """Return the values that breeding changes, as they were after the last whole generation."""
    counters = state.context.counters
    names = ("threshold", "next_innovation", "next_node")
    if counters["scoring"]:
        return {name: counters[f"{name}_before"] for name in ("random", *names)}
    return {"random": state.context.random} | {name: counters[name] for name in names}


def unpack_genomes(saved: Unpacker, state: State) -> None:
    """Check stored genomes, and write them and the next unused numbers into a state."""
    counters, genomes = state.context.counters, state.genomes
    population = int(counters["population"])
    max_nodes, max_genes = genomes.nodes.shape[1], genomes.genes.shape[1]
    graphs = list(saved.within("population").graphs(population, max_nodes, max_genes))
    n_genes = np.array([len(graph.weights) for graph in graphs])
    for name in ("next_innovation", "next_node"):
        counters[name] = saved.whole(name)
    innovations = saved.wholes("innovations", n_genes.sum(), 0, counters["next_innovation"] - 1)
    enabled = saved.wholes("enabled", n_genes.sum(), 0, 1)
    for index, (graph, genes) in enumerate(zip(graphs, spans(n_genes), strict=True)):
        saved.require(n_genes[index] > 0 and (np.diff(innovations[genes]) > 0).all(), "innovations")
        saved.require(graph.node_ids < counters["next_node"], "next_node")
        _write_genome(state, index, graph, innovations[genes], enabled[genes])


def unpack_state(saved: Unpacker, state: State) -> None:
    """Check a stored population, and write it into a state that has the same settings."""
    counters, genomes = state.context.counters, state.genomes
    population = int(counters["population"])
    unpack_genomes(saved, state)
    for name in ("last_species", "generation", "improvements"):
        counters[name] = saved.whole(name)
    _unpack_species(saved, state, saved.reals("losses", population, -WORST_LOSS, WORST_LOSS))
    members = genomes.members[:population]
    unpack_history(saved.within("history"), state, members)
    state.ranking[:] = np.lexsort((members["selection_loss"], members["species"]))
    counters["parents"], counters["children"] = 0, population
    counters["scoring"] = False
    counters["champion"] = saved.whole("champion", 0, population - 1)
    counters["threshold"] = saved.real("threshold", 0)
    state.context.random[:] = saved.bits("random", 1)


def _unpack_species(saved: Unpacker, state: State, losses: np.ndarray) -> None:
    best_losses = saved.reals("species_best_losses", None, -WORST_LOSS, WORST_LOSS)
    memberships = saved.wholes("species", len(losses), 0, len(best_losses) - 1)
    _, first_members, sizes = np.unique(memberships, return_index=True, return_counts=True)
    saved.require(len(sizes) == len(best_losses), "species")
    species = state.species[: len(sizes)]
    species["id"] = saved.wholes("species_ids", len(sizes), 1, state.context.counters["last_species"])
    saved.require(np.diff(species["id"]) > 0, "species_ids")
    species["best_loss"] = best_losses
    species["improved_at"] = saved.wholes("species_improved_at", len(sizes))
    species["size"] = sizes
    species["first_rank"] = sizes.cumsum() - sizes
    species["representative"] = first_members
    members = state.genomes.members[: len(losses)]
    members["loss"] = losses
    members["species"] = memberships
    members["scored"] = True
    members["species_id"] = species["id"][memberships]
    state.context.counters["n_species"] = len(sizes)


def start_from(network: Network, state: State) -> None:
    """Make every member of the first generation a copy of this network."""
    counters, genomes = state.context.counters, state.genomes
    graph = graph_of(network)
    if not len(graph.weights):  # A genome needs at least one gene, so the last output gets a bias.
        graph = graph._replace(
            sources=np.array([BIAS]), targets=network.slot_ids.size - np.ones(1), weights=np.zeros(1)
        )
    if len(graph.node_ids) > genomes.nodes.shape[1] or len(graph.weights) > genomes.genes.shape[1]:
        raise UserError("This network is larger than max_hidden or max_added_connections allows.")
    for index in range(counters["population"]):
        _write_genome(state, index, graph, np.arange(len(graph.weights)), np.ones(len(graph.weights), np.bool_))
    counters["next_innovation"] = len(graph.weights)
    counters["next_node"] = graph.node_ids.max() + 1


def _write_genome(state: State, index: int, graph: Graph, innovations: np.ndarray, enabled: np.ndarray) -> None:
    genomes = state.genomes
    nodes, genes = genomes.nodes[index, : len(graph.node_ids)], genomes.genes[index, : len(graph.weights)]
    write_graph(graph, nodes, genes, state.context.counters["first_node"])
    genes["innovation"], genes["enabled"] = innovations, enabled
    genomes.members["n_nodes"][index], genomes.members["n_genes"][index] = len(nodes), len(genes)
    # Flipping a bit for every gene differs from the engine's sketches by the same bits in every genome.
    flips = np.bincount(innovations % (64 * SKETCH_WORDS), minlength=64 * SKETCH_WORDS) % 2
    genomes.members["sketch"][index] = np.packbits(flips, bitorder="little").view("<u8")
