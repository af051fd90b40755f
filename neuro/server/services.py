"""What all visitors share: the engine's thread, the store, the offered task and their sessions."""

import logging
import threading
import time
from pathlib import Path
from weakref import WeakKeyDictionary

from neuro.errors import UserError
from neuro.experiments.store import ExperimentStore
from neuro.server.autosave import Autosaver
from neuro.server.experiment_runner import ExperimentRunner
from neuro.server.experiment_session import ExperimentSession
from neuro.server.frame_cache import FrameCache
from neuro.server.offered_task import OfferedTask
from neuro.server.pacing import Pacer
from neuro.server.picture_session import PictureSession
from neuro.server.recipes import FIRST_RECIPE, preset_recipe
from neuro.server.scheduler import Scheduler
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.server.world_compiler import WorldCompiler
from neuro.storage.database import Visitor
from neuro.storage.store import Store
from neuro.tasks.choice import TaskChoice
from neuro.tasks.loading import load_task

MAX_SESSIONS = 64
"""Past this many browsers, the one that has been away longest has its runs saved and closed."""
_AWAY_SECONDS = 60


class Services:
    """The server's background threads, and its visitors' sessions."""

    def __init__(self, home: Path, task_name: str | None = None) -> None:
        self.autosaver = Autosaver(Store(home))
        self.experiment_runner = ExperimentRunner(ExperimentStore(self.autosaver.store))
        self.pacer = Pacer(while_crowded=self.experiment_runner.give_way)
        self.scheduler = Scheduler(gives_way=lambda: self.pacer.is_crowded)
        self.frame_cache = FrameCache()
        self.world_compiler = WorldCompiler()
        self.first_recipe = FIRST_RECIPE
        self.offered: OfferedTask | None = None
        self.why_no_task = ""
        """Why the task that the server was given cannot be offered."""
        self._sessions: dict[str, Session] = {}
        self._experiment_sessions: WeakKeyDictionary[Session, ExperimentSession] = WeakKeyDictionary()
        self._lock = threading.Lock()
        if task_name:
            self._offer(task_name)

    def session_of(self, visitor: Visitor, *, is_local: bool) -> tuple[Session | None, bool]:
        """Return a visitor's session, or None if the server is full, and whether it is new."""
        with self._lock:
            is_new = visitor.id not in self._sessions
            if is_new and (len(self._sessions) < MAX_SESSIONS or self._make_room() or visitor.sees_all):
                user_store = UserStore(self.autosaver, visitor)
                session = Session(
                    self.scheduler,
                    user_store,
                    is_public=not is_local,
                    offered=self.offered,
                    first_recipe=self.first_recipe,
                    world_compiler=self.world_compiler,
                )
                self._sessions[visitor.id] = session
            return self._sessions.get(visitor.id), is_new

    def experiment_session_of(self, session: Session) -> ExperimentSession:
        """Return the experiments of a session's browser."""
        if session not in self._experiment_sessions:
            self._experiment_sessions[session] = ExperimentSession(
                self.experiment_runner, session.user_store, is_public=session.is_public
            )
        return self._experiment_sessions[session]

    def find_session(self, token: str) -> Session | None:
        """Return the session that a token may control."""
        return next((session for session in tuple(self._sessions.values()) if session.token == token), None)

    def find_watched(self, token: str) -> Session | None:
        """Return the session that a watch link's token may watch, if it is sharing its run now."""
        sharing = (session for session in tuple(self._sessions.values()) if session.shared_run)
        return next((session for session in sharing if (link := session.watch_link) and link.token == token), None)

    def find_watched_pictures(self, token: str) -> PictureSession | None:
        """Return the pictures that the token of a watch link from the Breed page may watch."""
        every = (session.pictures for session in tuple(self._sessions.values()))
        return next((pictures for pictures in every if token and pictures.watch_token == token), None)

    def close(self) -> None:
        """Stop and save the live runs and the experiments, and end every worker."""
        self.scheduler.close()
        self.world_compiler.close()
        self.autosaver.close()
        if self.offered:
            self.offered.close()
        self.experiment_runner.close()
        self.pacer.close()
        self.frame_cache.close()

    def _offer(self, task_name: str) -> None:
        """A world is in the picker already and needs no workers, so the page only opens on it."""
        try:
            task = load_task(task_name)
            if not task.built_in_name:
                self.offered = OfferedTask(task)
            self.first_recipe = preset_recipe(TaskChoice.of(task), task.default_algorithm, seed=0)
        except UserError as error:
            self.why_no_task = f"The server's task cannot be used. {error}"
            logging.getLogger(__name__).error(self.why_no_task)

    def _make_room(self) -> bool:
        away_longest = min(self._sessions, key=lambda key: self._sessions[key].current.last_watched)
        if time.monotonic() - self._sessions[away_longest].current.last_watched < _AWAY_SECONDS:
            return False
        self._sessions.pop(away_longest).close()
        return True
