"""What all visitors share: the engine's thread, the store and their workbenches. It outlives reloads."""

import threading
import time
from weakref import WeakKeyDictionary

from neuro.experiments.store import ExperimentStore
from neuro.paths import home
from neuro.server.autosave import Keeper
from neuro.server.experiment_runner import Laboratory
from neuro.server.experiment_session import Desk
from neuro.server.pacing import Pacer
from neuro.server.scheduler import Scheduler
from neuro.server.session import Workbench
from neuro.server.user_store import Shelf
from neuro.storage.database import Visitor
from neuro.storage.store import Store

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


def workbench_of(visitor: Visitor, *, is_local: bool) -> tuple[Workbench | None, bool]:
    """Return a visitor's workbench, or None if the server is full, and whether it is new."""
    with _lock:
        is_new = visitor.id not in _workbenches
        if is_new and (len(_workbenches) < MAX_WORKBENCHES or _make_room() or visitor.sees_all):
            _workbenches[visitor.id] = Workbench(_scheduler, Shelf(_keeper, visitor), is_public=not is_local)
        return _workbenches.get(visitor.id), is_new


def _make_room() -> bool:
    away_longest = min(_workbenches, key=lambda key: _workbenches[key].current.last_watched)
    if time.monotonic() - _workbenches[away_longest].current.last_watched < _AWAY_SECONDS:
        return False
    _workbenches.pop(away_longest).close()
    return True


def desk_of(workbench: Workbench) -> Desk:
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
