"""Where a diagram's nodes and edges go. It depends on the structure alone, so new weights never move anything."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from statistics import fmean

import networkx as nx
import numpy as np

from neuro.views.diagram.arcs import Arc, route_arcs

Edge = tuple[int, int]

LARGEST_RADIUS = 21.0
_SMALLEST_RADIUS = 11.0
_COLUMN_GAP_IN_RADII = 4.2
_ROW_GAP_IN_RADII = 2.9
_LOOPED_ROW_GAP_IN_RADII = 3.5
_INPUT_GAP = 16.0
_TOP, _BOTTOM = 8.0, 26.0
_TRACK_GAP = 5.0
_CROWDING_COST = 40.0
_SWEEPS = 3
_GOLDEN_RATIO = 0.618


@dataclass(frozen=True)
class Structure:
    """The ids of the nodes that are drawn, and the edges between them. A recurrent edge's source is negated."""

    inputs: tuple[int, ...]
    hidden: tuple[int, ...]
    outputs: tuple[int, ...]
    edges: tuple[Edge, ...]

    def joined(self, other: "Structure") -> "Structure":
        """Return a structure with the parts of both. If their edges would form a cycle, it is this one."""
        edges = tuple(sorted({*self.edges, *other.edges}))
        if not nx.is_directed_acyclic_graph(nx.DiGraph(edges)):
            return self
        inputs, hidden = sorted({*self.inputs, *other.inputs}), sorted({*self.hidden, *other.hidden})
        return Structure(tuple(inputs), tuple(hidden), self.outputs, edges)


@dataclass(frozen=True)
class Layout:
    """A diagram's canvas, and where each node lies on it."""

    width: float
    height: float
    radius: float
    column_gap: float
    positions: dict[int, tuple[float, float]]
    tracks: dict[Edge, float]
    """For an edge that skips columns, the height at which it passes them, clear of their nodes."""
    arcs: dict[Edge, Arc]
    """For a recurrent edge, its curve."""

    def waypoints(self, edge: Edge, *, from_centre: bool = False) -> list[tuple[float, float]]:
        """Return an edge's start, where it joins its track, where it leaves it, and its end.

        Between them it meets no other node. `from_centre` is for an input, which is only a dot.
        """
        source, target = edge
        start_x, start_y = self.positions[source]
        end_x, end_y = self.positions[target]
        start = (start_x if from_centre else start_x + self.radius, start_y)
        end = (end_x - self.radius, end_y)
        if edge not in self.tracks:
            return [start, start, start, end]
        reach = self.column_gap - self.radius
        track = self.tracks[edge]
        return [start, (start_x + reach, track), (end_x - reach, track), end]


@lru_cache(maxsize=64)
def lay_out(structure: Structure, size: tuple[float, float], margins: tuple[float, float]) -> Layout:
    """Return a layout that fills `size`, with `margins` at the left and right.

    A large network gets a larger canvas of the same shape.
    """
    forward = [edge for edge in structure.edges if edge[0] > 0]
    recurrent = [edge for edge in structure.edges if edge[0] < 0]
    graph = nx.DiGraph(forward)
    graph.add_nodes_from((*structure.inputs, *structure.hidden, *structure.outputs))
    columns = _columns(graph, structure)
    column_of = {node: index for index, column in enumerate(columns) for node in column}
    skipping = [edge for edge in forward if column_of[edge[1]] - column_of[edge[0]] > 1]
    heights = _heights(graph, columns, stagger=bool(skipping))

    tallest = max(map(len, columns[1:]))
    row_gap = _LOOPED_ROW_GAP_IN_RADII if recurrent else _ROW_GAP_IN_RADII
    n_gaps = len(columns) - 1
    needed_width = sum(margins) + n_gaps * _COLUMN_GAP_IN_RADII * _SMALLEST_RADIUS
    needed_height = _TOP + _BOTTOM + max(tallest * row_gap * _SMALLEST_RADIUS, len(columns[0]) * _INPUT_GAP)
    growth = max(1, needed_width / size[0], needed_height / size[1])
    width, height = size[0] * growth, size[1] * growth
    column_gap = (width - sum(margins)) / n_gaps
    room = height - _TOP - _BOTTOM
    radius = min(LARGEST_RADIUS * growth, column_gap / _COLUMN_GAP_IN_RADII, room / tallest / row_gap)

    positions = {node: (margins[0] + column_of[node] * column_gap, _TOP + room * y) for node, y in heights.items()}
    tracks = _tracks(skipping, column_of, positions, radius, room)
    # Beyond this corner are the outputs' labels and the legend.
    arcs = route_arcs(recurrent, positions, radius, column_gap, (width - margins[1] + radius, _TOP + room))
    return Layout(width, height, radius, column_gap, positions, tracks, arcs)


