"""How large a run can get, and the limits on that."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from neuro.errors import UserError


class Size(NamedTuple):
    """The most that one network can have, and how many networks there are at once."""

    hidden_nodes: int
    connections: int
    population: int = 1
    advice: str = ""
    """A sentence that says how to make it smaller."""


def layered_connections(n_inputs: int, hidden: tuple[int, ...], n_outputs: int) -> int:
    """Return the number of weights when every neuron has a bias and reads the whole layer before it."""
    return sum((1 + before) * after for before, after in pairwise((n_inputs, *hidden, n_outputs)))


@dataclass(frozen=True)
class SizeLimit:
    """The largest `Size` that is allowed. A part that is None has no limit of its own."""

    total_connections: int
    """Over the whole population."""
    connections: int
    hidden_nodes: int | None = None
    population: int | None = None
    reason: str = ""

    def check(self, size: Size) -> None:
        """Raise a `UserError` if the size is past this limit."""
        if excess := self._excess(size):
            raise UserError(f"{excess} {size.advice} {self.reason}".strip())

    def _excess(self, size: Size) -> str:
        if size.connections > self.connections:
            return f"A network can have at most {self.connections:,} connections, not {size.connections:,}."
        if self.hidden_nodes and size.hidden_nodes > self.hidden_nodes:
            return f"A network can have at most {self.hidden_nodes:,} hidden nodes, not {size.hidden_nodes:,}."
        if self.population and size.population > self.population:
            return f"The population can be at most {self.population:,}, not {size.population:,}."
        if size.population * size.connections > self.total_connections:
            return (
                f"With up to {size.connections:,} connections in each network, "
                f"the population can be at most {self.total_connections // size.connections:,}."
            )
        return ""


RUN_LIMIT = SizeLimit(total_connections=8_000_000, connections=8_000_000)
"""The limit for every run. It is about as much as a run file can store."""
