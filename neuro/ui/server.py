"""What all visitors share: the engine's thread, the store and their workbenches. It outlives reloads."""

import os
import threading
from pathlib import Path
from weakref import WeakKeyDictionary

from neuro.experiments.store import ExperimentStore
from neuro.paths import OPEN_RUN_VARIABLE, home
from neuro.runs.keeper import Keeper
from neuro.runs.run_file import read_run_file
from neuro.runs.scheduler import Scheduler
from neuro.runs.store import Store, Visitor
from neuro.ui.addresses import is_local_only
from neuro.ui.compare.desk import Desk
from neuro.ui.laboratory import Laboratory
from neuro.ui.owner import browser_id, has_owner_link
from neuro.ui.shelf import Shelf
from neuro.ui.widgets import attempt
from neuro.ui.workbench import Workbench

MAX_WORKBENCHES = 64
"""Past this many browsers, the one that has been away longest has its runs saved and closed."""

_scheduler = Scheduler()
_keeper = Keeper(Store(home()))
_laboratory = Laboratory(ExperimentStore(_keeper.store))
_desks: WeakKeyDictionary[Workbench, Desk] = WeakKeyDictionary()
_workbenches: dict[str, Workbench] = {}
_lock = threading.Lock()


def my_workbench() -> Workbench:
    visitor = Visitor(browser_id(), has_owner_link())
    with _lock:
        is_new = visitor.id not in _workbenches
        if is_new:
            if len(_workbenches) >= MAX_WORKBENCHES:
                _workbenches.pop(min(_workbenches, key=lambda key: _workbenches[key].current.last_watched)).close()
            _workbenches[visitor.id] = Workbench(_scheduler, Shelf(_keeper, visitor))
        workbench = _workbenches[visitor.id]
    workbench.shelf.visitor = visitor
    if is_new and (path := os.environ.get(OPEN_RUN_VARIABLE)) and (visitor.sees_all or is_local_only()):
        attempt(lambda: workbench.open_file(read_run_file(Path(path), Path(path).name)))
    return workbench


def my_desk() -> Desk:
    workbench = my_workbench()
    if workbench not in _desks:
        _desks[workbench] = Desk(_laboratory, workbench.shelf)
    return _desks[workbench]


def find_workbench(token: str) -> Workbench | None:
    return next((bench for bench in tuple(_workbenches.values()) if bench.token == token), None)


def shut_down() -> None:
    _scheduler.close()
    _keeper.close()
    _laboratory.close()
