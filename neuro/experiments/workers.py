"""Where replicates run: local processes, or a Dask cluster. A new worker imports this first, so it imports little."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager

import joblib
import psutil

from neuro.collecting import collect_seldom
from neuro.errors import UserError

_NICENESS = 19
_IDLE_WORKER_SECONDS = 30
_CONNECT_SECONDS = 10


def _prepare_worker(politely: bool) -> None:
    collect_seldom()
    if politely:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", _NICENESS))


@contextmanager
def workers(scheduler: str | None, politely: bool) -> Iterator[None]:
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(_dask_client(scheduler))
            stack.enter_context(joblib.parallel_config("dask", wait_for_workers_timeout=60))
        else:
            options = {
                "idle_worker_timeout": _IDLE_WORKER_SECONDS,
                "initializer": _prepare_worker,
                "initargs": (politely,),
            }
            stack.enter_context(joblib.parallel_config("loky", inner_max_num_threads=1, **options))
        yield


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
