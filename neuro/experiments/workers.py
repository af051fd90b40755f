"""Where replicates run: local processes, or a Dask cluster. A new worker imports this first, so it imports little."""

import os
import signal
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from multiprocessing import active_children, resource_tracker

import joblib
import psutil

from neuro.errors import UserError
from neuro.gc_tuning import collect_seldom
from neuro.runs.processes import exit_with_parent

_NICENESS = 19
_IDLE_WORKER_SECONDS = 30
_CONNECT_SECONDS = 10


def _prepare_worker(parent_id: int, politely: bool) -> None:
    # The terminal sends Ctrl-C to the workers too, but it is for their parent to stop them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with_parent(parent_id)
    collect_seldom()
    if politely:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", _NICENESS))


@contextmanager
def workers(scheduler: str | None, politely: bool) -> Iterator[None]:
    """Make joblib use the Dask cluster at `scheduler`, or else local processes."""
    warnings.filterwarnings("ignore", ".*adjusting the input task iterator", UserWarning)  # joblib's note on a stop.
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(_dask_client(scheduler))
            stack.enter_context(joblib.parallel_config("dask", wait_for_workers_timeout=60))
        else:
            options = {
                "idle_worker_timeout": _IDLE_WORKER_SECONDS,
                "initializer": _prepare_worker,
                "initargs": (os.getpid(), politely),
            }
            stack.enter_context(joblib.parallel_config("loky", inner_max_num_threads=1, **options))
        yield


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    """Block Ctrl-C in this thread. Workers that start meanwhile inherit that, so it cannot break their imports."""
    if os.name != "posix":
        yield
        return
    resource_tracker.ensure_running()  # The first worker would start it, and starting it lifts the block.
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def end_local_workers() -> None:
    """End this process's workers at once, whatever they are doing."""
    # loky's own shutdown(kill_workers=True) raises in its thread when more tasks wait than its queue holds.
    for worker in active_children():
        worker.terminate()


@contextmanager
def _dask_client(address: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError('--scheduler needs Dask. Install Neuro with its extra: pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, _CONNECT_SECONDS * 6)
            yield
        except (OSError, CancelledError) as error:
            raise UserError(f"The cluster at {address} has no workers, or was lost: {error}") from None
