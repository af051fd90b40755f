"""A lesson's runs, side by side. They are never stored."""

from neuro.experiments.lessons import Entrant
from neuro.runs.run import Run
from neuro.server.live import LiveRun
from neuro.server.scheduler import Scheduler


class Race:
    """The live runs of a lesson's entrants."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.entrants: tuple[tuple[Entrant, LiveRun], ...] = ()

    def line_up(self, entrants: list[Entrant]) -> None:
        """Make a run for each entrant. If the same ones are already there, they go on as they are."""
        if entrants != [entrant for entrant, _ in self.entrants]:
            self._start(entrants)

    def clear(self) -> None:
        """Stop and drop every run."""
        self._start([])

    def play(self) -> None:
        """Play every run. A race that is over starts again."""
        if all(live.snapshot.status == "finished" for _, live in self.entrants):
            self.reset()
        for _, live in self.entrants:
            live.play()

    def pause(self) -> None:
        """Pause every run."""
        for _, live in self.entrants:
            live.pause()

    def reset(self) -> None:
        """Start the same entrants again."""
        self._start([entrant for entrant, _ in self.entrants])

    def _start(self, entrants: list[Entrant]) -> None:
        self.pause()
        runs: list[LiveRun] = []
        for entrant in entrants:
            if entrant.is_pruned:
                runs.append(runs[-1])
            else:
                runs.append(LiveRun(Run(entrant.recipe), self._scheduler.wake, entrant.pace))
        self.entrants = tuple(zip(entrants, runs, strict=True))
