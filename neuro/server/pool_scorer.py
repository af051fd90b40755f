"""Scoring one live run in the server's shared workers."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

from neuro.network.graph import Network
from neuro.server.worker_pool import Call, WorkerPool
from neuro.tasks.scorer import Scorer
from neuro.tasks.task import Evaluation, Result, Work

_CALL_SECONDS = 0.25
"""A generation is cut into calls of about this length, so that runs take turns and a long call means a stuck one."""


class Wait(NamedTuple):
    """How long a run has had no answer from its task."""

    seconds: float
    is_queued: bool
    """Whether it has yet to get a worker."""


class PoolScorer:
    """A `Scorer` that never blocks. It calls `on_answer` when there is something to go on with."""

    def __init__(self, pool: WorkerPool, on_answer: Callable[[], None]) -> None:
        self._pool = pool
        self._on_answer = on_answer
        self._call: Call | None = None
        self._batch_size = 1

    @property
    def wait(self) -> Wait | None:
        """The wait for the call that is under way, if there is one."""
        call = self._call
        if call is None or call.future.done():
            return None
        return Wait(time.monotonic() - (call.started_at or call.queued_at), is_queued=call.started_at is None)

    def evaluate(self, networks: Sequence[Network]) -> Work[list[Evaluation]]:
        """Evaluate these networks, a batch at a time."""
        evaluations: list[Evaluation] = []
        while batch := networks[len(evaluations) : len(evaluations) + self._batch_size]:
            evaluations += yield from self._evaluate_batch(batch)
        return evaluations

    def test(self, network: Network) -> Work[float | None]:
        """Return a network's test score."""
        return self._in_worker(lambda worker: worker.test(network))

    def render(self, network: Network) -> Work[bytes]:
        """Return an episode of a network, as an animated WebP."""
        return self._in_worker(lambda worker: worker.render(network))

    def cancel(self) -> None:
        """Drop the call that is under way. If the run goes on, the same call is made again."""
        if self._call:
            self._call.cancel()

    def _evaluate_batch(self, batch: Sequence[Network]) -> Work[list[Evaluation]]:
        evaluations = yield from self._in_worker(lambda worker: worker.evaluate(batch))
        seconds = max(cast(Call, self._call).seconds, 1e-6)
        self._batch_size = max(1, min(int(len(batch) * _CALL_SECONDS / seconds), 4 * self._batch_size, 10_000))
        return evaluations

    def _in_worker(self, work: Callable[[Scorer], Work[Result]]) -> Work[Result]:
        while True:
            call = self._call = self._pool.submit(work)
            call.future.add_done_callback(lambda _: self._on_answer())
            while not (call.future.done() or call.is_cancelled):
                yield True
            if not call.is_cancelled:
                return cast(Result, call.future.result())
