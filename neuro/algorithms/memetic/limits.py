"""How many connections the networks for a table may have."""

from neuro.network.rows import Rows

MAX_LINEAR_LINKS = 700


def automatic_limit(rows: Rows) -> int:
    """Return 100 connections, or more where a long table can support them or a linear model would need them."""
    return max(100, min(rows.n_rows // 20, 300), linear_links(rows) + 30)


def linear_links(rows: Rows) -> int:
    """Return the size of the linear model that the search opens with."""
    return min((rows.n_inputs + 1) * rows.n_outputs, MAX_LINEAR_LINKS)
