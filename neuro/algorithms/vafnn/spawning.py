"""The spawning loop: mutate a copy of the parent, and keep it if it is fitter."""

from typing import NamedTuple

import numpy as np

from neuro.jit.decorators import Record, entry_point, inlined, record_type
from neuro.jit.random import below, signed_uniform, uniform
from neuro.network.activations import ACTIVATIONS, ZERO
from neuro.network.evaluator import Wiring, sum_errors
from neuro.network.rows import Rows
from neuro.tasks.table.scoring import absolute_fitness

RULES = record_type(
    pool=("u4", len(ACTIVATIONS)), pool_size="i8", min_rate="f8", weight_range="f8", patience="i8", prefer_zero="?"
)
COUNTERS = record_type(
    spawns="i8", accepted="i8", accepted_at="i8", fitness="f8", next_tile="i8", child_error="f8", random_before="u8"
)

_TILES_PER_CHECK = 2
_NODE_WORK = 10


class State(NamedTuple):
    """Everything that VAFNN keeps."""

    parent: Wiring
    child: Wiring
    rules: Record
    counters: Record
    random: np.ndarray
    values: np.ndarray  # scratch


@entry_point
def mutation_rate(rules: Record, counters: Record) -> float:
    """Return the paper's chance that each value changes. It falls as the fitness nears 1."""
    return min(max(1 + rules.min_rate - counters.fitness, 0.0), 1.0)


@entry_point
def spawn(state: State, rows: Rows, spawns: int, work: int) -> None:
    """Spawn at most this many children on a table. Return sooner once one is accepted, or the work is spent."""
    counters, child = state.counters, state.child
    last_spawn = min(counters.spawns + spawns, counters.accepted_at + state.rules.patience)
    tiles_work = _TILES_PER_CHECK * (len(child.weights) + _NODE_WORK * len(child.functions))
    while counters.spawns < last_spawn and work > 0:
        work -= tiles_work
        if counters.next_tile == 0:
            counters.random_before = state.random[0]
            counters.child_error = 0.0
            _mutate_copy(state, mutation_rate(state.rules, counters))
        fitness = _score_more_rows(state, rows)
        # Error only grows with more rows, so a child that is already behind has lost.
        if fitness >= counters.fitness and counters.next_tile < len(rows.inputs):
            continue
        counters.next_tile = 0
        if _select(state, fitness, rows.targets.shape[1]):
            return


@entry_point
def spawn_unscored(state: State) -> None:
    """Spawn a child for a task whose fitness has no known top. Its mutation rate is drawn, and is mostly low."""
    state.counters.random_before = state.random[0]
    least = state.rules.min_rate
    rate = 1.0 if state.counters.spawns < 0 else least + (1 - least) * uniform(state.random) ** 2
    _mutate_copy(state, rate)


@entry_point
def select(state: State, fitness: float, n_outputs: int) -> None:
    """Keep the child if it is fitter than its parent."""
    _select(state, fitness, n_outputs)


@inlined
def _mutate_copy(state: State, rate: float) -> None:
    parent, child, rules, random = state.parent, state.child, state.rules, state.random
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
    counters = state.counters
    tiles = (counters.next_tile, counters.next_tile + _TILES_PER_CHECK)
    _, absolute, _ = sum_errors(state.child, len(state.child.functions), rows, state.values, tiles)
    counters.next_tile += _TILES_PER_CHECK
    counters.child_error += absolute
    return absolute_fitness(counters.child_error, rows)


@inlined
def _select(state: State, fitness: float, n_outputs: int) -> bool:
    """Count the spawn, and return whether the child took its parent's place."""
    counters = state.counters
    counters.spawns += 1
    if not (fitness > counters.fitness or (fitness == counters.fitness and _preferred_for_zeros(state, n_outputs))):
        return False
    for link in range(len(state.child.weights)):
        state.parent.weights[link] = state.child.weights[link]
    for node in range(len(state.child.functions)):
        state.parent.functions[node] = state.child.functions[node]
    counters.fitness = fitness
    counters.accepted += 1
    counters.accepted_at = counters.spawns
    return True


@inlined
def _preferred_for_zeros(state: State, n_outputs: int) -> bool:
    gained = 0
    if state.rules.prefer_zero:
        for node in range(len(state.child.functions) - n_outputs):
            gained += int(state.child.functions[node] == ZERO) - int(state.parent.functions[node] == ZERO)
    return gained > 0