def _columns(graph: nx.DiGraph, structure: Structure) -> list[list[int]]:
    layers = nx.topological_generations(graph.subgraph(structure.hidden))
    return [list(structure.inputs), *map(sorted, layers), list(structure.outputs)]


def _heights(graph: nx.DiGraph, columns: list[list[int]], *, stagger: bool) -> dict[int, float]:
    """From 0 to 1. Ordering each hidden column by its neighbours' mean height keeps crossings few."""
    heights: dict[int, float] = {}

    def spread(index: int) -> None:
        # A chain of single nodes would otherwise form one line that every skipping edge has to go around.
        offset = 0.0
        if stagger and 0 < index < len(columns) - 1:
            offset = 0.5 * (index * _GOLDEN_RATIO % 1 - 0.5)
        for rank, node in enumerate(columns[index]):
            heights[node] = (rank + 0.5 + offset) / len(columns[index])

    def neighbours_height(node: int) -> float:
        return fmean([heights[other] for other in nx.all_neighbors(graph, node)] or [1])

    for index in range(len(columns)):
        spread(index)
    for _ in range(_SWEEPS):
        for index in range(1, len(columns) - 1):
            columns[index].sort(key=neighbours_height)
            spread(index)
    return heights


def _tracks(
    edges: list[Edge], column_of: dict[int, int], positions: dict[int, tuple[float, float]], radius: float, room: float
) -> dict[Edge, float]:
    """Shortest edges choose first, each the free track with the least detour and the fewest other edges."""
    levels = np.arange(_TOP / 2, _TOP * 1.5 + room, _TRACK_GAP)
    cost = np.zeros((max(column_of.values()) + 1, len(levels)))
    for node, (_, y) in positions.items():
        cost[column_of[node], abs(levels - y) < radius + 2] = np.inf
        cost[column_of[node], (levels > y) & (levels < y + radius + 16)] += _CROWDING_COST  # The node's caption.
    tracks = {}
    for source, target in sorted(edges, key=lambda edge: column_of[edge[1]] - column_of[edge[0]]):
        passed = cost[column_of[source] + 1 : column_of[target]]
        from_start = abs(levels - positions[source][1])
        from_end = abs(levels - positions[target][1])
        detour = from_start + from_end + 0.2 * abs(from_start - from_end)
        best = int((detour + passed.max(axis=0)).argmin())
        passed[:, best] += _CROWDING_COST
        tracks[source, target] = float(levels[best])
    return tracks


def edge_path(waypoints: list[tuple[float, float]]) -> str:
    """Return an SVG path that is level at every waypoint. All edges have as many, so one can glide into another."""
    curves = (
        f"C{(x0 + x1) / 2:.1f} {y0:.1f} {(x0 + x1) / 2:.1f} {y1:.1f} {x1:.1f} {y1:.1f}"
        for (x0, y0), (x1, y1) in pairwise(waypoints)
    )
    return f"M{waypoints[0][0]:.1f} {waypoints[0][1]:.1f}{''.join(curves)}"
