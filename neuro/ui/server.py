"""What all visitors share: the engine's thread and their workbenches. It outlives reloads and page switches."""

import gc
import logging
import sys
import threading
from functools import cache

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.runs.scheduler import Scheduler
from neuro.runs.warm_up import is_compiled, warm_up
from neuro.ui.workbench import Workbench

MAX_WORKBENCHES = 64
"""Past this many browsers, the one that has been away longest loses its runs."""

_SWITCH_SECONDS = 0.001


class Server:
    def __init__(self) -> None:
        self.must_compile = not all(map(is_compiled, ALGORITHMS))
        self.ready = threading.Event()
        self._scheduler = Scheduler()
        self._workbenches: dict[str, Workbench] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._warm_up, name="neuro-warm-up", daemon=True).start()

    def workbench(self, owner: str) -> Workbench:
        with self._lock:
            if owner not in self._workbenches:
                if len(self._workbenches) >= MAX_WORKBENCHES:
                    away_longest = min(self._workbenches, key=lambda key: self._workbenches[key].current.last_watched)
                    self._workbenches.pop(away_longest).current.pause()
                self._workbenches[owner] = Workbench(self._scheduler)
            return self._workbenches[owner]

    def find(self, token: str) -> Workbench | None:
        return next((bench for bench in tuple(self._workbenches.values()) if bench.token == token), None)

    def _warm_up(self) -> None:
        try:
            for algorithm in ALGORITHMS:
                warm_up(algorithm)
        except Exception:
            logging.getLogger(__name__).exception("The engine did not start")
        # The engine needs the GIL briefly between slices, and by default would wait 5 ms for it each time.
        sys.setswitchinterval(_SWITCH_SECONDS)
        # Full collections would otherwise walk every imported module, and stall the page for a tenth of a second.
        gc.freeze()
        self.ready.set()


@cache
def server() -> Server:
    return Server()
