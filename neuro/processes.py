"""Other processes: children that do not outlive their parent, and the workers of a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import psutil

from neuro.errors import UserError

TASK_WORKER_NAME = "neuro-task-worker"
_CONNECT_SECONDS = 10
_LOOK_EVERY_SECONDS = 0.2


def exit_with_parent(parent_id: int) -> None:
    """End this process as soon as its parent has ended, however that happens and whatever this one is doing."""
    threading.Thread(target=_watch, args=(parent_id,), name="neuro-parent-watch", daemon=True).start()


def _watch(parent_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_LOOK_EVERY_SECONDS)
    os._exit(1)


def become_worker(parent_id: int) -> None:
    """Leave it to the parent to stop this process, and end with the parent."""
    # The terminal sends Ctrl-C to the workers too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with_parent(parent_id)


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


@contextmanager
def dask_client(address: str, *, set_as_default: bool = True) -> Iterator[Any]:
    """Connect to the Dask cluster at this address, and wait until it has a worker."""
    try:
        from distributed import Client
    except ImportError:
        raise UserError('--scheduler needs Dask. Install Neuro with its extra: pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=set_as_default)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        client.wait_for_workers(1, _CONNECT_SECONDS * 6)
        yield client
    except (OSError, CancelledError) as error:
        raise UserError(f"The cluster at {address} has no workers, or was lost: {error}") from None
    finally:
        client.close()
