"""The structural changes that make a child. Each is aimed by the parent's residuals or by its weights' uncertainty."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from neuro.algorithms.memetic.algebra import Posterior, drop_weight, find_worth
from neuro.algorithms.memetic.genome import Genome
from neuro.algorithms.memetic.parent import Parent
from neuro.algorithms.memetic.screening import offers
from neuro.jit.vector_math import LANES
from neuro.network.evaluator import Wiring
from neuro.network.rows import BIAS, untile

MAX_NEW_LINKS = 40
"""The most connections that one move adds."""

_CANDIDATES = 32
_OUTPUT_SHARE = 0.7
_FAN_INS = (1, 1, 2, 2, 2, 3, 3, 4, 6, 10)
_MAX_FAN_OUT = 10
_RESCALINGS = (1.0, -1.0, 0.5, -0.5, 2.0, -2.0)


def add_links(parent: Parent, count: int, random: Generator, noise: float = 1.0) -> Genome | None:
    """The most promising connections, give or take, at weight 0."""
    gains = parent.link_gains.ravel()
    open_pairs = np.flatnonzero(gains > 0)
    if not len(open_pairs):
        return None
    merit = np.log(gains[open_pairs]) + noise * random.gumbel(size=len(open_pairs))
    nodes, sources = np.divmod(open_pairs[np.argsort(-merit)[:count]], parent.link_gains.shape[1])
    return parent.genome.plus_links(nodes, sources, np.zeros(len(nodes)))


def add_node(parent: Parent, pool: np.ndarray, node_id: int, random: Generator) -> Genome | None:
    """Draw many nodes, and keep the one that best explains what a hidden node, or the outputs, still get wrong."""
    genome = parent.genome
    feeds_outputs = not genome.n_hidden or random.random() < _OUTPUT_SHARE
    index = genome.n_hidden if feeds_outputs else int(random.integers(genome.n_hidden))
    candidates = _draw_nodes(parent, genome.first_node + index, pool, random)
    if candidates is None:
        return None
    values = parent.outputs_of(candidates)
    fed = range(index, len(genome.ids) if feeds_outputs else index + 1)
    made = offers(parent.probe, fed, values, parent.fitted.prior.noise)
    best = int(np.nan_to_num(made.gain.sum(axis=0), nan=0, posinf=0).argmax())
    gains, links = made.gain[:, best], slice(*candidates.first_link[best : best + 2])
    if not gains.max() > 0:
        return None
    chosen = np.argsort(-gains)[: min(np.count_nonzero(gains > 0.15 * gains.max()), _MAX_FAN_OUT)]
    targets, sources = index + 1 + chosen, candidates.sources[links]
    return genome.plus_node(index, node_id, candidates.functions[best]).plus_links(
        np.concatenate(([index] * len(sources), targets, targets)),
        np.concatenate((sources, [genome.first_node + index] * len(chosen), [BIAS] * len(chosen))),
        np.concatenate((candidates.weights[links], made.weight[chosen, best], made.bias[chosen, best])),
    )


def _draw_nodes(parent: Parent, end_slot: int, pool: np.ndarray, random: Generator) -> Wiring | None:
    """Random nodes that read the slots before `end_slot`, each centred on one of the rows."""
    odds = parent.source_odds[:end_slot]
    fan_in = min(_FAN_INS[random.integers(len(_FAN_INS))], int(np.count_nonzero(odds)))
    if not fan_in:
        return None
    sources = (-odds / random.exponential(size=(_CANDIDATES, end_slot))).argpartition(fan_in - 1)[:, :fan_in]
    steepness = np.exp(random.uniform(-0.5, 1.3, (_CANDIDATES, 1))) / fan_in**0.5
    weights = steepness * random.normal(size=sources.shape) / np.maximum(parent.deviations[sources], 0.1)
    tiles, lanes = np.divmod(random.integers(parent.rows.n_rows, size=(_CANDIDATES, 1)), LANES)
    biases = -(weights * parent.probe.values[tiles, sources, lanes]).sum(axis=1, keepdims=True)
    biases += 0.3 * random.normal(size=biases.shape)
    sources = np.hstack((np.full_like(sources[:, :1], BIAS), sources))
    return parent.candidates(pool[random.integers(len(pool))], sources, np.hstack((biases, weights)))


def change_function(parent: Parent, pool: np.ndarray, random: Generator) -> Genome | None:
    """Give a hidden node another function, and rescale its outgoing weights to stay close to what it did."""
    genome = parent.genome
    index = int(random.integers(genome.n_hidden))
    others = pool[pool != genome.functions[index]]
    if not len(others):
        return None
    incoming = genome.nodes == index
    weights = np.outer(_RESCALINGS, genome.weights[incoming])
    sources = np.broadcast_to(genome.sources[incoming], weights.shape)
    variants = parent.candidates(others[random.integers(len(others))], sources, weights)
    new = untile(parent.outputs_of(variants)[:4], parent.rows.n_rows).T.astype(float)
    old = parent.sample[:, genome.first_node + index].astype(float)
    centred = new - new.mean(axis=1, keepdims=True)
    along, spread = (centred * old).sum(axis=1), (centred * centred).sum(axis=1) + 1e-3
    best = int((along**2 / spread).argmax())
    scale = along[best] / spread[best]
    outgoing, functions = genome.sources == genome.first_node + index, genome.functions.copy()
    functions[index] = variants.functions[0]
    weights = genome.weights * np.where(incoming, _RESCALINGS[best], np.where(outgoing, scale, 1))
    shift = genome.weights[outgoing] * (old.mean() - scale * new[best].mean())
    return replace(genome, functions=functions, weights=weights).plus_links(genome.nodes[outgoing], BIAS, shift)


def shake_node(parent: Parent, random: Generator) -> Genome:
    """Move a hidden node's weights at random. This is all the fitting that a step's weights get."""
    genome = parent.genome
    incoming = genome.nodes == random.integers(genome.n_hidden)
    reach = np.exp(random.uniform(-3, 0)) * np.abs(genome.weights[incoming]).mean()
    return replace(genome, weights=genome.weights + incoming * reach * random.normal(size=genome.size))


def drop_node(parent: Parent, random: Generator) -> Genome:
    """The less useful of two hidden nodes."""
    genome, posterior = parent.genome, _copy(parent.posterior)
    worth = _worth(posterior)
    pair = [
        np.flatnonzero(genome.sources == genome.first_node + index)
        for index in random.integers(genome.n_hidden, size=2)
    ]
    for link in min(pair, key=lambda links: worth[links].sum()).tolist():
        drop_weight(posterior, link)
    return replace(genome, weights=posterior.weights).keeping(posterior.kept)


def drop_links(parent: Parent, at_least: int, at_most: int, random: Generator | None = None) -> Genome | None:
    """The least useful connections. Past `at_least`, only those that do not pay their price."""
    price = parent.fitter.link_prices(parent.genome)
    if not at_least and not (_worth(parent.posterior) < price).any():
        return None
    posterior = _copy(parent.posterior)
    for dropped in range(min(at_most, parent.genome.size)):
        worth = _worth(posterior) - price
        if random:
            worth = (worth - worth.min() + 1) * random.exponential(size=len(worth))
        link = int(worth.argmin())
        if dropped >= at_least and worth[link] >= 0:
            break
        drop_weight(posterior, link)
    return replace(parent.genome, weights=posterior.weights).keeping(posterior.kept)


def _copy(posterior: Posterior) -> Posterior:
    return posterior._replace(
        weights=posterior.weights.copy(), inverse=posterior.inverse.copy(), kept=posterior.kept.copy()
    )


def _worth(posterior: Posterior) -> np.ndarray:
    worth = np.empty(len(posterior.weights))
    find_worth(posterior, worth)
    return worth
