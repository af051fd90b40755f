"""Pictures that networks draw, one pixel at a time. A person picks among them."""

from functools import lru_cache

import numpy as np

from neuro.network.graph import Network
from neuro.network.rows import Rows, tile_rows
from neuro.tasks.fitness import unscaled_encoder
from neuro.tasks.metric import Metric
from neuro.tasks.task import Evaluation, Task

_TINTS = np.array([[0.6, 0.6, 0.5], [0.9, -0.2, -0.1], [0.45, 0.2, -0.6]], np.float32)
"""What each output adds to red, green and blue."""
_SAMPLED_SIDE = 40


class PictureTask(Task):
    """The task of drawing a picture that someone likes. Its score only weeds out dull pictures from the first ones."""

    label = "pictures"
    metric = Metric("score", "Picked by hand", higher_is_better=True)
    encoder = unscaled_encoder(["x", "y", "distance"], ["light", "red", "yellow"])
    is_picked_by_hand = True

    def evaluate(self, network: Network) -> Evaluation:
        """Return a score that is low for a picture that is flat, a mere gradient, grey or noise."""
        picture = colours(network, square_rows(_SAMPLED_SIDE)).reshape(_SAMPLED_SIDE, _SAMPLED_SIDE, 3) / 255
        # A gradient has no second differences, and stripes have them in one direction only.
        bends = [abs(np.diff(picture, 2, axis)).mean() for axis in (0, 1)]
        detail = min(bends) * np.exp(-max(bends) / 0.07)
        tints = picture - picture.mean(axis=2, keepdims=True)
        score = float(detail * picture.mean(axis=2).std() * tints.std(axis=(0, 1)).mean())
        return Evaluation(score, -score)


PICTURES = PictureTask()


def strip_rows(side: int, top: int, height: int) -> Rows:
    """Return the inputs of some lines of a square picture, row by row. x runs from -1 to 1, and y from 1 to -1."""
    centres = (2 * np.arange(side) + 1 - side) / side
    x, y = np.meshgrid(centres, -centres[top : top + height])
    return tile_rows(np.column_stack([x.ravel(), y.ravel(), np.hypot(x, y).ravel()]))


@lru_cache(maxsize=4)
def square_rows(side: int) -> Rows:
    """Return the inputs of a whole picture, which has to be a small one."""
    return strip_rows(side, 0, side)


def colours(network: Network, rows: Rows) -> np.ndarray:
    """Return the red, green and blue of each row, from 0 to 255."""
    sums = network.outputs(rows) @ _TINTS
    levels = sums / np.sqrt(1 + sums * sums)  # This nears its ends slowly, so bright and dark parts keep their shading.
    return (128 + 127.49 * levels).astype(np.uint8)
