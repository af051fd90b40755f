"""One episode of a crowd of networks, recorded step by step, with whatever a person did to it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neuro.jit.lanes import allocate
from neuro.jit.vector_math import LANES
from neuro.network.graph import Network
from neuro.tasks.worlds.episodes import count_of, joined_wirings, network_of, new_batch
from neuro.tasks.worlds.loop import (
    FIRST_INPUT,
    IS_RUNNING,
    LENGTH,
    RETURN,
    STEP,
    TILE,
    compiled_loop,
    first_state_row,
)
from neuro.tasks.worlds.task import WorldTask
from neuro.tasks.worlds.world import Rule, Starts, State, World

MOST_AGENTS = LANES - 1
"""The networks in one replay. One more lane is kept for a person."""

_ALL_WORK = 2**62


class Touch(NamedTuple):
    """A click at a place in the world, just before a step."""

    step: int
    x: float
    y: float


class HeldKeys(NamedTuple):
    """The keys that a person holds from a step on."""

    step: int
    keys: frozenset[str]


class Replay(NamedTuple):
    """A recorded episode. Arrays have a row for each moment, from before the first step, and a column per agent."""

    state: State
    observations: np.ndarray
    """(inputs, moments, agents), in the world's own units."""
    outputs: np.ndarray
    """(outputs, moments, agents): those that led to each moment."""
    returns: np.ndarray
    """The rewards so far."""
    lengths: np.ndarray
    """Per agent, the steps that it took. From there on, it keeps its last state."""
    is_over: np.ndarray
    """Per agent, whether its episode ended before the time ran out."""
    slot_values: np.ndarray
    """(steps, slots): the first network's bias, scaled inputs and nodes at each step."""
    scenery: Any


def replay(
    task: WorldTask,
    networks: Sequence[Network],
    start: int = 0,
    touches: Sequence[Touch] = (),
    held: Sequence[HeldKeys] | None = None,
    until: int | None = None,
) -> Replay:
    """Return an episode from one of the test starts. With `held`, the last agent is a person at the keyboard.

    What happens before a touch or a key does not depend on it, so a viewer can switch to the new replay in mid-episode.
    With `until`, it stops after that many steps.
    """
    world = task.world
    n_steps = min(until or world.max_steps, world.max_steps)
    starts = _one_start(task.test_starts, start)
    agents = list(networks[:MOST_AGENTS])
    if held is not None:
        agents.append(_person(task, world.idle or next(iter(world.keys.values()))))
    batch = new_batch(world, starts, agents)
    batch = batch._replace(
        recorded=allocate(n_steps + 1, batch.tiles.shape[1]),
        recorded_values=np.zeros((n_steps, agents[0].first_node + len(agents[0].functions)), np.float32),
    )
    state_type = starts.state_type
    loop = compiled_loop(type(world), state_type)
    tile = batch.tiles[0]
    state_rows = tile[first_state_row(world) :]
    events: list[Touch | HeldKeys] = [*touches, *(held or ())]
    for event in sorted((event for event in events if event.step < n_steps), key=lambda event: event.step):
        loop(batch, event.step, _ALL_WORK)
        batch.cursor[TILE], batch.cursor[STEP] = 0, tile[LENGTH].max()
        if isinstance(event, Touch):
            touched = np.broadcast_arrays(*world.touched(state_type(*state_rows), event.x, event.y))
            state_rows[:] = np.where(tile[IS_RUNNING] > 0, touched, state_rows)
        elif outputs := _outputs_for(world, event.keys):
            agents[-1] = _person(task, outputs)
            batch = batch._replace(wirings=joined_wirings(agents)[0])
    loop(batch, n_steps, _ALL_WORK)
    lengths = tile[LENGTH, : len(agents)].astype(int)
    rows = batch.recorded[: lengths.max() + 1, :, : len(agents)].transpose(1, 0, 2)
    first_output = FIRST_INPUT + len(world.inputs)
    scaled = zip(world.inputs, rows[FIRST_INPUT:first_output], strict=True)
    return Replay(
        state=state_type(*rows[first_state_row(world) :]),
        observations=np.array([scale.from_unit((values + 1) / 2) for scale, values in scaled]),
        outputs=rows[first_output : first_state_row(world)],
        returns=rows[RETURN],
        lengths=lengths,
        is_over=tile[IS_RUNNING, : len(agents)] == 0,
        slot_values=batch.recorded_values[: lengths[0]],
        scenery=starts.scenery[0] if starts.scenery else None,
    )


def _one_start(starts: Starts, number: int) -> Starts:
    index = number % count_of(starts)
    state = starts.state_type(*(values[index : index + 1] for values in np.broadcast_arrays(*starts.state)))
    return Starts(state, starts.terrain, starts.scenery[index : index + 1])


def _outputs_for(world: World, keys: frozenset[str]) -> Sequence[float] | None:
    added = [outputs for key, outputs in world.keys.items() if key in keys]
    if world.idle is not None:
        added.append(world.idle)
    return np.sum(added, axis=0).tolist() if added else None


def _person(task: WorldTask, outputs: Sequence[float]) -> Network:
    """Return a network that always gives these outputs."""
    return network_of(Rule("You", [{"bias": output} for output in outputs]), task.world, task.objective.rule)
