"""What frames keep from one request to the next."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any
from weakref import WeakKeyDictionary

from neuro.server.generations import Generations
from neuro.server.lines import Lines
from neuro.server.lineups import Lineups
from neuro.server.live import LiveRun
from neuro.tasks.task import Baseline, Task
from neuro.views.pictures.scene import Scene

_MOST_RECENT = 64


class FrameCache:
    """The latest pictures of all runs, and each run's scene, baseline, lineups and generations."""

    def __init__(self) -> None:
        self.lineups = Lineups()
        self._recent: dict[Hashable, Any] = {}
        self._scenes: WeakKeyDictionary[LiveRun, Scene] = WeakKeyDictionary()
        self._generations: WeakKeyDictionary[LiveRun, Generations] = WeakKeyDictionary()
        self._lines: WeakKeyDictionary[LiveRun, Lines] = WeakKeyDictionary()
        self._baselines: WeakKeyDictionary[LiveRun, Future[Baseline | None]] = WeakKeyDictionary()
        self._baseline_thread = ThreadPoolExecutor(1, "neuro-baseline")

    def recent(self, key: Hashable, make: Callable[[], Any]) -> Any:
        """Return what `make` makes. A class that watches one run asks for the same pictures, which are made once."""
        if (content := self._recent.get(key)) is None:
            if len(self._recent) > _MOST_RECENT:
                self._recent.clear()
            content = self._recent[key] = make()
        return content

    def scene(self, live: LiveRun) -> Scene | None:
        """Return the rows that a run's pictures show, if its task has rows."""
        if live not in self._scenes and (problem := live.run.task.problem):
            self._scenes[live] = Scene(problem)
        return self._scenes.get(live)

    def generations(self, live: LiveRun) -> Generations:
        """Return the generations of a run that its viewers have on screen."""
        return self._generations.setdefault(live, Generations())

    def lines(self, live: LiveRun) -> Lines:
        """Return the lines of ancestors that a run's viewers are reading."""
        return self._lines.setdefault(live, Lines())

    def baseline(self, live: LiveRun) -> Baseline | None:
        """Return the task's baseline if it is ready. It is fitted aside, because that takes longer than a frame."""
        if live.run.task.runs_users_code:
            return None
        if live not in self._baselines:
            self._baselines[live] = self._baseline_thread.submit(_fit_baseline, live.run.task)
        fitting = self._baselines[live]
        return fitting.result() if fitting.done() else None

    def close(self) -> None:
        """End the thread that fits baselines."""
        self._baseline_thread.shutdown(wait=False, cancel_futures=True)


def _fit_baseline(task: Task) -> Baseline | None:
    try:
        return task.baseline()
    except Exception:
        logging.getLogger(__name__).exception("The baseline failed")
        return None
