"""The memetic algorithm's settings."""

from neuro.algorithms.settings import Pool, Settings, pool_setting, setting
from neuro.algorithms.size import Size

MAX_HIDDEN = 100
MAX_CONNECTIONS = 1000
DEFAULT_POOL = ("tanh", "gaussian", "softplus")
"""These are all smooth, and none grows faster than a line."""


class MemeticSettings(Settings):
    """How large the memetic algorithm's networks may grow, and how it searches and fits them."""

    pool: Pool = pool_setting(DEFAULT_POOL, "The functions that new and changed hidden nodes draw from.")
    max_connections: int = setting(
        0,
        "Most connections",
        "No network has more weights than this. With 0 it is 100, or more for a long or wide table.",
        between=(0, MAX_CONNECTIONS),
    )
    parsimony: float = setting(
        0.5,
        "Parsimony",
        "How much evidence, in nats, each connection must bring beyond paying for its own weight.",
        between=(0, 100),
    )
    fit_steps: int = setting(
        10, "Fitting steps", "The most Levenberg–Marquardt steps that a child gets.", between=(1, 100), live=True
    )
    temperature: float = setting(
        1.0, "Temperature", "How readily the search goes on from a worse child.", between=(0, 100), live=True
    )

    def largest_size(self, n_inputs: int, n_outputs: int) -> Size:
        """Return the size of the largest network, which stays small however wide the table is."""
        return Size(MAX_HIDDEN, self.max_connections or MAX_CONNECTIONS, advice="Lower max_connections.")
