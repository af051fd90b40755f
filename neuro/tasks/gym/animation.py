"""An episode's frames, as an animated WebP."""

import io
from collections.abc import Callable, Iterable

import numpy as np
from PIL import Image

_MOST_FRAMES = 200
_LARGEST_SIZE = (400, 400)


def animate(steps: Iterable[object], draw: Callable[[], np.ndarray], steps_per_second: float) -> bytes:
    """Return an animation of what `draw` shows after each step. A long episode keeps fewer frames, evenly spaced."""
    frames: list[Image.Image] = []
    stride = 1
    for index, _ in enumerate(steps):
        if index % stride:
            continue
        frame = Image.fromarray(draw())
        frame.thumbnail(_LARGEST_SIZE)
        frames.append(frame)
        if len(frames) > _MOST_FRAMES:
            frames = frames[::2]
            stride *= 2
    file = io.BytesIO()
    milliseconds = round(1000 * stride / steps_per_second)
    frames[0].save(file, "WEBP", save_all=True, append_images=frames[1:], duration=milliseconds, loop=0, method=0)
    return file.getvalue()
