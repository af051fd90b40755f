"""Scoring networks in other processes, so that it can use more cores, and can be stopped whatever it does."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import Any, Self

from neuro.errors import UserError, check_range
from neuro.network.graph import Network
from neuro.tasks.pools import Pool, open_pool
from neuro.tasks.task import Evaluation, Task, TaskError, Work

JOBS_RANGE = (1, 1024)
_BATCHES_PER_WORKER = 6
"""With more batches, workers wait less for the slowest one. With fewer, less time goes into messages."""


class WorkerScorer:
    """A scorer that works in `jobs` processes of its own, or on the Dask cluster at `scheduler`.

    The processes start when they are first needed, and again after `close`. Work waits for them for at most
    `wait_seconds` before it yields.
    """

    def __init__(self, task: Task, jobs: int, *, scheduler: str | None = None, wait_seconds: float = 0.05) -> None:
        self._task = task
        self._jobs = check_range("jobs", jobs, JOBS_RANGE)
        self._scheduler = scheduler
        self._wait_seconds = wait_seconds
        self._pool: Future[Pool] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def evaluate(self, networks: Sequence[Network]) -> Work[list[Evaluation]]:
        """Evaluate these networks, and return their results in the same order."""
        return self._call("evaluate", list(networks))

    def test(self, network: Network) -> Work[float | None]:
        """Return a network's test score."""
        [score] = yield from self._call("test", [network])
        return score

    def render(self, network: Network) -> Work[bytes]:
        """Return one episode of a network as an animated WebP."""
        [animation] = yield from self._call("render", [network])
        return animation

    def close(self) -> None:
        """Kill the processes, or leave the cluster. Unfinished work starts again if it is resumed."""
        pool, self._pool = self._pool, None
        if pool:
            pool.add_done_callback(_close_pool)

    def _call(self, method: str, networks: list[Network]) -> Work[list[Any]]:
        while True:
            if self._pool is None:
                self._pool = _in_background(lambda: open_pool(self._task, self._jobs, self._scheduler))
            pool = self._pool
            try:
                return (yield from self._call_on(pool, method, networks))
            except Exception as error:
                if pool is not self._pool:
                    continue  # `close` ended this pool, so the task is not at fault.
                self.close()
                if isinstance(error, UserError):
                    raise
                raise self._loss_of_worker() from error

    def _call_on(self, opening: Future[Pool], method: str, networks: list[Network]) -> Work[list[Any]]:
        pool = yield from self._result(opening, opening)
        size = max(len(networks) // (pool.size * _BATCHES_PER_WORKER), 1)
        batches = [pool.submit(method, networks[start : start + size]) for start in range(0, len(networks), size)]
        results = []
        for batch in batches:
            results += yield from self._result(batch, opening)
        return results

    def _result(self, future: Future[Any], pool: Future[Pool]) -> Work[Any]:
        """Wait for a future, for as long as its pool is the one in use."""
        while not future.done():
            if pool is not self._pool:
                raise ConnectionAbortedError
            if not wait([future], self._wait_seconds).done:
                yield True
        return future.result()

    def _loss_of_worker(self) -> TaskError:
        cause = "The task may have crashed it, or used up the memory."
        if self._scheduler:
            cause += f" The cluster at {self._scheduler} may also be lost, or lack this version of Neuro."
        return TaskError(f"A process that was scoring {self._task.label} ended without an answer. {cause}")


def _in_background(start: Callable[[], Pool]) -> Future[Pool]:
    """Return the future result of a call on a thread that does not hold up the program's exit."""
    future: Future[Pool] = Future()

    def call() -> None:
        try:
            future.set_result(start())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=call, name="neuro-pool-start", daemon=True).start()
    return future


def _close_pool(opened: Future[Pool]) -> None:
    if not opened.exception():
        opened.result().close()
