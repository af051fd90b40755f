"""Where a task's scoring is done."""

from collections.abc import Sequence
from typing import Protocol

from neuro.network.graph import Network
from neuro.tasks.task import Evaluation, Task, Work


class Scorer(Protocol):
    """Something that calls a task's `evaluate`, `test` and `render`. Where it does that never changes the result."""

    def evaluate(self, networks: Sequence[Network]) -> Work[list[Evaluation]]:
        """Evaluate these networks, and return their results in the same order."""

    def test(self, network: Network) -> Work[float | None]:
        """Return a network's test score."""

    def render(self, network: Network) -> Work[bytes]:
        """Return one episode of a network as an animated WebP."""


class LocalScorer:
    """A scorer that does the work on the calling thread."""

    def __init__(self, task: Task) -> None:
        self._task = task

    def evaluate(self, networks: Sequence[Network]) -> Work[list[Evaluation]]:
        """Evaluate these networks."""
        return self._task.evaluate_all(networks)

    def test(self, network: Network) -> Work[float | None]:
        """Return a network's test score."""
        yield False
        return self._task.test(network)

    def render(self, network: Network) -> Work[bytes]:
        """Return one episode of a network as an animated WebP."""
        yield False
        return self._task.render(network)
