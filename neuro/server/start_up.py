"""Starting the engine in the background. This module imports little, so the browser loads the page meanwhile."""

import gc
import importlib
import logging
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from neuro.server.addresses import announce

_SWITCH_SECONDS = 0.0005
_YOUNG_OBJECTS = 5000

imported = threading.Event()
"""Nothing else may import the engine before this is set, because two threads can trip over circular imports."""
compiling = threading.Event()
ready = threading.Event()


@asynccontextmanager
async def start_engine(app: object) -> AsyncIterator[None]:
    """The app's lifespan: start the engine, and at the end save what is running."""
    threading.Thread(target=_start, name="neuro-start-up", daemon=True).start()
    announce()
    try:
        yield
    finally:  # A second Ctrl-C cancels the lifespan.
        server = sys.modules.get("neuro.server.state")
        if server and imported.is_set():
            server.shut_down()


def _start() -> None:
    # The engine needs the GIL briefly between slices, and by default would wait 5 ms for it each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Collecting while importing finds nothing, and takes a fifth of the time.
    gc.disable()
    try:
        from neuro.algorithms.catalogue import ALGORITHMS
        from neuro.runs.warm_up import compile_in_other_processes, is_compiled, warm_up

        importlib.import_module("neuro.server.endpoints")
        if not all(map(is_compiled, ALGORITHMS)):
            compiling.set()
        imported.set()
        compile_in_other_processes()
        for algorithm in ALGORITHMS:
            warm_up(algorithm)
    except Exception:
        logging.getLogger(__name__).exception("The engine did not start")
    # Full collections would otherwise walk every imported module, and stall the page for a tenth of a second.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    gc.enable()
    imported.set()
    ready.set()
