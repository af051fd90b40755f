"""What all visitors share: the engine's thread, the store and their workbenches. It outlives reloads."""

import os
import threading
import time
from pathlib import Path
from weakref import WeakKeyDictionary

import streamlit as st

from neuro.experiments.store import ExperimentStore
from neuro.paths import OPEN_RUN_VARIABLE, home
from neuro.runs.home import Visitor
from neuro.runs.keeper import Keeper
from neuro.runs.run_file import read_run_file
from neuro.runs.scheduler import Scheduler
from neuro.runs.store import Store
from neuro.ui.addresses import is_local_visit
from neuro.ui.compare.desk import Desk
from neuro.ui.laboratory import Laboratory
from neuro.ui.owner import browser_id, has_owner_link
from neuro.ui.pacing import Pacer
from neuro.ui.shelf import Shelf
from neuro.ui.widgets import attempt
from neuro.ui.workbench import Workbench

MAX_WORKBENCHES = 64
"""Past this many browsers, the one that has been away longest has its runs saved and closed."""
_AWAY_SECONDS = 60

_keeper = Keeper(Store(home()))
_laboratory = Laboratory(ExperimentStore(_keeper.store))
pacer = Pacer(while_crowded=_laboratory.give_way)
_scheduler = Scheduler(gives_way=lambda: pacer.is_crowded)
_desks: WeakKeyDictionary[Workbench, Desk] = WeakKeyDictionary()
_workbenches: dict[str, Workbench] = {}
_lock = threading.Lock()


def my_workbench() -> Workbench:
    visitor = Visitor(browser_id(), has_owner_link())
    with _lock:
        is_new = visitor.id not in _workbenches
        if is_new and (len(_workbenches) < MAX_WORKBENCHES or _make_room() or visitor.sees_all):
            _workbenches[visitor.id] = Workbench(_scheduler, Shelf(_keeper, visitor), is_public=not is_local_visit())
        workbench = _workbenches.get(visitor.id)
    if not workbench:
        st.warning(f"This server takes {MAX_WORKBENCHES} browsers at once, and all are busy. Reload in a minute.")
        st.stop()
    workbench.shelf.visitor, workbench.current.last_watched = visitor, time.monotonic()
    if is_new and (path := os.environ.get(OPEN_RUN_VARIABLE)) and (visitor.sees_all or is_local_visit()):
        attempt(lambda: workbench.open_file(read_run_file(Path(path), Path(path).name)))
    return workbench


def _make_room() -> bool:
    away_longest = min(_workbenches, key=lambda key: _workbenches[key].current.last_watched)
    if time.monotonic() - _workbenches[away_longest].current.last_watched < _AWAY_SECONDS:
        return False
    _workbenches.pop(away_longest).close()
    return True


def my_desk() -> Desk:
    workbench = my_workbench()
    if workbench not in _desks:
        _desks[workbench] = Desk(_laboratory, workbench.shelf, is_public=workbench.is_public)
    return _desks[workbench]


def find_workbench(token: str) -> Workbench | None:
    return next((bench for bench in tuple(_workbenches.values()) if bench.token == token), None)


def find_watched(token: str) -> Workbench | None:
    sharing = (bench for bench in tuple(_workbenches.values()) if bench.shared_run)
    return next((bench for bench in sharing if (link := bench.watch_link) and link.token == token), None)


def shut_down() -> None:
    """Stop and save the live runs and the experiments."""
    _scheduler.close()
    _keeper.close()
    _laboratory.close()
