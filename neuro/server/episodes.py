"""The task's own rendering of a run's champions. One is made only when asked for, and after the last was watched."""

import io
import threading
import time
from typing import NamedTuple

from PIL import Image

from neuro.runs.history import Champion
from neuro.server.worker_pool import Call, WorkerPool
from neuro.tasks.scorer import Scorer
from neuro.tasks.task import Work

SHORTEST_SECONDS = 3.0
_LONGEST_SECONDS = 15.0
_MOST_KEPT = 3


class Episode(NamedTuple):
    """A champion at work, as an animated WebP."""

    champion: Champion
    animation: bytes
    seconds: float


class Episodes:
    """The last few episodes of one run. Any thread may ask for one, and none waits."""

    def __init__(self, pool: WorkerPool) -> None:
        self.failure = ""
        """Why the last episode could not be made."""
        self._pool = pool
        self._kept: list[Episode] = []
        self._call: Call | None = None
        self._asked_for: Champion | None = None
        self._next_at = 0.0
        self._lock = threading.Lock()

    def episode_of(self, champion: Champion) -> Episode | None:
        """Return this champion's episode. Until it is made, return the latest of any champion."""
        with self._lock:
            self._collect()
            for episode in self._kept:
                if episode.champion.network is champion.network:
                    return episode
            has_failed = self.failure and champion is self._asked_for
            if not (self._call or has_failed) and time.monotonic() >= self._next_at:
                self._asked_for = champion
                self._call = self._pool.submit(lambda worker: _render(worker, champion))
            return self._kept[-1] if self._kept else None

    def close(self) -> None:
        """Drop the episodes, and the one that is being made."""
        with self._lock:
            if self._call:
                self._call.cancel()
            self._call = None
            self._kept = []

    def _collect(self) -> None:
        if not (self._call and self._call.future.done()):
            return
        future = self._call.future
        self._call = None
        if error := future.exception():
            self.failure = str(error) or type(error).__name__
            self._next_at = time.monotonic() + _LONGEST_SECONDS
            return
        episode = future.result()
        self.failure = ""
        self._kept = [*self._kept, episode][-_MOST_KEPT:]
        self._next_at = time.monotonic() + min(max(episode.seconds, SHORTEST_SECONDS), _LONGEST_SECONDS)


def _render(worker: Scorer, champion: Champion) -> Work[Episode]:
    animation = yield from worker.render(champion.network)
    with Image.open(io.BytesIO(animation)) as image:
        image.load()
        seconds = getattr(image, "n_frames", 1) * image.info.get("duration", 0) / 1000
    return Episode(champion, animation, seconds)
