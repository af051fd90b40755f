"""Lossy pruning: ever smaller networks, each with its weights fitted again. It sees only the rows that it is given."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from neuro.jit.lanes import allocate
from neuro.network.activations import IDENTITY
from neuro.network.editing import with_nodes
from neuro.network.evaluator import slot_values
from neuro.network.gradients import add_normal_equations, empty_tape
from neuro.network.graph import Network
from neuro.network.losses import sum_loss
from neuro.network.pruning import prune
from neuro.network.rows import BIAS, Rows, first_rows, untile

MAX_REFITTED_LINKS = 400
"""A larger network first loses its faintest links, without fitting."""

_FITTED_ROWS, _TRIAL_ROWS = 2048, 512
_SHARE_PER_STEP = 0.1
_FIT_STEPS = 5
_RIDGE = 1e-5


def thinning_path(network: Network, rows: Rows) -> Iterator[Network]:
    """From the exactly pruned network down to one weight for each output. The rows should be in random order."""
    network, rows = prune(network).network, first_rows(rows, _FITTED_ROWS)
    yield network
    while (size := len(network.weights)) > network.n_outputs:
        count = min(1 + int(_SHARE_PER_STEP * max(size - 15, 0)), size - network.n_outputs)
        objective = _Objective(network, rows)
        if size > MAX_REFITTED_LINKS:
            network = _without(network, *objective.drop_faintest(max(count, (size - MAX_REFITTED_LINKS) // 3)))
        else:
            with np.errstate(all="ignore"):
                network = _refitted(_without(network, *objective.drop_cheapest(count)), rows)
        yield network


def _without(network: Network, weights: np.ndarray, kept: np.ndarray) -> Network:
    nodes, is_kept = replace(network, weights=weights.astype(np.float32)).nodes(), iter(kept.tolist())
    thinner = with_nodes(
        network, [node._replace(links=[link for link in node.links if next(is_kept)]) for node in nodes]
    )
    return prune(thinner).network


def _refitted(network: Network, rows: Rows) -> Network:
    """Labels that come from a threshold can get worse while the loss gets better. Then the old weights stay."""
    refitted = replace(network, weights=_Objective(network, rows).descend().astype(np.float32))
    return (
        network if network.rule in ("threshold", "largest") and network.error(rows) < refitted.error(rows) else refitted
    )


class _Objective:
    """The loss of one network, as a function of its weights."""

    def __init__(self, network: Network, rows: Rows) -> None:
        self.network, self.weights = network, network.weights.astype(np.float64)
        functions = network.functions.copy()
        if network.rule == "logistic":
            functions[-1] = IDENTITY  # The cross-entropy has the logistic function in it.
        self._wiring = network.wiring._replace(functions=functions, weights=network.weights.copy())
        self._rows = rows._replace(are_classes=network.rule in ("logistic", "softmax"))
        self._few_rows = first_rows(self._rows, _TRIAL_ROWS)
        self._room = slot_values(self._wiring), allocate(network.n_outputs)

    def loss(self, weights: np.ndarray, rows: Rows) -> float:
        if not abs(weights).max(initial=0) < 1e9:
            return np.inf
        self._wiring.weights[:] = weights
        return sum_loss(self._wiring, rows, 0, len(rows.inputs), *self._room)

    def curvature(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With a slight ridge, and the downhill gradient."""
        network, size, rows = self.network, len(weights), self._rows
        self._wiring.weights[:], sums = weights, np.zeros((size + 1, size + 1))
        tape = empty_tape(network.n_inputs, network.n_outputs, len(network.functions), size)
        add_normal_equations(self._wiring, rows, 0, len(rows.inputs), tape, sums)
        sums = np.nan_to_num(sums, posinf=0, neginf=0)
        matrix = sums[:size, :size] + np.tril(sums[:size, :size], -1).T
        return matrix + np.diag(_RIDGE * (abs(matrix.diagonal()) + 1)), sums[size, :size]

    def descend(self) -> np.ndarray:
        """A few steps of Levenberg-Marquardt."""
        weights, damping, loss = self.weights, 1e-3, self.loss(self.weights, self._rows)
        for _ in range(_FIT_STEPS):
            (matrix, downhill), before = self.curvature(weights), loss
            while damping < 1e3 and loss == before:
                trial = weights + np.linalg.solve(matrix + damping * np.diag(matrix.diagonal()), downhill)
                trial_loss, damping = self.loss(trial, self._rows), damping * 8
                if trial_loss < loss:
                    weights, loss, damping = trial, trial_loss, damping / 48
            if loss > 0.995 * before:
                break
        return weights

    def _source_values(self) -> np.ndarray:
        inputs = untile(self._few_rows.inputs, self._few_rows.n_rows)
        return np.hstack([inputs, self.network.node_outputs(self._few_rows)])

    def drop_faintest(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The weights, and which links stay."""
        strengths = abs(self.weights) * np.sqrt((self._source_values() ** 2).mean(axis=0))[self.network.sources]
        return self.weights, strengths.argsort(kind="stable").argsort() >= count

    def drop_cheapest(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Each removal is tried, because curvature says nothing of a link into a step or a saturated node."""
        network, weights, kept = self.network, self.weights, np.ones(len(self.weights), np.bool_)
        inverse, means = np.linalg.inv(self.curvature(weights)[0]), self._source_values().mean(axis=0)[network.sources]
        targets = network.targets
        biases = {int(targets[link]): link for link in np.flatnonzero(network.sources == BIAS)}

        def removal(link: int) -> tuple[float, np.ndarray]:
            """The other weights make up for it as optimal brain surgeon has it, or else its node's bias does."""
            by_all, by_bias = weights - weights[link] / inverse[link, link] * inverse[link], weights.copy()
            by_bias[biases.get(int(targets[link]), link)] += weights[link] * means[link]
            trials = [np.where(kept, trial, 0) for trial in (by_bias, by_all)]
            trials[0][link] = trials[1][link] = 0
            return min(((self.loss(trial, self._few_rows), trial) for trial in trials), key=lambda pair: pair[0])

        shortlist = sorted(range(len(weights)), key=lambda link: removal(link)[0])[: count + 4]
        for _ in range(count):
            (_, weights), link = min(((removal(link), link) for link in shortlist[:5]), key=lambda pair: pair[0][0])
            shortlist.remove(link)
            kept[link] = False
            inverse -= np.outer(inverse[link], inverse[link]) / inverse[link, link]
        return weights, kept
