"""What all visitors share: the engine's thread, the store and their sessions. It outlives reloads."""

import threading
import time
from weakref import WeakKeyDictionary

from neuro.experiments.store import ExperimentStore
from neuro.paths import home
from neuro.server.autosave import Autosaver
from neuro.server.experiment_runner import ExperimentRunner
from neuro.server.experiment_session import ExperimentSession
from neuro.server.pacing import Pacer
from neuro.server.scheduler import Scheduler
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.storage.database import Visitor
from neuro.storage.store import Store

MAX_SESSIONS = 64
"""Past this many browsers, the one that has been away longest has its runs saved and closed."""
_AWAY_SECONDS = 60

_autosaver = Autosaver(Store(home()))
_experiment_runner = ExperimentRunner(ExperimentStore(_autosaver.store))
pacer = Pacer(while_crowded=_experiment_runner.give_way)
_scheduler = Scheduler(gives_way=lambda: pacer.is_crowded)
_experiment_sessions: WeakKeyDictionary[Session, ExperimentSession] = WeakKeyDictionary()
_sessions: dict[str, Session] = {}
_lock = threading.Lock()


def session_of(visitor: Visitor, *, is_local: bool) -> tuple[Session | None, bool]:
    """Return a visitor's session, or None if the server is full, and whether it is new."""
    with _lock:
        is_new = visitor.id not in _sessions
        if is_new and (len(_sessions) < MAX_SESSIONS or _make_room() or visitor.sees_all):
            _sessions[visitor.id] = Session(_scheduler, UserStore(_autosaver, visitor), is_public=not is_local)
        return _sessions.get(visitor.id), is_new


def _make_room() -> bool:
    away_longest = min(_sessions, key=lambda key: _sessions[key].current.last_watched)
    if time.monotonic() - _sessions[away_longest].current.last_watched < _AWAY_SECONDS:
        return False
    _sessions.pop(away_longest).close()
    return True


def experiment_session_of(session: Session) -> ExperimentSession:
    if session not in _experiment_sessions:
        _experiment_sessions[session] = ExperimentSession(
            _experiment_runner, session.user_store, is_public=session.is_public
        )
    return _experiment_sessions[session]


def find_session(token: str) -> Session | None:
    return next((session for session in tuple(_sessions.values()) if session.token == token), None)


def find_watched(token: str) -> Session | None:
    sharing = (session for session in tuple(_sessions.values()) if session.shared_run)
    return next((session for session in sharing if (link := session.watch_link) and link.token == token), None)


def shut_down() -> None:
    """Stop and save the live runs and the experiments."""
    _scheduler.close()
    _autosaver.close()
    _experiment_runner.close()
