"""The compiled loop in which networks and a world's physics take turns, for 64 episodes at a time.

A tile is an array with a lane for each episode. Its lanes are divided into equal groups, each with its own network, so
that a world with few starts still fills them all.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from neuro.data.encoder import ClassTarget
from neuro.jit import vector_math as m
from neuro.jit.decorators import compiled, entry_point, inlined
from neuro.jit.lanes import load, multiply_add, repeated, store, total
from neuro.jit.vector_math import FLOATS, LANES, Vector
from neuro.network.activations import LIMIT
from neuro.network.evaluator import THRESHOLD, Wiring, evaluate_tile, remember
from neuro.tasks.worlds.world import Terrain, World

IS_RUNNING, RETURN, LENGTH = range(3)
FIRST_INPUT = 4
"""The rows of a tile: these three, the bias, the scaled inputs, the outputs, and then the world's state."""

TILE, STEP = range(2)
"""The places in a cursor."""

_STEP_WORK = 200
"""What a step of the physics costs, roughly, in connections applied to one tile."""


class Batch(NamedTuple):
    """Episodes that are under way, and their networks."""

    wirings: Wiring  # every network's arrays, one after another
    offsets: np.ndarray  # (networks + 1, 3): where each one's nodes, links and slots begin
    lanes_each: int  # per network; a divisor or a multiple of LANES
    n_inputs: int
    n_outputs: int
    tiles: np.ndarray  # (tiles, rows, LANES)
    terrain: np.ndarray
    masks: np.ndarray  # (groups, LANES): 1 in the lanes of each group
    values: np.ndarray  # (groups, slots, LANES): the nodes' values and memory in the present tile
    cursor: np.ndarray
    recorded: np.ndarray  # (steps, rows, LANES): the tile at each step, if there is room
    recorded_values: np.ndarray  # (steps, slots): the first lane's values


_worlds: dict[str, tuple[World, type]] = {}


@cache
def compiled_loop(world_type: type[World], state_type: type) -> Callable[[Batch, int, int], None]:
    """Return a world's loop. It is compiled, or loaded from the cache, when it is first called."""
    name = world_type.__name__
    _worlds[name] = (world_type(), state_type)

    def play(batch: Batch, last_step: int, work: int) -> None:
        """Play tile after tile up to this step, until the work is spent."""
        cursor = batch.cursor
        while cursor[TILE] < len(batch.tiles) and work > 0:
            tile = batch.tiles[cursor[TILE]]
            _observe(name, tile, batch.terrain)
            if cursor[STEP] < len(batch.recorded):
                _copy_rows(tile, batch.recorded[cursor[STEP]])
            if cursor[STEP] >= last_step or total(load(tile, IS_RUNNING)) == 0:
                cursor[TILE] += 1
                cursor[STEP] = 0
                continue
            work -= _STEP_WORK + _act(batch, tile)
            _advance(name, tile, batch.terrain)
            cursor[STEP] += 1

    play.__qualname__ = f"play_{name}"  # Each world gets files of its own in the cache.
    return entry_point(play)


