"""What all visitors share: the engine's thread and their workbenches. It outlives reloads and page switches."""

import threading

from neuro.runs.scheduler import Scheduler
from neuro.ui.owner import current_owner
from neuro.ui.workbench import Workbench

MAX_WORKBENCHES = 64
"""Past this many browsers, the one that has been away longest loses its runs."""

_scheduler = Scheduler()
_workbenches: dict[str, Workbench] = {}
_lock = threading.Lock()


def my_workbench() -> Workbench:
    owner = current_owner()
    with _lock:
        if owner not in _workbenches:
            if len(_workbenches) >= MAX_WORKBENCHES:
                away_longest = min(_workbenches, key=lambda key: _workbenches[key].current.last_watched)
                _workbenches.pop(away_longest).current.pause()
            _workbenches[owner] = Workbench(_scheduler)
        return _workbenches[owner]


def find_workbench(token: str) -> Workbench | None:
    return next((bench for bench in tuple(_workbenches.values()) if bench.token == token), None)
