"""A lesson's runs, side by side. They are never stored."""

from neuro.experiments.lessons import Entrant
from neuro.runs.run import Run
from neuro.server.live import LiveRun
from neuro.server.scheduler import Scheduler


class Race:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.entrants: tuple[tuple[Entrant, LiveRun], ...] = ()

    def line_up(self, entrants: list[Entrant]) -> None:
        """Entrants that are already there go on as they are."""
        if entrants != [entrant for entrant, _ in self.entrants]:
            self._start(entrants)

    def clear(self) -> None:
        self._start([])

    def play(self) -> None:
        """A race that is over starts again."""
        if all(live.snapshot.status == "finished" for _, live in self.entrants):
            self.reset()
        for _, live in self.entrants:
            live.play()

    def pause(self) -> None:
        for _, live in self.entrants:
            live.pause()

    def reset(self) -> None:
        self._start([entrant for entrant, _ in self.entrants])

    def _start(self, entrants: list[Entrant]) -> None:
        self.pause()
        runs: list[LiveRun] = []
        for entrant in entrants:
            runs.append(
                runs[-1] if entrant.is_pruned else LiveRun(Run(entrant.recipe), self._scheduler.wake, entrant.pace)
            )
        self.entrants = tuple(zip(entrants, runs, strict=True))
