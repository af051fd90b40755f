"""Estimating, from a parent's residuals, which new connections would help, before any child is fitted."""

from typing import NamedTuple

import numpy as np

from neuro.algorithms.memetic.genome import Genome
from neuro.jit.decorators import entry_point
from neuro.jit.lanes import allocate, load, multiply_add, repeated, store, total
from neuro.network.evaluator import Wiring
from neuro.network.gradients import Tape, output_curvature, record_tile, trace_influence
from neuro.network.rows import BIAS, Rows


class Probe(NamedTuple):
    """A network's inside on some rows. Each array is (tiles, slots or nodes, LANES)."""

    values: np.ndarray
    pull: np.ndarray  # how fast the loss falls as each node's sum rises
    curvature: np.ndarray


class Offers(NamedTuple):
    """For each node and each candidate source: what a connection would gain, at what weight, with what bias."""

    gain: np.ndarray
    weight: np.ndarray
    bias: np.ndarray


def probe(genome: Genome, rows: Rows, tape: Tape) -> Probe:
    n_tiles, n_nodes = len(rows.inputs), len(genome.ids)
    found = Probe(
        allocate(n_tiles, genome.first_node + n_nodes), allocate(n_tiles, n_nodes), allocate(n_tiles, n_nodes)
    )
    found.values[:, : genome.first_node] = rows.inputs
    _fill_probe(genome.wiring(), rows, tape, found)
    return found


def offers(found: Probe, nodes: range, candidates: np.ndarray, ridge: float) -> Offers:
    """`candidates` are tiles of values, one column for each possible source."""
    made = Offers(*np.empty((3, len(nodes), candidates.shape[1])))
    _fill_offers(found, nodes.start, candidates, ridge, made)
    return made


@entry_point
def _fill_probe(wiring: Wiring, rows: Rows, tape: Tape, found: Probe) -> None:
    first_node, n_nodes, n_outputs = rows.inputs.shape[1], len(wiring.functions), rows.targets.shape[1]
    for tile in range(len(rows.inputs)):
        place, mask = tile % len(tape.values), load(rows.inputs[tile], BIAS)
        record_tile(wiring, rows, tile, tape, place)
        for slot in range(first_node, first_node + n_nodes):
            store(found.values[tile], slot, load(tape.values[place], slot))
        pull, curvature = found.pull[tile], found.curvature[tile]
        for output in range(n_outputs):
            trace_influence(wiring, first_node, n_nodes - n_outputs + output, tape, place)
            expected = load(tape.expected[place], output)
            residual, bend = load(rows.targets[tile], output) - expected, output_curvature(rows, expected, False)
            for node in range(n_nodes):
                if tape.reaches[node]:
                    influence = load(tape.influence, node) * mask
                    store(pull, node, multiply_add(influence, residual, load(pull, node)))
                    store(curvature, node, multiply_add(influence * influence, bend, load(curvature, node)))


@entry_point
def _fill_offers(found: Probe, first_node: int, candidates: np.ndarray, ridge: float, made: Offers) -> None:
    """One Newton step in the new weight and the node's bias, with all other weights held still."""
    for row in range(len(made.gain)):
        node = first_node + row
        pulls = bends = repeated(0.0)
        for tile in range(len(candidates)):
            pulls, bends = pulls + load(found.pull[tile], node), bends + load(found.curvature[tile], node)
        total_pull, total_bend = total(pulls), total(bends) + 1e-12
        for source in range(candidates.shape[1]):
            along = first = second = repeated(0.0)
            for tile in range(len(candidates)):
                value = load(candidates[tile], source)
                bent = value * load(found.curvature[tile], node)
                along = multiply_add(value, load(found.pull[tile], node), along)
                first, second = first + bent, multiply_add(bent, value, second)
            mean, square = total(first) / total_bend, total(second)
            slope = total(along) - mean * total_pull
            weight = slope / (max(square - mean * mean * total_bend, 1e-5 * square) + ridge)
            made.gain[row, source], made.weight[row, source] = 0.5 * slope * weight, weight
            made.bias[row, source] = -mean * weight
