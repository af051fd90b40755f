"""The curves of recurrent connections. They may lead in any direction, so each ends in an arrowhead."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

# Points are complex numbers here, so that multiplying by one of length 1 turns them.
_BOWS = np.array([1, 1.6, -1.3, 0.6, -1.9, 2.3, -0.75, -2.6])
"""The bows to try, as multiples of the usual one, best first. A negative one goes round the other side."""
_ALONG = np.linspace(0, 1, 25)
_BEZIER = np.array([(1 - _ALONG) ** 3, 3 * _ALONG * (1 - _ALONG) ** 2, 3 * _ALONG**2 * (1 - _ALONG), _ALONG**3])
_LOOP_ENDS = np.exp(1j * np.radians([-18, -62]))
_LOOP_HANDLES = 2.5 * np.exp(1j * np.radians([-12, -62]))
_NODE_MARGIN = 2.0


class Arc(NamedTuple):
    """A cubic Bézier curve."""

    start: complex
    first_handle: complex
    second_handle: complex
    end: complex

    @property
    def path(self) -> str:
        """The curve as an SVG path."""
        return f"M{_written(self.start)}C{' '.join(map(_written, self[1:]))}"

    @property
    def middle(self) -> tuple[float, float]:
        """The point halfway along the curve."""
        point = (self.start + 3 * self.first_handle + 3 * self.second_handle + self.end) / 8
        return point.real, point.imag

    def arrowhead(self, length: float) -> str:
        """Return the SVG path of a triangle whose tip is the curve's end."""
        backwards = length * _direction(self.second_handle - self.end)
        corners = (self.end + backwards * corner for corner in (0, 1 + 0.45j, 1 - 0.45j))
        return f"M{' '.join(map(_written, corners))}Z"


def route_arcs(
    edges: list[tuple[int, int]],
    positions: Mapping[int, tuple[float, float]],
    radius: float,
    column_gap: float,
    corner: tuple[float, float],
) -> dict[tuple[int, int], Arc]:
    """Return an arc for each edge, whose source is negated. It keeps clear of other nodes, and within `corner`."""
    centres = {node: complex(*position) for node, position in positions.items()}
    obstacles = np.array(list(centres.values()))
    reach = radius + _NODE_MARGIN
    arcs = {}
    for source, target in edges:
        start, end = centres[-source], centres[target]
        if start == end:
            points = start + reach * np.array([_LOOP_ENDS[0], *_LOOP_HANDLES, _LOOP_ENDS[1]])
        else:
            candidates = _bowed(start, end, reach, column_gap)
            points = candidates[_collisions(candidates, obstacles, radius + 1, corner).argmin()]
        arcs[source, target] = Arc(*points.tolist())
    return arcs


def _bowed(start: complex, end: complex, reach: float, column_gap: float) -> np.ndarray:
    """Return a curve for each bow. A longer arc bows further, so those within one column nest and do not cross."""
    span = end - start
    bow = 1.2 * reach + 0.75 * column_gap * np.tanh(0.55 * abs(span) / column_gap)
    sideways = _BOWS * bow * 1j * _direction(span)
    first, second = 0.15 * span + sideways, sideways - 0.15 * span
    ends = start + reach * _direction(first), end + reach * _direction(second)
    return np.column_stack([ends[0], start + first, end + second, ends[1]])


def _collisions(curves: np.ndarray, obstacles: np.ndarray, radius: float, corner: tuple[float, float]) -> np.ndarray:
    """Return, for each curve, how many of its points lie on a node or out of bounds."""
    points = curves @ _BEZIER
    is_on_node = (abs(points[:, :, None] - obstacles) < radius).any(axis=2)
    is_outside = (points.real > corner[0]) | (points.imag > corner[1]) | (np.minimum(points.real, points.imag) < 2)
    return (is_on_node | is_outside).sum(axis=1)


def _direction(vector: Any) -> Any:
    return vector / abs(vector)


def _written(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"
