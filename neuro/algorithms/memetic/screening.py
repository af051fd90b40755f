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
    """A network's values and its loss's derivatives on some rows. Each array is (tiles, slots or nodes, LANES)."""

    values: np.ndarray
    downhill: np.ndarray  # how fast the loss falls as each node's sum rises
    curvature: np.ndarray  # the second derivative of the loss by each node's sum


class LinkEstimates(NamedTuple):
    """For each node and each candidate source, what a connection would gain, and its best weight and bias."""

    gain: np.ndarray
    weight: np.ndarray
    bias: np.ndarray


def probe_genome(genome: Genome, rows: Rows, tape: Tape) -> Probe:
    """Run a genome forward and backward on these rows, and return what every node saw."""
    n_tiles = len(rows.inputs)
    n_nodes = len(genome.ids)
    probe = Probe(
        allocate(n_tiles, genome.first_node + n_nodes), allocate(n_tiles, n_nodes), allocate(n_tiles, n_nodes)
    )
    probe.values[:, : genome.first_node] = rows.inputs
    _fill_probe(genome.wiring(), rows, tape, probe)
    return probe


def estimate_links(probe: Probe, nodes: range, candidates: np.ndarray, ridge: float) -> LinkEstimates:
    """Estimate a connection into each of these nodes from each candidate, which is a column of tiles of values."""
    estimates = LinkEstimates(*np.empty((3, len(nodes), candidates.shape[1])))
    _fill_estimates(probe, nodes.start, candidates, ridge, estimates)
    return estimates


@entry_point
def _fill_probe(wiring: Wiring, rows: Rows, tape: Tape, probe: Probe) -> None:
    first_node = rows.inputs.shape[1]
    n_nodes = len(wiring.functions)
    n_outputs = rows.targets.shape[1]
    for tile in range(len(rows.inputs)):
        place = tile % len(tape.values)
        mask = load(rows.inputs[tile], BIAS)
        record_tile(wiring, rows, tile, tape, place)
        for slot in range(first_node, first_node + n_nodes):
            store(probe.values[tile], slot, load(tape.values[place], slot))
        downhill = probe.downhill[tile]
        curvature = probe.curvature[tile]
        for output in range(n_outputs):
            trace_influence(wiring, first_node, n_nodes - n_outputs + output, tape, place)
            expected = load(tape.expected[place], output)
            residual = load(rows.targets[tile], output) - expected
            loss_curvature = output_curvature(rows, expected, False)
            for node in range(n_nodes):
                if tape.reaches[node]:
                    influence = load(tape.influence, node) * mask
                    store(downhill, node, multiply_add(influence, residual, load(downhill, node)))
                    store(curvature, node, multiply_add(influence * influence, loss_curvature, load(curvature, node)))


@entry_point
def _fill_estimates(probe: Probe, start: int, candidates: np.ndarray, ridge: float, estimates: LinkEstimates) -> None:
    """Take one Newton step in the new weight and the node's bias, with all other weights held still."""
    for row in range(len(estimates.gain)):
        node = start + row
        downhill_sum = curvature_sum = repeated(0.0)
        for tile in range(len(candidates)):
            downhill_sum = downhill_sum + load(probe.downhill[tile], node)
            curvature_sum = curvature_sum + load(probe.curvature[tile], node)
        total_downhill = total(downhill_sum)
        total_curvature = total(curvature_sum) + 1e-12
        for source in range(candidates.shape[1]):
            products = weighted_sum = weighted_squares = repeated(0.0)
            for tile in range(len(candidates)):
                value = load(candidates[tile], source)
                weighted = value * load(probe.curvature[tile], node)
                products = multiply_add(value, load(probe.downhill[tile], node), products)
                weighted_sum = weighted_sum + weighted
                weighted_squares = multiply_add(weighted, value, weighted_squares)
            mean = total(weighted_sum) / total_curvature
            square = total(weighted_squares)
            slope = total(products) - mean * total_downhill
            weight = slope / (max(square - mean * mean * total_curvature, 1e-5 * square) + ridge)
            estimates.gain[row, source] = 0.5 * slope * weight
            estimates.weight[row, source] = weight
            estimates.bias[row, source] = -mean * weight
