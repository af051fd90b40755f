"""Choosing among networks of different sizes. No choice here looks at a test score."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from neuro.data.encoder import ClassTarget
from neuro.errors import UserError
from neuro.network.graph import Network, rule_for
from neuro.network.rows import tile_rows
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.history import Champion
from neuro.runs.run import Run
from neuro.tasks.metric import Metric
from neuro.tasks.task import Objective
from neuro.words import counted

_MOST_BLANK_ROWS = 10_000


def front_of(run: Run) -> list[Champion]:
    """Return the best network of each size, smallest first. Each does better in training than all before it.

    For an algorithm that keeps no front, they are chosen from its champions.
    """
    if networks := run.algorithm.front():
        return [run.measure(network, run.generation) for network in networks]
    return _front_of_champions(run.champions.items, run.task.metric)


def front_without_task(checkpoint: Checkpoint, n_training_rows: int) -> list[Champion]:
    """Return the same networks as `front_of`. Those that were never a kept champion have NaN for their scores."""
    champion, recipe = checkpoint.champion, checkpoint.recipe
    n_inputs, n_outputs = champion.network.n_inputs, champion.network.n_outputs
    objective = Objective(n_inputs, n_outputs, champion.network.rule)
    if n_training_rows:
        # The algorithm only has to unpack its state, for which rows of the right shape will do.
        n_rows = min(n_training_rows, _MOST_BLANK_ROWS)
        are_classes = isinstance(checkpoint.encoder.targets, ClassTarget)
        targets = np.arange(n_rows)[:, None] % max(n_outputs, 2) == np.arange(n_outputs)
        rows = tile_rows(np.zeros((n_rows, n_inputs), np.float32), targets, are_classes=are_classes)
        objective = Objective(n_inputs, n_outputs, rule_for(rows), rows)
    with np.errstate(all="ignore"):
        networks = recipe.algorithm_info.load()(objective, recipe.settings, recipe.seed, checkpoint.state).front()
    if not networks:
        return _front_of_champions(checkpoint.champions.items, checkpoint.metric)
    no_test_score = None if champion.test_score is None else math.nan
    return [
        next(
            (kept for kept in checkpoint.champions.items if is_same(kept.network, network)),
            Champion(checkpoint.generation, network, math.nan, no_test_score),
        )
        for network in networks
    ]


def is_same(network: Network, other: Network) -> bool:
    """Return whether two networks have the same nodes and weights."""
    return np.array_equal(network.weights, other.weights) and network.nodes() == other.nodes()


def _front_of_champions(champions: Sequence[Champion], metric: Metric) -> list[Champion]:
    def size_then_loss(champion: Champion) -> tuple[int, float, int]:
        return champion.network.n_connections, metric.loss(champion.train_score), -champion.generation

    front: list[Champion] = []
    for champion in sorted(champions, key=size_then_loss):
        is_better = not front or metric.loss(champion.train_score) < metric.loss(front[-1].train_score)
        is_recommended = champion is champions[-1] and champion.network.n_connections > _largest_size(front)
        if is_better or is_recommended:
            front.append(champion)
    return front


def _largest_size(front: Sequence[Champion]) -> int:
    return front[-1].network.n_connections if front else -1


def largest_within(networks: Iterable[Network], connections: int) -> Network:
    """Return the largest of these networks that has at most so many connections."""
    by_size = sorted(networks, key=lambda network: network.n_connections)
    if fitting := [network for network in by_size if network.n_connections <= connections]:
        return fitting[-1]
    raise UserError(
        f"No network has at most {counted(connections, 'connection')}. The smallest has {by_size[0].n_connections:,}."
    )
