"""Processes that each hold a copy of a task: local ones, or the workers of a Dask cluster."""

import io
import marshal
import os
import sys
import threading
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from types import CodeType
from typing import Any, Protocol

import cloudpickle
from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.backend.context import LokyContext
from joblib.externals.loky.backend.utils import kill_process_tree

from neuro.network.graph import Network
from neuro.processes import TASK_WORKER_NAME, become_worker, dask_client, interrupts_deferred
from neuro.tasks.failures import task_error
from neuro.tasks.loading import allow_imports_beside
from neuro.tasks.task import Task, TaskError


class Pool(Protocol):
    """Processes that call a task's methods."""

    size: int
    """How many calls can run at once."""

    def submit(self, method: str, networks: list[Network]) -> Future[list[Any]]:
        """Return the future results of the task's method for each of these networks."""

    def close(self) -> None:
        """Give up the processes, whatever they are doing."""


def open_pool(task: Task, jobs: int, scheduler: str | None) -> Pool:
    """Return a pool on the cluster at `scheduler`, or else one of `jobs` local processes. This may take a while."""
    pickled = io.BytesIO()
    try:
        _Pickler(pickled).dump(task)
    except Exception as error:
        raise TaskError(
            f"{task.label} cannot be sent to another process: {error}. "
            "Create such an object inside the function that uses it."
        ) from error
    copy = _TaskCopy(pickled.getvalue(), task.source_file)
    return _ClusterPool(copy, scheduler) if scheduler else _LocalPool(copy, jobs)


class _Pickler(cloudpickle.Pickler):
    """A pickler that keeps the name of each function's file, which cloudpickle drops and error messages need."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


class _TaskCopy:
    """A pickled task. Each thread that calls it unpickles its own, because a Dask worker has several."""

    def __init__(self, pickled: bytes, source_file: Path | None) -> None:
        self._pickled = pickled
        self._source_file = source_file
        self._of_thread = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return _TaskCopy, (self._pickled, self._source_file)

    def call(self, method: str, networks: list[Network]) -> list[Any]:
        try:
            if not hasattr(self._of_thread, "task"):
                if self._source_file:
                    allow_imports_beside(self._source_file)
                self._of_thread.task = cloudpickle.loads(self._pickled)
            return [getattr(self._of_thread.task, method)(network) for network in networks]
        except BaseException as error:
            failure = task_error(error)
        raise failure  # Outside the handler, so that the user's exception need not be pickled along with it.


_copy_in_worker: _TaskCopy


def _prepare_worker(parent_id: int, copy: _TaskCopy) -> None:
    global _copy_in_worker
    _copy_in_worker = copy
    become_worker(parent_id)
    # The parent's standard output may be JSON, which the user's prints must not break.
    os.dup2(2, 1)
    sys.stdout = sys.stderr


def _call_in_worker(method: str, networks: list[Network]) -> list[Any]:
    return _copy_in_worker.call(method, networks)


class _ListingContext(LokyContext):
    """A context that lists the processes that it makes."""

    def __init__(self) -> None:
        self.processes: list[Any] = []

    def Process(self, **options: Any) -> Any:
        self.processes.append(LokyContext.Process(name=TASK_WORKER_NAME, **options))
        return self.processes[-1]


class _LocalPool:
    def __init__(self, copy: _TaskCopy, jobs: int) -> None:
        self.size = jobs
        self._context = _ListingContext()
        self._executor = ProcessPoolExecutor(
            jobs, context=self._context, initializer=_prepare_worker, initargs=(os.getpid(), copy)
        )
        with interrupts_deferred():
            self._executor.submit(os.getpid)  # The first call starts the processes.

    def submit(self, method: str, networks: list[Network]) -> Future[list[Any]]:
        return self._executor.submit(_call_in_worker, method, networks)

    def close(self) -> None:
        # loky's own shutdown(kill_workers=True) raises in its thread when more calls wait than its queue holds.
        for process in self._context.processes:
            if process.is_alive():
                kill_process_tree(process)


class _ClusterPool:
    def __init__(self, copy: _TaskCopy, scheduler: str) -> None:
        with ExitStack() as stack:
            client = stack.enter_context(dask_client(scheduler, set_as_default=False))
            self.size = sum(client.nthreads().values())
            self._executor = client.get_executor(pure=False)
            # The scheduler keeps a call's arguments, so the task outlives any worker. Scattered data would not.
            self._copy = client.submit(lambda: copy, pure=False)
            self._connection = stack.pop_all()

    def submit(self, method: str, networks: list[Network]) -> Future[list[Any]]:
        return self._executor.submit(_TaskCopy.call, self._copy, method, networks)

    def close(self) -> None:
        self._connection.close()
