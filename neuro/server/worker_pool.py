"""A few worker processes that all runs of the server's task share, one short call at a time."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from neuro.tasks.scorer import Scorer
from neuro.tasks.task import Task, TaskError, Work
from neuro.tasks.workers import WorkerScorer

IDLE_SECONDS = 60.0
"""A process that has had nothing to do for this long is closed."""
OVERDUE_SECONDS = 15.0
"""Once a call has queued for this long, one that has been running all that time is ended to make room for it."""

_GRACE_SECONDS = 1.0
"""A call that is no longer wanted may take this long in all. Most finish sooner, and their process is kept."""
_LOOK_EVERY_SECONDS = 0.5


@dataclass(eq=False)
class Call:
    """One piece of work for a worker process."""

    work: Callable[[Scorer], Work[Any]]
    future: Future[Any] = field(init=False)
    queued_at: float = field(default_factory=time.monotonic)
    started_at: float | None = None
    seconds: float = 0.0
    """How long it has been running, or how long it took."""
    is_cancelled: bool = False
    is_overdue: bool = False

    def cancel(self) -> None:
        """Drop the call, and end its process unless it is about to finish."""
        self.is_cancelled = True
        self.future.cancel()


class WorkerPool:
    """At most `size` processes for one task. They start when they are needed, and calls are served in order."""

    def __init__(self, task: Task, size: int) -> None:
        self._task = task
        self._threads = ThreadPoolExecutor(size, "neuro-worker")
        self._idle: list[tuple[WorkerScorer, float]] = []
        self._calls: list[Call] = []
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._supervise, name="neuro-worker-pool", daemon=True).start()

    def submit(self, work: Callable[[Scorer], Work[Any]]) -> Call:
        """Queue some work, and return at once."""
        call = Call(work)
        with self._lock:
            call.future = self._threads.submit(self._run, call)
            self._calls.append(call)
        call.future.add_done_callback(lambda _: self._forget(call))
        return call

    def close(self) -> None:
        """End every process."""
        self._closed.set()
        self._threads.shutdown(cancel_futures=True)
        self._close_idle(0)

    def _forget(self, call: Call) -> None:
        with self._lock:
            self._calls.remove(call)

    def _run(self, call: Call) -> Any:
        with self._lock:
            # The one that was used last, so that the others go idle when there is little to do.
            worker = self._idle.pop()[0] if self._idle else WorkerScorer(self._task, 1)
        call.started_at = time.monotonic()
        try:
            work = call.work(worker)
            while True:
                next(work)
                call.seconds = time.monotonic() - call.started_at
                self._check_wanted(call)
        except StopIteration as finished:
            call.seconds = time.monotonic() - call.started_at
            with self._lock:
                self._idle.append((worker, time.monotonic()))
            return finished.value
        except BaseException:
            worker.close()
            raise

    def _check_wanted(self, call: Call) -> None:
        if self._closed.is_set() or (call.is_cancelled and call.seconds > _GRACE_SECONDS):
            raise CancelledError
        if call.is_overdue:
            raise TaskError(f"The task gave no answer in {call.seconds:.0f} s, and other runs needed its worker.")

    def _supervise(self) -> None:
        while not self._closed.wait(_LOOK_EVERY_SECONDS):
            self._close_idle(IDLE_SECONDS)
            self._make_room()

    def _close_idle(self, seconds: float) -> None:
        with self._lock:
            cutoff = time.monotonic() - seconds
            unused = [worker for worker, since in self._idle if since <= cutoff]
            self._idle = [(worker, since) for worker, since in self._idle if since > cutoff]
        for worker in unused:
            worker.close()

    def _make_room(self) -> None:
        cutoff = time.monotonic() - OVERDUE_SECONDS
        with self._lock:
            if any(call.started_at is None and call.queued_at < cutoff for call in self._calls):
                longest = max(self._calls, key=lambda call: call.seconds)
                longest.is_overdue = longest.seconds > OVERDUE_SECONDS