@compiled
def _act(batch: Batch, tile: np.ndarray) -> int:
    """Write the outputs of each group's network into the tile, and return the work that this took."""
    first_node = 1 + batch.n_inputs
    first_output = FIRST_INPUT + batch.n_inputs
    inputs = tile[FIRST_INPUT - 1 : first_output]
    step = batch.cursor[STEP]
    for output in range(batch.n_outputs):
        store(tile, first_output + output, repeated(0.0))
    work = 0
    for group in range(len(batch.masks)):
        mask = load(batch.masks, group)
        if total(mask * load(tile, IS_RUNNING)) == 0:
            continue
        wiring = _wiring_at(batch, batch.cursor[TILE] * LANES // batch.lanes_each + group)
        n_nodes = len(wiring.functions)
        values = batch.values[group]
        if step == 0:
            for slot in range(first_node, first_node + n_nodes):
                store(values, slot, repeated(0.0))
        remember(values, first_node, n_nodes)
        evaluate_tile(wiring, n_nodes, inputs, values)
        for output in range(batch.n_outputs):
            value = load(values, first_node + n_nodes - batch.n_outputs + output)
            store(tile, first_output + output, multiply_add(mask, value, load(tile, first_output + output)))
        work += len(wiring.weights) + 6 * n_nodes
    if step < len(batch.recorded_values):
        for slot in range(batch.recorded_values.shape[1]):
            batch.recorded_values[step, slot] = inputs[slot, 0] if slot < first_node else batch.values[0, slot, 0]
    return work


@inlined
def _wiring_at(batch: Batch, index: int) -> Wiring:
    wirings, begin, end = batch.wirings, batch.offsets[index], batch.offsets[index + 1]
    return Wiring(
        wirings.functions[begin[0] : end[0]],
        wirings.first_link[begin[0] + index : end[0] + index + 1],
        wirings.sources[begin[1] : end[1]],
        wirings.weights[begin[1] : end[1]],
        wirings.needed[begin[2] : end[2]],
    )


@inlined
def _copy_rows(source: np.ndarray, target: np.ndarray) -> None:
    for row in range(len(source)):
        store(target, row, load(source, row))


def n_outputs_of(world: World) -> int:
    """Return how many outputs a world's agents have."""
    return len(world.actions.labels if isinstance(world.actions, ClassTarget) else world.actions)


def first_state_row(world: World) -> int:
    """Return the row of a tile at which a world's state begins."""
    return FIRST_INPUT + len(world.inputs) + n_outputs_of(world)


class _TileWriter:
    """The rows of a tile, in a function that is being compiled."""

    def __init__(self, builder: Any, array: Any) -> None:
        self._builder = builder
        self._rows = builder.bitcast(array.data, FLOATS.as_pointer())

    def __getitem__(self, row: int) -> Vector:
        return Vector(self._builder, self._builder.load(self._address(row), align=4))

    def __setitem__(self, row: int, vector: Vector) -> None:
        self._builder.store(vector.value, self._address(row), align=4)

    def _address(self, row: int) -> Any:
        return self._builder.gep(self._rows, [cgutils.intp_t(row)])


def _physics(write: Callable[[World, Any, _TileWriter, Terrain], None]) -> Any:
    """Make a function that writes a world's instructions callable from compiled code, with the world's name."""

    @intrinsic(prefer_literal=True)
    def call(_: Any, name: Any, tile: Any, terrain: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            world, state_type = _worlds[name.literal_value]
            rows = _TileWriter(builder, context.make_array(tile)(context, builder, values[1]))
            table = context.make_array(terrain)(context, builder, values[2])
            first = first_state_row(world)
            state = state_type(*(rows[first + index] for index in range(len(state_type._fields))))  # type: ignore[attr-defined]
            write(world, state, rows, lambda index: m.take(table, index))
            return context.get_dummy_value()

        return types.none(name, tile, terrain), lower

    return call


def _write_observing(world: World, state: Any, tile: _TileWriter, terrain: Terrain) -> None:
    observed = zip(world.inputs, world.observe(state, terrain), strict=True)
    for row, (scale, value) in enumerate(observed, FIRST_INPUT):
        tile[row] = m.clip((value - (scale.low + scale.span / 2)) * (2 / scale.span), -LIMIT, LIMIT)


def _write_advancing(world: World, state: Any, tile: _TileWriter, terrain: Terrain) -> None:
    """An episode that is over keeps its last state."""
    outputs = [tile[row] for row in range(FIRST_INPUT + len(world.inputs), first_state_row(world))]
    step = world.step(state, _actions(world, outputs), terrain)
    is_running = tile[IS_RUNNING] > 0
    for row, (new, old) in enumerate(zip(step.state, state, strict=True), first_state_row(world)):
        if new is not old:
            tile[row] = m.where(is_running, new, old)
    tile[RETURN] += m.where(is_running, step.reward, 0)
    tile[LENGTH] += tile[IS_RUNNING]
    tile[IS_RUNNING] = m.where(is_running & ~step.is_over, 1, 0)


def _actions(world: World, outputs: Sequence[Vector]) -> list[Vector]:
    """Return what `Agent.act` returns for these outputs."""
    if not isinstance(world.actions, ClassTarget):
        return [m.clip(output, -1, 1) * control.limit for output, control in zip(outputs, world.actions, strict=True)]
    if len(outputs) == 1:
        return [m.where(outputs[0] > THRESHOLD, 1, 0)]
    best, choice = outputs[0], m.zeros_like(outputs[0])
    for number, output in enumerate(outputs[1:], 1):
        choice = m.where(output > best, number, choice)
        best = m.maximum(best, output)
    return [choice]


_observe = _physics(_write_observing)
_advance = _physics(_write_advancing)
