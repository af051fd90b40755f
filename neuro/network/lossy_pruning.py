"""Lossy pruning: ever smaller networks, each with its weights fitted again. It sees only the rows that it is given."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neuro.jit.lanes import allocate
from neuro.network.activations import IDENTITY
from neuro.network.brain_surgeon import remove_link, zero_weight
from neuro.network.cholesky import invert
from neuro.network.editing import with_nodes
from neuro.network.evaluator import Wiring, slot_values
from neuro.network.gradients import empty_tape
from neuro.network.graph import Network
from neuro.network.levenberg_marquardt import LevenbergMarquardt, StopRule
from neuro.network.losses import sum_loss
from neuro.network.pruning import prune
from neuro.network.rows import BIAS, Rows, first_rows, untile
from neuro.network.work import complete

MAX_REFITTED_LINKS = 400
"""A larger network first loses its weakest links, without fitting."""

_FITTED_ROWS = 2048
_TRIAL_ROWS = 512
_SHARE_PER_STEP = 0.1
_SHORTLIST = 5
_MAX_WEIGHT = 1e9
_FIT_STOP = StopRule(max_steps=5, min_gain=0.0, max_failures=7)
_FIT_RIDGE = 1e-9
_REMOVAL_RIDGE = 1e-5
"""Both ridges only keep the curvature invertible. The first also penalises weights, so it is far smaller."""


def lossy_pruning_path(network: Network, rows: Rows) -> Iterator[Network]:
    """Yield ever smaller networks, from the exactly pruned one down to one weight for each output.

    Only the first rows are used, so the rows should be in random order.
    """
    rows = first_rows(rows, _FITTED_ROWS)
    network = prune(network).network
    yield network
    while (size := len(network.weights)) > network.n_outputs:
        count = min(1 + int(_SHARE_PER_STEP * max(size - 15, 0)), size - network.n_outputs)
        if size > MAX_REFITTED_LINKS:
            network = _without_weakest(network, rows, max(count, (size - MAX_REFITTED_LINKS) // 3))
        else:
            with np.errstate(all="ignore"):
                network = _refitted(_without_cheapest(network, rows, count), rows)
        yield network


def _without_weakest(network: Network, rows: Rows, count: int) -> Network:
    """Remove the links that add least to their nodes' sums."""
    root_mean_squares = np.sqrt((_sample_values(network, rows) ** 2).mean(axis=0))
    strengths = abs(network.weights.astype(np.float64)) * root_mean_squares[network.sources]
    ranks = strengths.argsort(kind="stable").argsort()
    return _with_links(network, network.weights, ranks >= count)


def _without_cheapest(network: Network, rows: Rows, count: int) -> Network:
    """Remove the links whose removal raises the loss least.

    Each removal is tried, because the curvature says nothing of a link into a step or a saturated node.
    """
    remover = _LinkRemover(network, rows)
    candidates = sorted(range(len(network.weights)), key=lambda link: remover.try_removing(link).loss)
    for _ in range(count):
        best = min(map(remover.try_removing, candidates[:_SHORTLIST]), key=lambda removal: removal.loss)
        candidates.remove(best.link)
        remover.accept(best)
    return _with_links(network, remover.weights, remover.kept)


def _refitted(network: Network, rows: Rows) -> Network:
    weights = network.weights.astype(np.float64)
    ridge = np.full(len(weights), _FIT_RIDGE)
    solution = complete(_optimiser(network, rows).fit(_fitting_wiring(network), weights, ridge, _FIT_STOP))
    assert solution, "A fit without a cutoff is never abandoned."
    refitted = replace(network, weights=solution.weights.astype(np.float32))
    # Labels that come from a threshold can get worse while the loss gets better.
    if network.rule in ("threshold", "largest") and network.error(rows) < refitted.error(rows):
        return network
    return refitted


class _Removal(NamedTuple):
    """A link, with the weights and the loss that its removal would leave."""

    link: int
    weights: np.ndarray
    loss: float


