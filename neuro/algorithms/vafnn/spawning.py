"""The spawning loop: mutate a copy of the parent, and keep it if it is fitter."""

from typing import NamedTuple

import numpy as np

from neuro.jit.decorators import Record, entry_point, inlined, record_type
from neuro.jit.random import below, signed_uniform, uniform
from neuro.network.activations import ACTIVATIONS, ZERO
from neuro.network.evaluator import Wiring, sum_errors
from neuro.network.rows import Rows

RULES = record_type(
    pool=("u4", len(ACTIVATIONS)), pool_size="i8", min_rate="f8", weight_range="f8", patience="i8", prefer_zero="?"
)
COUNTERS = record_type(
    spawns="i8", accepted="i8", accepted_at="i8", fitness="f8", next_tile="i8", child_error="f8", random_before="u8"
)

_TILES_PER_CHECK = 2
_NODE_WORK = 10


class State(NamedTuple):
    parent: Wiring
    child: Wiring
    rules: Record
    counters: Record
    random: np.ndarray
    values: np.ndarray  # scratch


@entry_point
def mutation_rate(rules: Record, counters: Record) -> float:
    return min(max(1 + rules.min_rate - counters.fitness, 0.0), 1.0)


@entry_point
def spawn(state: State, rows: Rows, spawns: int, work: int) -> None:
    counters, child = state.counters, state.child
    last_spawn = min(counters.spawns + spawns, counters.accepted_at + state.rules.patience)
    tiles_work = _TILES_PER_CHECK * (len(child.weights) + _NODE_WORK * len(child.functions))
    while counters.spawns < last_spawn and work > 0:
        work -= tiles_work
        if counters.next_tile == 0:
            counters.random_before, counters.child_error = state.random[0], 0.0
            _mutate_copy(state)
        fitness = _score_more_rows(state, rows)
        # Error only grows with more rows, so a child that is already behind has lost.
        if fitness >= counters.fitness and counters.next_tile < len(rows.inputs):
            continue
        counters.spawns, counters.next_tile = counters.spawns + 1, 0
        if fitness > counters.fitness or (fitness == counters.fitness and _preferred_for_zeros(state, rows)):
            _accept_child(state, fitness)
            return


@inlined
def _mutate_copy(state: State) -> None:
    parent, child, rules, random = state.parent, state.child, state.rules, state.random
    rate = mutation_rate(rules, state.counters)
    for link in range(len(child.weights)):
        # Drawing both numbers every time avoids a branch that would often be mispredicted.
        fresh = np.float32(rules.weight_range * signed_uniform(random))
        child.weights[link] = fresh if uniform(random) < rate else parent.weights[link]
    for node in range(len(child.functions)):
        drawn = rules.pool[below(random, rules.pool_size)]
        child.functions[node] = drawn if uniform(random) < rate else parent.functions[node]


@inlined
def _score_more_rows(state: State, rows: Rows) -> float:
    """The child's fitness, if the rows still to come had no error."""
    counters, first_tile = state.counters, state.counters.next_tile
    counters.next_tile += _TILES_PER_CHECK
    _, absolute, _ = sum_errors(
        state.child, len(state.child.functions), rows, state.values, (first_tile, counters.next_tile)
    )
    counters.child_error += absolute
    return 1 - counters.child_error / (rows.n_rows * rows.targets.shape[1])


@inlined
def _preferred_for_zeros(state: State, rows: Rows) -> bool:
    gained = 0
    if state.rules.prefer_zero:
        for node in range(len(state.child.functions) - rows.targets.shape[1]):
            gained += int(state.child.functions[node] == ZERO) - int(state.parent.functions[node] == ZERO)
    return gained > 0


@inlined
def _accept_child(state: State, fitness: float) -> None:
    for link in range(len(state.child.weights)):
        state.parent.weights[link] = state.child.weights[link]
    for node in range(len(state.child.functions)):
        state.parent.functions[node] = state.child.functions[node]
    counters = state.counters
    counters.fitness, counters.accepted, counters.accepted_at = fitness, counters.accepted + 1, counters.spawns
