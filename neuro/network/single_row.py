"""Running a network on one observation at a time, as a fitness function or an agent does."""

from collections.abc import Sequence

import numpy as np

from neuro.network.graph import Network
from neuro.network.rows import tile_rows


class ActiveNetwork:
    """A network that is ready to take observations."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def activate(self, observation: Sequence[float]) -> list[float]:
        """Return the outputs for one observation."""
        return self.network.outputs(tile_rows(np.array([observation], float)))[0].tolist()

    def reset(self) -> None:
        """Clear the network's memory. A feed-forward network has none."""
