"""Where replicates run: local processes, or a Dask cluster. A new worker imports this first, so it imports little."""

import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import active_children

import joblib
import psutil

from neuro.gc_tuning import collect_seldom
from neuro.processes import TASK_WORKER_NAME, become_worker, dask_client

_NICENESS = 19
_IDLE_WORKER_SECONDS = 30


def _prepare_worker(parent_id: int, politely: bool) -> None:
    become_worker(parent_id)
    collect_seldom()
    if politely:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", _NICENESS))


@contextmanager
def workers(scheduler: str | None, politely: bool) -> Iterator[None]:
    """Make joblib use the Dask cluster at `scheduler`, or else local processes."""
    warnings.filterwarnings("ignore", ".*adjusting the input task iterator", UserWarning)  # joblib's note on a stop.
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(dask_client(scheduler))
            stack.enter_context(joblib.parallel_config("dask", wait_for_workers_timeout=60))
        else:
            options = {
                "idle_worker_timeout": _IDLE_WORKER_SECONDS,
                "initializer": _prepare_worker,
                "initargs": (os.getpid(), politely),
            }
            stack.enter_context(joblib.parallel_config("loky", inner_max_num_threads=1, **options))
        yield


def end_local_workers() -> None:
    """End this process's workers at once, whatever they are doing. Those that score a live run's task go on."""
    # loky's own shutdown(kill_workers=True) raises in its thread when more tasks wait than its queue holds.
    for worker in active_children():
        if worker.name != TASK_WORKER_NAME:
            worker.terminate()
