"""The runs that one browser has open: the current one, and the last few before it."""

import threading
from collections.abc import Collection

from neuro.runs.run import Run
from neuro.server.earlier import EarlierRun
from neuro.server.live import LiveRun
from neuro.server.offered_task import OfferedTask
from neuro.server.scheduler import Scheduler
from neuro.server.user_store import UserStore

MAX_EARLIER_RUNS = 5


class OpenRuns:
    """A current run and its earlier ones. Each is saved as it goes, and leaves memory once it is not needed."""

    def __init__(self, first: Run, scheduler: Scheduler, user_store: UserStore, offered: OfferedTask | None) -> None:
        self._scheduler = scheduler
        self._user_store = user_store
        self._offered = offered
        self.current = self.make_live(first)
        self.earlier: tuple[EarlierRun, ...] = ()
        self._revision = 0
        self._revised_for: object = None
        self._revising = threading.Lock()

    @property
    def revision(self) -> int:
        """A number that goes up when the current run, its recipe or its settings in force are seen to have changed."""
        with self._revising:
            snapshot = self.current.snapshot
            state = (self.current.id, snapshot.recipe, snapshot.settings, len(self.earlier))
            if state != self._revised_for:
                self._revised_for = state
                self._revision += 1
            return self._revision

    @property
    def in_memory(self) -> tuple[LiveRun, ...]:
        """The current run, and the earlier ones that are not yet stored."""
        return (self.current, *filter(None, [old.live for old in self.earlier]))

    def find(self, run_id: str) -> LiveRun | None:
        """Return the run with this id, if it is in memory."""
        return next((live for live in self.in_memory if live.id == run_id), None)

    def make_live(self, run: Run, pace: float | None = None, run_id: str = "") -> LiveRun:
        """Return a live run that is saved as it goes. With an id, it is one that is already stored."""
        live = LiveRun(run, self._scheduler.wake, pace, run_id, self._offered)
        self._user_store.autosaver.watch(live, self._user_store.visitor.id, is_stored=bool(run_id))
        return live

    def switch_to(self, live: LiveRun) -> None:
        """Make a run the current one. The one before becomes an earlier run, if it ever evolved."""
        old = self.current
        old.set_aside()
        live.stop_choice = old.stop_choice
        earlier = [other for other in self.earlier if other.id != live.id]
        if old is not live and old.snapshot.generation:
            earlier.insert(0, EarlierRun(old))
            self._user_store.autosaver.release(old, earlier[0].let_go)
        elif old is not live:
            self._user_store.autosaver.release(old)
        self.current = live
        self.earlier = tuple(earlier)
        self._keep(earlier[:MAX_EARLIER_RUNS])

    def drop_earlier(self, ids: Collection[str]) -> None:
        """Drop the earlier runs with these ids."""
        self._keep([old for old in self.earlier if old.id not in ids])

    def close(self) -> None:
        """Stop the current run, and let go of every run once it is saved."""
        self.current.set_aside()
        self._keep([])
        self._user_store.autosaver.release(self.current)

    def _keep(self, earlier: list[EarlierRun]) -> None:
        for dropped in set(self.earlier) - set(earlier):
            if live := dropped.live:
                self._user_store.autosaver.release(live)
        self.earlier = tuple(earlier)
