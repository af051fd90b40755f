"""The memetic search between two moves, as arrays and back.

The run format calls the search's current network the walker.
"""

import math
from collections.abc import Sequence

import numpy as np

from neuro.algorithms.memetic.fitting import Fitted, Prior
from neuro.algorithms.memetic.genome import N_KINDS, Genome
from neuro.algorithms.memetic.parent import Parent
from neuro.algorithms.memetic.posterior import Posterior
from neuro.algorithms.memetic.search import Search
from neuro.algorithms.memetic.settings import MAX_HIDDEN
from neuro.network.activations import IDENTITY
from neuro.network.packing import Arrays, Graph, Unpacker, pack, pack_graphs, within

_WORD = 2**64
_TINY = 1e-100


def pack_search(search: Search) -> Arrays:
    """Return the state of a search as arrays."""
    current = search.current
    return {
        **within("front", _pack_fitted(list(search.front.values()))),
        **within("to_refit", _pack_fitted(search.to_refit)),
        **within("best_and_walker", _pack_fitted([search.best, current.fitted])),
        **pack(
            inverse=current.posterior.inverse,
            ridge=current.posterior.ridge,
            fitted_rows=[search.fitter.rows.n_rows, current.fitter.rows.n_rows],
            walkers_best=float(search.best_since_restart),
            idle_moves=search.idle_moves,
            free_nodes=search.free_nodes,
            linear_steps=-1 if search.linear_steps is None else search.linear_steps,
            next_id=search.next_id,
            random=_pack_generator(search.random),
        ),
    }


def unpack_search(saved: Unpacker, search: Search) -> None:
    """Check saved arrays, and put their state into a search that has begun."""
    search.next_id = saved.whole("next_id")
    front = _unpack_fitted(saved.within("front"), search)
    search.front = {fitted.genome.size: fitted for fitted in front}
    search.to_refit = _unpack_fitted(saved.within("to_refit"), search)
    pair = _unpack_fitted(saved.within("best_and_walker"), search)
    saved.require(len(pair) == 2, "best_and_walker")
    best, current = pair
    saved.require(best.genome.size in search.front, "front")
    same_size = search.front[best.genome.size]
    search.best = same_size if same_size.score == best.score else best
    search.fitter, current_fitter = map(search.fitter_for, saved.wholes("fitted_rows", 2, 1).tolist())
    size = current.genome.size
    inverse = saved.reals("inverse", size * size).reshape(size, size)
    ridge = saved.reals("ridge", size, _TINY)
    posterior = Posterior(current.genome.weights, inverse, ridge, np.ones(size, np.bool_), current.prior.noise)
    has_same_rows = current_fitter.rows.n_rows == search.fitter.rows.n_rows
    search.current = Parent(current, posterior, search.fitter if has_same_rows else current_fitter)
    search.best_since_restart = saved.real("walkers_best", high=math.inf)
    search.idle_moves = saved.whole("idle_moves")
    search.free_nodes = saved.whole("free_nodes", high=MAX_HIDDEN)
    linear_steps = saved.whole("linear_steps", -1)
    search.linear_steps = None if linear_steps < 0 else linear_steps
    _unpack_generator(saved, search.random)


def _pack_generator(random: np.random.Generator) -> np.ndarray:
    generator = random.bit_generator.state
    words = [*divmod(generator["state"]["state"], _WORD), *divmod(generator["state"]["inc"], _WORD)]
    return np.array([*words, generator["has_uint32"], generator["uinteger"]], np.uint64)


def _unpack_generator(saved: Unpacker, random: np.random.Generator) -> None:
    state, low_state, increment, low_increment, has_half, half = saved.bits("random", 6).tolist()
    saved.require(has_half < 2 and half < 2**32 and low_increment % 2, "random")
    random.bit_generator.state = {
        "bit_generator": "PCG64",
        "state": {"state": state * _WORD + low_state, "inc": increment * _WORD + low_increment},
        "has_uint32": has_half,
        "uinteger": half,
    }


def _pack_fitted(all_fitted: Sequence[Fitted]) -> Arrays:
    genomes = [fitted.genome for fitted in all_fitted]
    graphs = [
        Graph(genome.ids, genome.functions, genome.sources, genome.first_node + genome.fed_nodes, genome.weights)
        for genome in genomes
    ]
    return pack_graphs(graphs) | pack(
        scores=np.array([(fitted.loss, fitted.objective, fitted.score) for fitted in all_fitted], float),
        priors=np.array([(fitted.prior.noise, *fitted.prior.variances) for fitted in all_fitted], float),
    )


def _unpack_fitted(saved: Unpacker, search: Search) -> list[Fitted]:
    graphs = list(saved.ordered_graphs(max_nodes=MAX_HIDDEN + saved.n_outputs))
    scores = saved.reals("scores", 3 * len(graphs)).reshape(-1, 3).tolist()
    priors = saved.reals("priors", (1 + N_KINDS) * len(graphs), _TINY).reshape(-1, 1 + N_KINDS)
    all_fitted = []
    for graph, (loss, objective, score), prior in zip(graphs, scores, priors, strict=True):
        saved.require(search.fitter.tape.holds(len(graph.node_ids), len(graph.weights)), "n_links")
        saved.require(graph.functions[-saved.n_outputs :] == IDENTITY, "functions")
        saved.require(graph.node_ids <= search.next_id, "node_ids")
        genome = Genome.of(graph, saved.n_inputs, saved.n_outputs)
        all_fitted.append(Fitted(genome, loss, objective, score, Prior(float(prior[0]), prior[1:].copy())))
    return all_fitted
