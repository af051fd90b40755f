"""The structural changes that make a child. Each is guided by the parent's residuals or by its weights' uncertainty."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from neuro.algorithms.memetic.genome import Genome
from neuro.algorithms.memetic.parent import Parent
from neuro.algorithms.memetic.screening import estimate_links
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
    """Add the most promising connections, at weight 0. `noise` is how much chance disturbs their ranking."""
    gains = parent.link_gains.ravel()
    open_pairs = np.flatnonzero(gains > 0)
    if not len(open_pairs):
        return None
    merit = np.log(gains[open_pairs]) + noise * random.gumbel(size=len(open_pairs))
    nodes, sources = np.divmod(open_pairs[np.argsort(-merit)[:count]], parent.link_gains.shape[1])
    return parent.genome.plus_links(nodes, sources, np.zeros(len(nodes)))


def add_node(parent: Parent, pool: np.ndarray, node_id: int, random: Generator) -> Genome | None:
    """Add the one of many random nodes that best explains what a hidden node, or the outputs, still get wrong."""
    genome = parent.genome
    feeds_outputs = not genome.n_hidden or random.random() < _OUTPUT_SHARE
    index = genome.n_hidden if feeds_outputs else int(random.integers(genome.n_hidden))
    candidates = _draw_nodes(parent, genome.first_node + index, pool, random)
    if candidates is None:
        return None
    values = parent.outputs_of(candidates)
    fed = range(index, len(genome.ids)) if feeds_outputs else range(index, index + 1)
    estimates = estimate_links(parent.probe, fed, values, parent.fitted.prior.noise)
    best = int(np.nan_to_num(estimates.gain.sum(axis=0), nan=0, posinf=0).argmax())
    gains = estimates.gain[:, best]
    if not gains.max() > 0:
        return None
    chosen = np.argsort(-gains)[: min(np.count_nonzero(gains > 0.15 * gains.max()), _MAX_FAN_OUT)]
    targets = index + 1 + chosen
    links = slice(*candidates.first_link[best : best + 2])
    sources = candidates.sources[links]
    return genome.plus_node(index, node_id, candidates.functions[best]).plus_links(
        np.concatenate(([index] * len(sources), targets, targets)),
        np.concatenate((sources, [genome.first_node + index] * len(chosen), [BIAS] * len(chosen))),
        np.concatenate((candidates.weights[links], estimates.weight[chosen, best], estimates.bias[chosen, best])),
    )


def _draw_nodes(parent: Parent, end_slot: int, pool: np.ndarray, random: Generator) -> Wiring | None:
    """Draw random nodes that read the slots before `end_slot`, each centred on one of the rows."""
    chances = parent.source_chances[:end_slot]
    fan_in = min(_FAN_INS[random.integers(len(_FAN_INS))], int(np.count_nonzero(chances)))
    if not fan_in:
        return None
    sources = (-chances / random.exponential(size=(_CANDIDATES, end_slot))).argpartition(fan_in - 1)[:, :fan_in]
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
    incoming = genome.fed_nodes == index
    weights = np.outer(_RESCALINGS, genome.weights[incoming])
    sources = np.broadcast_to(genome.sources[incoming], weights.shape)
    variants = parent.candidates(others[random.integers(len(others))], sources, weights)
    new = untile(parent.outputs_of(variants)[:4], parent.rows.n_rows).T.astype(float)
    old = parent.sample[:, genome.first_node + index].astype(float)
    centred = new - new.mean(axis=1, keepdims=True)
    # Regress the old output on each variant's, and take the variant that explains most of it.
    covariance = (centred * old).sum(axis=1)
    variance = (centred * centred).sum(axis=1) + 1e-3
    best = int((covariance**2 / variance).argmax())
    scale = covariance[best] / variance[best]
    outgoing = genome.sources == genome.first_node + index
    functions = genome.functions.copy()
    functions[index] = variants.functions[0]
    weights = genome.weights * np.where(incoming, _RESCALINGS[best], np.where(outgoing, scale, 1))
    shift = genome.weights[outgoing] * (old.mean() - scale * new[best].mean())
    return replace(genome, functions=functions, weights=weights).plus_links(genome.fed_nodes[outgoing], BIAS, shift)


def perturb_node(parent: Parent, random: Generator) -> Genome:
    """Move a hidden node's weights at random. This is all the fitting that a step's weights get."""
    genome = parent.genome
    incoming = genome.fed_nodes == random.integers(genome.n_hidden)
    step_size = np.exp(random.uniform(-3, 0)) * np.abs(genome.weights[incoming]).mean()
    return replace(genome, weights=genome.weights + np.where(incoming, step_size * random.normal(size=genome.size), 0))


def drop_node(parent: Parent, random: Generator) -> Genome:
    """Drop the less salient of two random hidden nodes."""
    genome = parent.genome
    posterior = parent.posterior.copy()
    saliencies = posterior.saliencies()
    pair = [
        np.flatnonzero(genome.sources == genome.first_node + index)
        for index in random.integers(genome.n_hidden, size=2)
    ]
    for link in min(pair, key=lambda links: saliencies[links].sum()).tolist():
        posterior.drop(link)
    return replace(genome, weights=posterior.weights).keeping(posterior.kept)


def drop_links(parent: Parent, at_least: int, at_most: int, random: Generator | None = None) -> Genome | None:
    """Drop the least salient connections: `at_least` of them, and up to `at_most` while they do not pay their price.

    With `random`, chance disturbs their ranking. Return None if there is nothing to drop.
    """
    price = parent.fitter.link_prices(parent.genome)
    if not at_least and not (parent.posterior.saliencies() < price).any():
        return None
    posterior = parent.posterior.copy()
    for dropped in range(min(at_most, parent.genome.size)):
        net_value = posterior.saliencies() - price
        if random:
            net_value = (net_value - net_value.min() + 1) * random.exponential(size=len(net_value))
        link = int(net_value.argmin())
        if dropped >= at_least and net_value[link] >= 0:
            break
        posterior.drop(link)
    return replace(parent.genome, weights=posterior.weights).keeping(posterior.kept)
