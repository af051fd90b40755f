"""One background thread that saves live runs as they go. A failure to save never touches the run."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from neuro.errors import UserError
from neuro.server.live import LiveRun
from neuro.storage.store import Store

SAVE_EVERY_SECONDS = 4.0
_LOOK_EVERY_SECONDS = 0.5


@dataclass
class _SavedRun:
    owner: str
    saved: object
    is_stored: bool
    tried_at: float = 0.0
    is_released: bool = False
    when_saved: Callable[[], None] | None = None


def _progress(live: LiveRun) -> object:
    return live.snapshot.generation, live.snapshot.recipe


class Autosaver:
    """The thread that saves live runs, and the runs that it looks after."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._saved_runs: dict[LiveRun, _SavedRun] = {}
        self._saving = threading.RLock()
        self._closed = threading.Event()
        threading.Thread(target=self._work, name="neuro-autosaver", daemon=True).start()

    def watch(self, live: LiveRun, owner: str, *, is_stored: bool) -> None:
        """Save a run whenever it has moved on. An edited network is worth keeping from the start."""
        is_new_edit = live.run.recipe.start is not None and live.snapshot.generation == 0 and not is_stored
        self._saved_runs[live] = _SavedRun(owner, None if is_new_edit else _progress(live), is_stored)

    def release(self, live: LiveRun, when_saved: Callable[[], None] | None = None) -> None:
        """Let go of a run once it is saved. If nobody is waiting for that, one more try is all that it gets."""
        if saved_run := self._saved_runs.get(live):
            saved_run.when_saved = when_saved
            saved_run.is_released = True

    def cancel_release(self, live: LiveRun) -> bool:
        """Undo a run's release, and return whether that was still possible."""
        with self._saving:
            if saved_run := self._saved_runs.get(live):
                saved_run.is_released = False
            return saved_run is not None

    def flush(self, owner: str | None = None) -> None:
        """Save every run now, or those of one owner."""
        for live, saved_run in list(self._saved_runs.items()):
            if owner in (None, saved_run.owner):
                self._save(live, saved_run)

    def forget(self, ids: Collection[str]) -> None:
        """Pause runs that are about to be deleted. They are saved again only if someone goes on with them."""
        with self._saving:
            for live, saved_run in list(self._saved_runs.items()):
                if live.id in ids:
                    live.pause()
                    saved_run.saved = _progress(live)
                    saved_run.is_stored = False
                    live.why_unsaved = ""

    def close(self) -> None:
        """End the thread, and save every run."""
        self._closed.set()
        self.flush()

    def _work(self) -> None:
        while not self._closed.wait(_LOOK_EVERY_SECONDS):
            for live, saved_run in list(self._saved_runs.items()):
                may_wait = live.snapshot.status == "playing" or live.why_unsaved
                if not may_wait or time.monotonic() - saved_run.tried_at > SAVE_EVERY_SECONDS:
                    self._save_and_let_go(live, saved_run)

    def _save_and_let_go(self, live: LiveRun, saved_run: _SavedRun) -> None:
        with self._saving:
            is_released = saved_run.is_released
            when_saved = saved_run.when_saved
            self._save(live, saved_run)
            if is_released and not (when_saved and live.why_unsaved):
                del self._saved_runs[live]
                if when_saved:
                    when_saved()

    def _save(self, live: LiveRun, saved_run: _SavedRun) -> None:
        with self._saving:
            progress = _progress(live)
            # Undo can take a stored run back to its first generation.
            is_worth_saving = (
                live.snapshot.generation or saved_run.is_stored or (live.run.recipe.start and live.run.is_scored)
            )
            if progress == saved_run.saved or not is_worth_saving:
                return
            saved_run.tried_at = time.monotonic()
            try:
                self.store.save(saved_run.owner, live.id, live.checkpoint(), live.run.task)
                saved_run.saved = progress
                saved_run.is_stored = True
                live.why_unsaved = ""
            except UserError as error:
                live.why_unsaved = str(error)
            except Exception:
                logging.getLogger(__name__).exception("A run could not be saved")
                live.why_unsaved = "Saving failed, and the server's log says why."
