"""A lesson's runs, side by side. They are never stored."""

from neuro.experiments.lessons import Lane
from neuro.runs.run import Run
from neuro.server.live import LiveRun
from neuro.server.scheduler import Scheduler


class Race:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.lanes: tuple[tuple[Lane, LiveRun], ...] = ()

    def line_up(self, lanes: list[Lane]) -> None:
        """Lanes that are already there go on as they are."""
        if lanes != [lane for lane, _ in self.lanes]:
            self._start(lanes)

    def clear(self) -> None:
        self._start([])

    def play(self) -> None:
        """A race that is over starts again."""
        if all(live.snapshot.status == "finished" for _, live in self.lanes):
            self.reset()
        for _, live in self.lanes:
            live.play()

    def pause(self) -> None:
        for _, live in self.lanes:
            live.pause()

    def reset(self) -> None:
        self._start([lane for lane, _ in self.lanes])

    def _start(self, lanes: list[Lane]) -> None:
        self.pause()
        runs: list[LiveRun] = []
        for lane in lanes:
            runs.append(runs[-1] if lane.is_pruned else LiveRun(Run(lane.recipe), self._scheduler.wake, lane.pace))
        self.lanes = tuple(zip(lanes, runs, strict=True))
