"""The function that evaluates a node. Its source is copied into every Python export."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neuro.network.activations import LIMIT


def node(function: Callable[[Any], Any], one: np.ndarray, *links: tuple[float, np.ndarray]) -> np.ndarray:
    """Return a node's output. Its sum is in float32, rounded once for each link, as a fused multiply-add does."""
    total = np.zeros_like(one)
    for weight, source in links:
        total = (float(np.float32(weight)) * source.astype(np.float64) + total).astype(np.float32)
    return function(np.clip(total, -LIMIT, LIMIT)).astype(np.float32)
