"""The car's tracks: random or drawn, each a closed line with a road along it."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter1d

from neuro.errors import UserError
from neuro.tasks.worlds import floor
from neuro.tasks.worlds.world import Drawing

ROAD_WIDTH = 10.0
_MARGIN = ROAD_WIDTH / 2 + 1
_N_POINTS = 800
_SMOOTHING = 3.0
"""In metres. It rounds corners."""
_SHORTEST = 80.0
_LONGEST = 500.0


class Track(NamedTuple):
    """A road's middle line, as evenly spaced points."""

    points: np.ndarray
    length: float

    def heading_at(self, index: int) -> float:
        """Return the road's direction at one of its points."""
        across, up = self.points[(index + 1) % len(self.points)] - self.points[index - 1]
        return float(np.arctan2(up, across))

    def straightest(self, indices: np.ndarray) -> int:
        """Return the one of these points around which the road bends least."""
        reach = round(ROAD_WIDTH / self.length * len(self.points))
        chords = self.points[(indices + reach) % len(self.points)] - self.points[(indices - reach) % len(self.points)]
        return int(indices[np.hypot(*chords.T).argmax()] % len(self.points))

    def maps(self) -> np.ndarray:
        """Return the map of its walls, and after it one of the share of a lap at which each cell lies."""
        nearest = np.full((floor.ROWS, floor.COLUMNS), -1)
        columns, rows = (self.points * floor.CELLS_PER_METRE).astype(int).T
        nearest[rows, columns] = np.arange(len(self.points))
        on_line = distance_transform_edt(nearest < 0, return_distances=False, return_indices=True)
        indices = nearest[tuple(on_line)].ravel()
        to_wall = ROAD_WIDTH / 2 - np.hypot(*(floor.cell_centres() - self.points[indices]).T)
        return np.concatenate([to_wall, indices / len(self.points)], dtype=np.float32)


def random_track(random: np.random.Generator) -> Track:
    """Return a loop around the middle of the floor, with random bends."""
    size = np.array([floor.WIDTH, floor.HEIGHT])
    while True:
        n_corners = random.integers(9, 14)
        angles = (np.arange(n_corners) + random.uniform(0, 0.6, n_corners)) * 2 * np.pi / n_corners
        corners = random.uniform(0.3, 1, (n_corners, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
        filling = (corners - corners.min(axis=0)) / np.ptp(corners, axis=0)
        track = _smoothed(_MARGIN + filling * (size - 2 * _MARGIN), 1.5 * _SMOOTHING)
        if not _touches_itself(track):
            return track


def drawn_track(drawing: Drawing) -> Track:
    """Return the track through the points of a drawing, whose end is joined to its start."""
    corners = np.array(drawing, float).clip(_MARGIN, [floor.WIDTH - _MARGIN, floor.HEIGHT - _MARGIN])
    length = _distances(corners)[-1]
    if length < _SHORTEST:
        raise UserError("That track is too short. Draw a larger loop.")
    if length > _LONGEST:
        raise UserError(f"That track is too long. It can be {_LONGEST:.0f} metres at most.")
    track = _smoothed(corners, _SMOOTHING)
    if _touches_itself(track):
        raise UserError("That track crosses or touches itself, or has too sharp a corner. Leave room for the road.")
    return track


def _smoothed(corners: np.ndarray, metres: float) -> Track:
    rough = _evenly_spaced(corners)
    return _evenly_spaced(gaussian_filter1d(rough.points, metres / rough.length * _N_POINTS, axis=0, mode="wrap"))


def _distances(corners: np.ndarray) -> np.ndarray:
    """Return the distance along a loop to each corner, and last all the way round."""
    return np.cumsum([0, *np.hypot(*(np.roll(corners, -1, axis=0) - corners).T)])


def _evenly_spaced(corners: np.ndarray) -> Track:
    distances = _distances(corners)
    even = np.linspace(0, distances[-1], _N_POINTS, endpoint=False)
    points = np.column_stack([np.interp(even, distances, [*axis, axis[0]]) for axis in corners.T])
    return Track(points, float(distances[-1]))


def _touches_itself(track: Track) -> bool:
    """Return whether two parts of the road overlap that are not on the same bend, so that a car could cut across."""
    points = track.points[::8]
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    steps = abs(np.arange(len(points))[:, None] - np.arange(len(points)))
    along = np.minimum(steps, len(points) - steps) * track.length / len(points)
    return bool(((apart < ROAD_WIDTH + 1) & (along > 3 * ROAD_WIDTH)).any())
