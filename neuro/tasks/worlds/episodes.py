"""Playing some networks from some starts: laying them out for the compiled loop, and reading what it leaves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neuro.jit.lanes import allocate
from neuro.jit.vector_math import LANES
from neuro.network.activations import IDENTITY
from neuro.network.evaluator import Wiring
from neuro.network.graph import Network, Node, OutputRule
from neuro.tasks.task import Work
from neuro.tasks.worlds.loop import (
    FIRST_INPUT,
    IS_RUNNING,
    LENGTH,
    RETURN,
    TILE,
    Batch,
    compiled_loop,
    first_state_row,
    n_outputs_of,
)
from neuro.tasks.worlds.world import Rule, Starts, State, World

_SLICE_WORK = 500_000
"""A millisecond or so."""


class Outcomes(NamedTuple):
    """How episodes ended. Each array has a row for each network, and a column for each start."""

    returns: np.ndarray
    lengths: np.ndarray
    last: State


def play(world: World, starts: Starts, networks: Sequence[Network]) -> Work[Outcomes]:
    """Play every network from every start."""
    batch = new_batch(world, starts, networks)
    loop = compiled_loop(type(world), starts.state_type)
    while batch.cursor[TILE] < len(batch.tiles):
        loop(batch, world.max_steps, _SLICE_WORK)
        yield False
    lanes = batch.tiles.transpose(1, 0, 2).reshape(batch.tiles.shape[1], -1, batch.lanes_each)
    rows = lanes[:, : len(networks), : count_of(starts)]
    return Outcomes(rows[RETURN], rows[LENGTH], starts.state_type(*rows[first_state_row(world) :]))


def count_of(starts: Starts) -> int:
    """Return how many starts there are."""
    return np.broadcast(*starts.state).size


def new_batch(world: World, starts: Starts, networks: Sequence[Network]) -> Batch:
    """Return the episodes of every network from every start, before their first step."""
    n_inputs, n_outputs = len(world.inputs), n_outputs_of(world)
    if any((network.n_inputs, network.n_outputs) != (n_inputs, n_outputs) for network in networks):
        raise ValueError("This network was made for another task.")  # Compiled code does not check bounds.
    n_starts = count_of(starts)
    lanes_each = 1 << (n_starts - 1).bit_length() if n_starts <= LANES else -(-n_starts // LANES) * LANES
    n_groups = max(LANES // lanes_each, 1)
    wirings, offsets = joined_wirings(networks)
    most_nodes = max(len(network.functions) for network in networks)
    masks = allocate(n_groups)
    masks[:] = np.arange(LANES) // lanes_each == np.arange(n_groups)[:, None]
    tiles = _first_tiles(world, starts, len(networks), lanes_each)
    return Batch(
        wirings=wirings,
        offsets=offsets,
        lanes_each=lanes_each,
        n_inputs=n_inputs,
        n_outputs=n_outputs,
        tiles=tiles,
        terrain=starts.terrain,
        masks=masks,
        values=allocate(n_groups, 1 + n_inputs + 2 * most_nodes),
        cursor=np.zeros(2, np.int64),
        recorded=np.zeros((0, 0, LANES), np.float32),
        recorded_values=np.zeros((0, 0), np.float32),
    )


def joined_wirings(networks: Sequence[Network]) -> tuple[Wiring, np.ndarray]:
    """Return the networks' wirings one after another, and where each one's nodes, links and slots begin."""
    wirings = [network.wiring for network in networks]
    sizes = [(len(wiring.functions), len(wiring.weights), len(wiring.needed)) for wiring in wirings]
    return Wiring(*map(np.concatenate, zip(*wirings, strict=True))), np.cumsum([(0, 0, 0), *sizes], axis=0)


def _first_tiles(world: World, starts: Starts, n_networks: int, lanes_each: int) -> np.ndarray:
    first_state = first_state_row(world)
    n_rows = first_state + len(starts.state)
    n_starts = count_of(starts)
    # Spare lanes repeat the starts, so that they hold ordinary numbers, but they never run.
    one_network = np.zeros((n_rows, lanes_each), np.float32)
    one_network[first_state:] = np.array(np.broadcast_arrays(*starts.state))[:, np.arange(lanes_each) % n_starts]
    one_network[IS_RUNNING, :n_starts] = 1
    one_network[FIRST_INPUT - 1] = 1
    n_tiles = -(-n_networks * lanes_each // LANES)
    lanes = np.tile(one_network, n_tiles * LANES // lanes_each)
    lanes[IS_RUNNING, n_networks * lanes_each :] = 0
    tiles = allocate(n_tiles, n_rows)
    tiles[:] = lanes.reshape(n_rows, n_tiles, LANES).transpose(1, 0, 2)
    return tiles


def network_of(rule: Rule, world: World, output_rule: OutputRule) -> Network:
    """Return the network without hidden nodes that follows a rule."""
    slots = {name: slot for slot, name in enumerate(["bias", *(scale.name for scale in world.inputs)])}
    nodes = [
        Node(node_id, IDENTITY, [(slots[name], weight) for name, weight in weights.items()])
        for node_id, weights in enumerate(rule.weights, len(slots))
    ]
    return Network.from_nodes(nodes, n_inputs=len(world.inputs), n_outputs=len(nodes), rule=output_rule)