class _LinkRemover:
    """A network's weights while its links are removed one after another."""

    def __init__(self, network: Network, rows: Rows) -> None:
        optimiser = _optimiser(network, rows)
        self.weights = network.weights.astype(np.float64)
        self.kept = np.ones(len(self.weights), np.bool_)
        self._wiring = _fitting_wiring(network)
        self._inverse = _inverse_curvature(optimiser, self._wiring)
        self._trial_rows = first_rows(optimiser.rows, _TRIAL_ROWS)
        self._values = slot_values(self._wiring)
        self._expected = allocate(network.n_outputs)
        self._source_means = _sample_values(network, rows).mean(axis=0)[network.sources]
        self._targets = network.targets.tolist()
        self._bias_links = {self._targets[link]: link for link in np.flatnonzero(network.sources == BIAS)}

    def try_removing(self, link: int) -> _Removal:
        """Return the better of two ways to make up for a link: by its node's bias alone, or by all other weights."""
        by_bias = self.weights.copy()
        bias_link = self._bias_links.get(self._targets[link])
        if bias_link is not None and self.kept[bias_link]:
            by_bias[bias_link] += self.weights[link] * self._source_means[link]
        by_bias[link] = 0
        by_all = self.weights.copy()
        zero_weight(by_all, self._inverse, self.kept, link)
        removals = (_Removal(link, weights, self._loss(weights)) for weights in (by_bias, by_all))
        return min(removals, key=lambda removal: removal.loss)

    def accept(self, removal: _Removal) -> None:
        """Carry out a removal that has been tried."""
        self.weights = removal.weights
        remove_link(self._inverse, self.kept, removal.link)

    def _loss(self, weights: np.ndarray) -> float:
        if not abs(weights).max() < _MAX_WEIGHT:
            return np.inf
        self._wiring.weights[:] = weights
        return sum_loss(self._wiring, self._trial_rows, 0, len(self._trial_rows.inputs), self._values, self._expected)


def _inverse_curvature(optimiser: LevenbergMarquardt, wiring: Wiring) -> np.ndarray:
    size = len(wiring.weights)
    _, equations = complete(optimiser.normal_equations(wiring))
    equations = np.nan_to_num(equations, posinf=0, neginf=0)
    ridge = _REMOVAL_RIDGE * (abs(equations.diagonal()[:size]) + 1)
    factor, inverse = np.zeros((2, size, size))
    invert(equations, ridge, 0.0, factor, inverse)
    return inverse


def _optimiser(network: Network, rows: Rows) -> LevenbergMarquardt:
    """Return an optimiser for the cross-entropy if the network gives probabilities, and else for squared error."""
    tape = empty_tape(network.n_inputs, network.n_outputs, len(network.functions), len(network.weights))
    return LevenbergMarquardt(rows._replace(are_classes=network.rule in ("logistic", "softmax")), tape)


def _fitting_wiring(network: Network) -> Wiring:
    """Return a wiring whose weights may be overwritten."""
    functions = network.functions.copy()
    if network.rule == "logistic":
        functions[-1] = IDENTITY  # The cross-entropy has the logistic function in it.
    return network.wiring._replace(functions=functions, weights=network.weights.copy())


def _sample_values(network: Network, rows: Rows) -> np.ndarray:
    """Return every slot's value on a few hundred rows."""
    rows = first_rows(rows, _TRIAL_ROWS)
    return np.hstack([untile(rows.inputs, rows.n_rows), network.node_outputs(rows)])


def _with_links(network: Network, weights: np.ndarray, kept: np.ndarray) -> Network:
    """Return the network with these weights and only the kept links, exactly pruned."""
    nodes = replace(network, weights=weights.astype(np.float32)).nodes()
    is_kept = iter(kept.tolist())
    nodes = [node._replace(links=[link for link in node.links if next(is_kept)]) for node in nodes]
    return prune(with_nodes(network, nodes)).network
